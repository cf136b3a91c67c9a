import pytest

from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.crowd.models import Assignment, Batch, Lease, Submission, Worker
from scriptloom.crowd.payments.batches import set_batch_state
from scriptloom.crowd.payments.decisions import approve, approve_many, reject
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.reconciliation.submissions import MOST_ATTEMPTS
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from scriptloom.platform.errors import RefusedError
from tests.fakes.parts import REASON, submitted
from tests.fakes.server import NotAllowed
from tests.support.factories import answer_page, owner_of
from tests.support.payments import (
    PLACE,
    arrive,
    finished,
    give_bonus,
    handed_in,
    listed,
    published,
    reconcile,
    sums,
)


def test_finished_work_is_approved_and_entered_once(project, paid_pool, fake):
    published(paid_pool, fake)
    submission = handed_in(fake, "AWORKER1")
    reconcile()
    reconcile(submission)
    assert (submission.status, fake.paid("reward")) == ("approved", [("AWORKER1", 150)])
    assert (sums(project)[1], listed(project)) == (PLACE[fake.name], {})


def test_work_is_unconfirmed_until_the_provider_has_it_and_then_owed(project, paid_pool, fake):
    published(paid_pool, fake)
    submission = finished(fake, "AWORKER1")
    reconcile()
    assert (listed(project), fake.ledger) == ({"unconfirmed": [submission]}, [])
    fake.advance(hours=2)
    reconcile()
    assert listed(project) == {"owed": [submission]}


def test_approving_what_the_provider_has_already_approved_is_a_success(project, paid_pool, fake):
    published(paid_pool, fake, approves_itself=False)
    submission = handed_in(fake, "AWORKER1")
    reconcile()
    assert listed(project) == {"undecided": [submission]}
    get_provider(fake.name).approve(submission.external_id)
    approve(submission, member=owner_of(project))
    reconcile(submission)
    assert (submission.status, len(fake.ledger), listed(project)) == ("approved", 1, {})


def test_a_claim_that_our_record_does_not_back_waits_for_a_person(project, paid_pool, fake):
    batch = published(paid_pool, fake)
    fake.submit(finished(fake, "AWORKER1").external_id, "WRONG")
    unfinished = arrive(fake, "AWORKER2")
    fake.submit(unfinished.external_id, unfinished.assignment.code)
    submitted(fake, "AWORKER3", code=batch.code)
    reconcile()
    assert approve_many(batch, Submission.objects.all(), member=owner_of(project)) == 0
    wrong_code, _, _ = listed(project)["undecided"]
    approve(wrong_code, member=owner_of(project))
    reconcile()
    assert fake.paid("reward") == [("AWORKER1", 150)]


@pytest.mark.parametrize("count", [0, 20, 21, 40])
def test_all_pages_of_submissions_are_reconciled(project, paid_pool, prolific, count):
    published(paid_pool, prolific, places=50)
    prolific.longest_page, prolific.with_links = 20, False
    for number in range(count):
        submitted(prolific, f"AWORKER{number}")
    reconcile()
    assert Submission.objects.filter(status="submitted").count() == count


def test_the_first_of_two_decisions_holds(project, paid_pool, fake):
    published(paid_pool, fake, approves_itself=False)
    submission = handed_in(fake, "AWORKER1")
    reconcile()
    reject(submission, REASON, member=owner_of(project))
    with pytest.raises(RefusedError, match="was rejected already, and that stands"):
        approve(submission, member=owner_of(project))
    reconcile(submission)
    assert (submission.status, fake.ledger) == ("rejected", [])


def test_a_short_reason_is_refused_and_never_padded(project, paid_pool, prolific):
    published(paid_pool, prolific, approves_itself=False)
    with pytest.raises(RefusedError, match="100 to 1,000 characters, and this one has 8"):
        reject(handed_in(prolific, "AWORKER1"), "Too fast", member=owner_of(project))


def test_an_approval_of_active_work_is_tried_a_few_times_and_sends_no_bonus(project, paid_pool, prolific):
    published(paid_pool, prolific)
    submission = finished(prolific, "AWORKER1")
    reconcile()
    approve(submission, member=owner_of(project))
    bonus = give_bonus(submission)
    for _ in range(MOST_ATTEMPTS + 2):
        reconcile(submission, bonus)
    assert prolific.log.count("review") == MOST_ATTEMPTS
    assert (submission.status, bonus.state, prolific.ledger) == ("working", "failed", [])
    assert "still shows this worker as active" in submission.problem


@pytest.mark.parametrize(("theirs", "ours"), [("RETURNED", "returned"), ("TIMED-OUT", "timed_out")])
def test_work_that_lapsed_before_its_approval_is_listed_and_gets_no_bonus(
    project, paid_pool, prolific, theirs, ours
):
    published(paid_pool, prolific, approves_itself=False)
    submission = handed_in(prolific, "AWORKER1")
    reconcile()
    approve(submission, member=owner_of(project))
    bonus = give_bonus(submission)
    prolific.submissions[submission.external_id]["status"] = theirs
    reconcile(submission)
    assert (submission.status, prolific.ledger) == (ours, [])
    assert listed(project) == {"owed": [submission], "bonuses": [bonus]}


def test_a_return_frees_the_open_slots_and_keeps_the_answers(project, paid_pool, prolific):
    published(paid_pool, prolific)
    submission = arrive(prolific, "AWORKER1")
    answer_page(submission.assignment, "2")
    current_page(submission.assignment)
    prolific.give_back(submission.external_id)
    reconcile()
    assert sorted(Lease.objects.values_list("state", flat=True)) == ["filled", "freed"]
    assert (Assignment.objects.get().state, listed(project)) == ("expired", {"owed": [submission]})


def test_someone_who_started_before_a_stop_is_paid(paid_pool, fake):
    batch = published(paid_pool, fake)
    submission = finished(fake, "AWORKER1")
    set_batch_state(batch, Batch.State.CLOSED)
    reconcile()
    fake.submit(submission.external_id, submission.assignment.code)
    reconcile()
    assert fake.paid("reward") == [("AWORKER1", 150)]


def test_an_exclusion_reaches_the_provider_and_leaves_the_pay_to_a_person(project, paid_pool, fake):
    published(paid_pool, fake)
    submission = handed_in(fake, "AWORKER1")
    exclude_worker(submission.worker, Worker.Exclusion.CHECKS)
    later = published(paid_pool, fake).parts.get().external_id
    assert listed(project) == {"undecided": [submission]}
    with pytest.raises(NotAllowed, match=r"qualify|eligible"):
        fake.accept("AWORKER1", later)
    readmit_worker(submission.worker)
    reconcile()
    fake.accept("AWORKER1", later)
