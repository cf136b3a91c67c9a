"""Coming back to a Prolific study, and leaving one."""

import re

import pytest
from django.urls import reverse

from scriptloom.annotation.models import Answer
from scriptloom.crowd.models import Batch, Pool, Submission, Task
from scriptloom.crowd.payments.batches import set_admission
from scriptloom.crowd.payments.decisions import approve, approve_many, ask_for_return, reject
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.platform.errors import RefusedError
from tests.fakes.parts import REASON
from tests.fakes.server import NotAllowed
from tests.support.bot import Bot
from tests.support.factories import owner_of
from tests.support.payments import finished, handed_in, listed, make_batch, published, reconcile, sums


def code_on(page):
    return re.search(r"complete\?cc=(\w+)", page.html)[1]


def decline(prolific, worker):
    place, url = prolific.accept(worker)
    bot = Bot()
    return place, bot.post(bot.get(url).url.replace("consent", "decline"), {})


def test_each_visit_is_paid_once_and_no_question_is_answered_twice(project, paid_pool, prolific):
    Pool.objects.update(assignment_size=1)
    published(paid_pool, prolific, visits_each=3, places=4)
    for _ in range(2):
        place, url = prolific.accept("AWORKER1")
        assert Batch.objects.get(provider="prolific").code not in Bot().start(url)
        prolific.submit(place, Bot().work_through(url).code)
        reconcile()
    place, url = prolific.accept("AWORKER1")
    page = Bot().get(url)
    prolific.submit(place, code_on(page))
    reconcile()

    assert page.heading == "Nothing new for you at the moment"
    assert (Answer.objects.count(), Answer.objects.values("question").distinct().count()) == (2, 2)
    assert (prolific.paid("reward"), sums(project)[1]) == ([("AWORKER1", 150)] * 2, 400)
    assert [submission.exit for submission in listed(project)["returning"]] == ["no_work"]
    with pytest.raises(NotAllowed, match="already taken part"):
        prolific.accept("AWORKER1")


def test_one_visit_cannot_be_handed_in_under_two_submissions(project, paid_pool, prolific):
    batch = published(paid_pool, prolific, visits_each=2)
    handed_in(prolific, "AWORKER1")
    prolific.submit(prolific.accept("AWORKER1")[0], batch.code)
    reconcile()
    assert (len(prolific.paid("reward")), list(listed(project))) == (1, ["undecided"])


def test_more_visits_than_the_pool_allows_are_refused(paid_pool, prolific):
    paid_pool.assignments_per_worker = 2
    with pytest.raises(RefusedError, match="limit each worker's visits to 2"):
        make_batch(paid_pool, prolific, visits_each=3)


def test_arrivals_follow_the_open_work_and_cost_a_call_only_when_it_changes(paid_pool, prolific):
    batch = published(paid_pool, prolific, places=20, paces_itself=True)
    for number in range(3):
        prolific.accept(f"AWORKER{number}")
    with pytest.raises(NotAllowed, match="Too many"):
        prolific.accept("AWORKER3")
    Task.objects.bulk_create(Task(pool=paid_pool, slots=3) for _ in range(98))
    reconcile()
    reconcile()
    [study] = prolific.studies.values()
    assert (list(study["submissions_config"].values()), prolific.log.count("change_study")) == ([1, 10], 1)
    set_admission(batch, visits_each=2, paces_itself=False)
    reconcile()
    assert list(study["submissions_config"].values()) == [2, -1]


def test_a_limit_whose_reply_was_lost_is_set_again_after_it_is_undone(paid_pool, prolific):
    batch = published(paid_pool, prolific)
    prolific.inject("dropped", on="change_study")
    for visits in (5, 1):
        set_admission(batch, visits_each=visits, paces_itself=False)
        reconcile(batch)
    [study] = prolific.studies.values()
    assert study["submissions_config"]["max_submissions_per_participant"] == 1


@pytest.mark.parametrize("returns", [True, False])
def test_a_declined_consent_is_listed_until_it_is_returned_or_prolific_approves_it(
    project, paid_pool, prolific, owner_client, returns
):
    batch = published(paid_pool, prolific)
    place, page = decline(prolific, "AWORKER1")
    assert code_on(page) == batch.exit_codes["no_consent"] != batch.exit_codes["no_work"]
    prolific.submit(place, code_on(page))
    prolific.advance(days=20)
    reconcile()
    [submission] = listed(project)["returning"]
    assert approve_many(batch, Submission.objects.all(), member=owner_of(project)) == 0
    assert 0 < submission.approved_by_default_at.timestamp() - prolific.now <= 86_400
    owner_client.force_login(owner_of(project))
    assert "Declined consent" in owner_client.get(reverse("crowd:money", args=[project.pk])).text
    if returns:
        prolific.give_back(place)
    prolific.advance(days=2)
    reconcile()
    assert (listed(project), sums(project)[1]) == ({}, 0 if returns else 200)
    assert "review" not in prolific.log


def test_a_batch_of_the_first_release_has_no_code_to_offer(paid_pool, prolific):
    published(paid_pool, prolific)
    Batch.objects.update(exit_codes={})
    _, page = decline(prolific, "AWORKER1")
    assert ("cc=" in page, "return the task on Prolific" in page) == (False, True)


@pytest.mark.parametrize(
    ("then", "status"), [("return", "returned"), ("approve", "approved"), ("reject", "rejected")]
)
def test_a_return_is_asked_for_once_and_leaves_the_decision_open(project, paid_pool, prolific, then, status):
    batch, owner = published(paid_pool, prolific), owner_of(project)
    submission = finished(prolific, "AWORKER1")
    reconcile()
    for _ in range(2):
        ask_for_return(submission, "The answers were given at random.", member=owner)
        reconcile()
    with pytest.raises(RefusedError, match="asked for a return already"):
        ask_for_return(submission, "Please.", member=owner)
    prolific.submit(submission.external_id, batch.code)
    reconcile()
    assert prolific.return_requests == [("AWORKER1", "The answers were given at random.")]
    assert (listed(project), prolific.ledger) == ({"returning": [submission]}, [])
    if then == "return":
        prolific.give_back(submission.external_id)
    elif then == "approve":
        approve(submission, member=owner)
    else:
        reject(submission, REASON, member=owner, category="LOW_EFFORT")
    reconcile(submission)
    assert (submission.status, listed(project)) == (status, {})
    assert prolific.submissions[submission.external_id].get("category") == {"reject": "LOW_EFFORT"}.get(then)


def test_a_return_that_was_asked_for_on_prolifics_site_is_not_approved_by_routine(
    project, paid_pool, prolific
):
    published(paid_pool, prolific)
    submission = handed_in(prolific, "AWORKER1")
    get_provider("prolific").request_return(submission.external_id, "Please return it.")
    reconcile()
    assert (listed(project), prolific.ledger) == ({"returning": [submission]}, [])


def test_mturk_takes_neither_a_return_nor_a_category(project, paid_pool, mturk):
    published(paid_pool, mturk, approves_itself=False)
    submission = handed_in(mturk, "AWORKER1")
    with pytest.raises(RefusedError, match="cannot ask"):
        ask_for_return(submission, "Please.", member=owner_of(project))
    with pytest.raises(RefusedError, match="no such category"):
        reject(submission, REASON, member=owner_of(project), category="LOW_EFFORT")


@pytest.mark.parametrize("seen_full", [False, True])
def test_a_study_that_a_decliner_filled_reopens_on_their_return_but_not_after_a_stop_there(
    project, paid_pool, prolific, seen_full
):
    batch = published(paid_pool, prolific, places=1)
    place, page = decline(prolific, "AWORKER1")
    prolific.submit(place, code_on(page))
    if seen_full:
        reconcile()
    prolific.give_back(place)
    reconcile(batch)
    assert (len(prolific.recruiting()), batch.state, listed(project)) == (1, "open", {})

    get_provider("prolific").stop(batch.parts.get().external_id)
    reconcile(batch)
    assert (prolific.recruiting(), batch.state) == ([], "paused")


def test_an_owner_changes_the_limits_on_the_batchs_page(project, paid_pool, prolific, owner_client):
    batch = published(paid_pool, prolific)
    address = reverse("crowd:change_batch", args=[project.pk, batch.pk])
    for visits in ("4", "0", "9" * 30):
        owner_client.post(address, {"action": "admit", "visits_each": visits, "paces_itself": "on"})
    reconcile()
    [study] = prolific.studies.values()
    assert list(study["submissions_config"].values()) == [4, 3]
