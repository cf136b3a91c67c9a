"""Every status that Prolific reports, and a ledger that ends equal to its bill."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from scriptloom.crowd.models import Batch, Bonus, Submission, Task
from scriptloom.crowd.payments.batches import set_batch_state
from scriptloom.crowd.payments.bonuses import compensate
from scriptloom.crowd.payments.decisions import approve
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.providers.values import BonusOrder
from scriptloom.crowd.rates import accounts_of
from scriptloom.crowd.reconciliation.schedule import recheck_settled_batches
from tests.support.factories import owner_of
from tests.support.payments import finished, give_bonus, handed_in, listed, published, reconcile, sums


def stop(batch):
    set_batch_state(batch, Batch.State.CLOSED)
    reconcile(batch)


def make_up(submission, amount, **options):
    owner = owner_of(submission.worker.project)
    compensate(submission, amount=amount, fee=amount // 3, reason="Sorry", token="t", member=owner, **options)


@pytest.mark.parametrize(("tax_rate", "bill"), [(0, 556), (0.2, 584)])
def test_the_real_fees_are_entered_once_and_no_entry_changes(project, paid_pool, prolific, tax_rate, bill):
    prolific.tax_rate = tax_rate
    batch = published(paid_pool, prolific, reward=139)
    for number in range(3):
        handed_in(prolific, f"AWORKER{number}")
    before = list(project.ledger.values())
    stop(batch)
    reconcile()
    assert (sums(project), prolific.bill(), batch.billed, batch.due_at) == ((bill, bill), bill, bill, None)
    assert accounts_of(project)[paid_pool.pk].paid == bill
    assert list(project.ledger.order_by("pk").values())[: len(before)] == before
    assert [entry.cost for entry in project.ledger.filter(kind="adjusted")] == [bill - 3 * 186]


def test_a_credit_is_a_number_in_the_ledger_file(project, paid_pool, prolific, owner_client):
    published(paid_pool, prolific, reward=139)
    handed_in(prolific, "AWORKER1")
    reconcile()
    assert (
        ",adjusted,0.00,-0.01,USD," in owner_client.get(reverse("crowd:ledger_file", args=[project.pk])).text
    )


def test_processing_is_waited_for_and_listed_only_if_it_lasts(project, paid_pool, prolific):
    batch = published(paid_pool, prolific)
    prolific.processing_delay = 2 * 3600
    submission = handed_in(prolific, "AWORKER1")
    reconcile(submission)
    bonus = give_bonus(submission)
    stop(batch)
    assert (submission.status, listed(project), sums(project)) == ("processing", {}, (240, 0))
    prolific.advance(minutes=61)
    reconcile()
    assert listed(project) == {"unclear": [submission]}
    for minutes in (60, 3):
        prolific.advance(minutes=minutes)
        reconcile(batch, bonus)
    assert (sums(project), bonus.state, listed(project), batch.due_at) == ((240, 240), "paid", {}, None)
    assert prolific.log.count("review") == 1


@pytest.mark.parametrize(
    ("theirs", "ours"), [("PARTIALLY APPROVED", "partly_paid"), ("SCREENED OUT", "screened_out")]
)
def test_a_part_payment_comes_in_with_the_bill_and_the_work_is_listed(
    project, paid_pool, prolific, theirs, ours
):
    batch = published(paid_pool, prolific)
    submission = handed_in(prolific, "AWORKER1")
    prolific.settle(prolific.submissions[submission.external_id], theirs, 75)
    reconcile(submission)
    assert (submission.status, listed(project)) == (ours, {"owed": [submission]})
    assert sums(project) == (500 if ours == "partly_paid" else 700, 100)
    stop(batch)
    assert sums(project) == (100, 100) == (prolific.bill(),) * 2


def test_an_unknown_status_keeps_its_money_and_waits_for_a_person(project, paid_pool, prolific):
    batch = published(paid_pool, prolific)
    place, _ = prolific.accept("AWORKER1", status="ON HOLD")
    stop(batch)
    [submission] = listed(project)["unclear"]
    assert (submission.status_text, sums(project), bool(batch.due_at)) == ("ON HOLD", (200, 0), True)
    prolific.give_back(place)
    reconcile(batch)
    assert (listed(project), sums(project), batch.due_at) == ({}, (0, 0), None)


def test_an_unknown_status_of_the_study_releases_no_money(project, paid_pool, prolific):
    batch = published(paid_pool, prolific)
    prolific.studies[batch.parts.get().external_id]["status"] = "UNKNOWN"
    reconcile(batch)
    assert (batch.state, "“UNKNOWN”" in batch.problem) == ("open", True)
    stop(batch)
    assert (listed(project), sums(project)) == ({"batches": [batch]}, (600, 0))


@pytest.mark.parametrize(("state", "committed"), [(Batch.State.PAUSED, 600), (Batch.State.CLOSED, 0)])
def test_a_scheduled_study_is_shown_and_can_be_called_off(
    project, paid_pool, prolific, owner_client, state, committed
):
    batch = published(paid_pool, prolific)
    [study] = prolific.studies.values()
    study["status"] = "SCHEDULED"
    reconcile()
    assert ">Scheduled<" in owner_client.get(batch.get_absolute_url()).text
    set_batch_state(batch, state)
    reconcile()
    assert (study["status"], sums(project)[0], listed(project)) == ("UNPUBLISHED", committed, {})


@pytest.fixture
def timed_out(paid_pool, prolific):
    batch = published(paid_pool, prolific)
    submission = finished(prolific, "AWORKER1")
    prolific.advance(hours=2)
    stop(batch)
    assert batch.due_at is None
    return submission


@pytest.mark.parametrize(("days", "found"), [(2, True), (61, False)])
def test_an_approval_on_prolifics_site_is_found_after_the_batch_has_settled(
    project, prolific, timed_out, days, found
):
    prolific.settle(prolific.submissions[timed_out.external_id], "APPROVED")
    prolific.advance(days=days)
    recheck_settled_batches()
    reconcile()
    assert (sums(project), listed(project)) == (
        ((200, 200), {}) if found else ((0, 0), {"owed": [timed_out]})
    )


@pytest.mark.parametrize("first_read_fails", [False, True])
def test_compensation_is_not_sent_for_work_that_was_approved_there(
    project, prolific, timed_out, first_read_fails
):
    prolific.settle(prolific.submissions[timed_out.external_id], "APPROVED")
    make_up(timed_out, 150)
    if first_read_fails:
        prolific.inject("broken", on="list_submissions")
    reconcile()
    reconcile()
    assert (Bonus.objects.get().state, prolific.paid("bonus"), sums(project)) == ("cancelled", [], (200, 200))


def test_a_payment_outside_scriptloom_is_not_expected_on_the_bill(project, timed_out):
    make_up(timed_out, 150, outside=True)
    reconcile()
    assert Batch.objects.values_list("billed_amount", "bill_difference").get(provider="prolific") == (0, 0)


def test_a_difference_that_nothing_explains_is_shown_until_an_owner_enters_it(
    project, paid_pool, prolific, owner_client
):
    batch = published(paid_pool, prolific)
    submission = handed_in(prolific, "AWORKER1")
    order = BonusOrder(submission.part.external_id, submission.external_id, "AWORKER1", 90, "", "")
    get_provider("prolific").send_bonus(order)
    stop(batch)
    assert (batch.bill_difference, listed(project), sums(project)[1]) == (120, {}, 200)
    prolific.advance(minutes=31)
    reconcile(batch)
    assert (listed(project), batch.due_at) == ({"batches": [batch]}, None)
    assert "+$1.20" in owner_client.get(reverse("crowd:money", args=[project.pk])).text
    for shown, paid in ((100, 200), (120, 320), (120, 320)):
        address = reverse("crowd:change_batch", args=[project.pk, batch.pk])
        owner_client.post(address, {"action": "accept_bill", "difference": shown})
        assert sums(project) == (paid, paid)
    assert (listed(project), prolific.bill()) == ({}, 320)


def test_a_bill_that_is_always_refused_says_so_and_lets_the_batch_settle(paid_pool, prolific, owner_client):
    batch = published(paid_pool, prolific)
    handed_in(prolific, "AWORKER1")
    for _ in range(2):
        prolific.inject("refused", on="get_cost")
        prolific.advance(minutes=31)
        stop(batch)
    assert batch.due_at is None
    assert "The bill could not be read" in owner_client.get(batch.get_absolute_url()).text


def test_the_ledger_is_not_said_to_match_a_bill_that_it_has_outrun(paid_pool, prolific):
    batch = published(paid_pool, prolific)
    first = handed_in(prolific, "AWORKER1")
    reconcile()
    give_bonus(first)
    handed_in(prolific, "AWORKER2")
    reconcile(batch)
    assert (batch.billed, batch.bill_difference) == (200, -200)
    prolific.advance(minutes=3)
    reconcile(batch)
    assert (batch.billed, batch.bill_difference) == (440, 0)


def paid_in_part(prolific, worker, status="PARTIALLY APPROVED", amount=75):
    submission = handed_in(prolific, worker)
    prolific.settle(prolific.submissions[submission.external_id], status, amount)
    return submission


def test_the_money_of_a_part_payment_is_not_spent_again_before_it_is_entered(project, paid_pool, prolific):
    project.money_limit = 600
    project.save()
    published(paid_pool, prolific, extends_itself=True)
    paid_in_part(prolific, "AWORKER1")
    Task.objects.bulk_create(Task(pool=paid_pool, slots=3) for _ in range(50))
    for _ in range(2):
        reconcile()
        assert (sums(project), list(prolific.published().values())) == ((500, 100), [3])


@pytest.mark.parametrize("status", ["PARTIALLY APPROVED", "SCREENED OUT"])
def test_a_part_payment_stays_committed_while_the_bill_cannot_be_read(project, paid_pool, prolific, status):
    batch = published(paid_pool, prolific)
    paid_in_part(prolific, "AWORKER1", status)
    prolific.inject("refused", on="get_cost")
    stop(batch)
    assert sums(project) == (200, 0)
    reconcile()
    assert sums(project) == (100, 100)


def test_a_screen_out_that_adds_nothing_to_the_bill_is_released_in_the_end(project, paid_pool, prolific):
    batch = published(paid_pool, prolific)
    paid_in_part(prolific, "AWORKER1", "SCREENED OUT", 0)
    stop(batch)
    assert sums(project) == (200, 0)
    prolific.advance(days=2)
    recheck_settled_batches()
    reconcile()
    assert sums(project) == (0, 0)


def test_a_bonus_that_we_did_not_send_is_not_taken_for_a_part_payment(project, paid_pool, prolific):
    batch = published(paid_pool, prolific)
    submission = paid_in_part(prolific, "AWORKER1")
    reconcile()
    order = BonusOrder(submission.part.external_id, submission.external_id, "AWORKER1", 30, "", "")
    get_provider("prolific").send_bonus(order)
    reconcile(batch)
    assert (sums(project)[1], batch.bill_difference) == (100, 40)


def test_a_bill_that_lags_does_not_take_part_payments_out_again(project, paid_pool, prolific):
    batch = published(paid_pool, prolific)
    for worker in ("AWORKER1", "AWORKER2"):
        paid_in_part(prolific, worker, amount=90)
    reconcile()
    prolific.bill_delay = 600
    prolific.advance(minutes=11)
    handed_in(prolific, "AWORKER3")
    reconcile(batch)
    assert (sums(project)[1], batch.bill_difference) == (440, -200)
    prolific.advance(minutes=11)
    reconcile(batch)
    assert (sums(project)[1], batch.bill_difference, listed(project).get("batches")) == (440, 0, None)


@pytest.mark.parametrize(
    ("status", "state", "list_name"),
    [
        ("PARTIALLY APPROVED", "cancelled", "owed"),
        ("ON HOLD", "cancelled", "unclear"),
        ("ACTIVE", "waiting", "unconfirmed"),
    ],
)
def test_compensation_is_not_sent_once_the_status_is_another(
    project, prolific, timed_out, status, state, list_name
):
    make_up(timed_out, 150)
    prolific.advance(minutes=1)
    prolific.submissions[timed_out.external_id]["status"] = status
    reconcile()
    assert (Bonus.objects.get().state, prolific.paid("bonus")) == (state, [])
    assert listed(project) == {list_name: [timed_out]}


def test_an_approval_that_came_too_late_does_not_pay_compensated_work_again(project, paid_pool, prolific):
    published(paid_pool, prolific, approves_itself=False)
    submission = handed_in(prolific, "AWORKER1")
    reconcile()
    approve(submission, member=owner_of(project))
    prolific.give_back(submission.external_id)
    reconcile()
    make_up(submission, 150)
    reconcile()
    prolific.submissions[submission.external_id]["status"] = "AWAITING REVIEW"
    reconcile()
    assert (prolific.paid("bonus"), prolific.paid("reward")) == ([("AWORKER1", 150)], [])
    assert listed(project) == {"undecided": [submission]}


def test_the_upgrade_names_the_two_statuses_that_the_first_release_did_not_know(paid_pool, prolific):
    published(paid_pool, prolific)
    for number, text in enumerate(["PARTIALLY APPROVED", "SCREENED OUT", "ON HOLD"]):
        row = Submission.objects.filter(pk=finished(prolific, f"AWORKER{number}").pk)
        row.update(status="other", status_text=text)
    migration = import_module("scriptloom.crowd.migrations.0004_returns_and_bills").Migration
    migration.operations[-1].code(apps, None)
    statuses = Submission.objects.order_by("pk").values_list("status", flat=True)
    assert list(statuses) == ["partly_paid", "screened_out", "other"]


@pytest.mark.parametrize(("status", "amount"), [("APPROVED", 150), ("PARTIALLY APPROVED", 75)])
def test_pay_on_prolifics_site_after_compensation_is_listed_until_an_owner_has_seen_it(
    project, prolific, timed_out, owner_client, status, amount
):
    decide = reverse("crowd:decide_submission", args=[project.pk, timed_out.pk])
    make_up(timed_out, 150)
    for _ in range(2):
        reconcile()
        prolific.advance(minutes=3)
    owner_client.post(decide, {"action": "note_overpayment"})
    assert (Bonus.objects.get().state, listed(project)) == ("paid", {})

    prolific.settle(prolific.submissions[timed_out.external_id], status, amount)
    prolific.advance(days=2)
    recheck_settled_batches()
    reconcile()

    assert listed(project) == {"overpaid": [timed_out]}
    assert "Paid twice" in owner_client.get(reverse("crowd:money", args=[project.pk])).text
    page = owner_client.post(decide, {"action": "note_overpayment"}, follow=True).text
    assert ("has had both" in page, "I have seen this" in page, listed(project)) == (True, False, {})


def test_compensation_that_tops_up_a_part_payment_is_not_paid_twice(project, prolific, timed_out):
    prolific.settle(prolific.submissions[timed_out.external_id], "PARTIALLY APPROVED", 100)
    prolific.advance(days=2)
    recheck_settled_batches()
    reconcile()
    prolific.advance(minutes=1)
    make_up(timed_out, 50, outside=True)
    assert listed(project) == {}
