import pytest
from django.utils import timezone

from scriptloom.annotation.models import Question
from scriptloom.crowd.models import Batch, Pool
from scriptloom.crowd.payments.batches import extend_batch, set_batch_state
from scriptloom.crowd.payments.decisions import reject
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.reconciliation.schedule import reconcile_due_batches
from scriptloom.platform.errors import RefusedError
from tests.fakes.parts import REASON
from tests.support.factories import owner_of
from tests.support.payments import PLACE, arrive, handed_in, listed, make_batch, published, reconcile, sums


def test_money_is_committed_before_the_provider_hears_of_the_batch(project, paid_pool, fake):
    make_batch(paid_pool, fake)
    assert (sums(project), fake.published()) == ((3 * PLACE[fake.name], 0), {})
    reconcile_due_batches()
    assert list(fake.published().values()) == [3]


def test_a_batch_that_is_not_due_costs_no_call(paid_pool, fake):
    published(paid_pool, fake)
    fake.log.clear()
    reconcile_due_batches()
    assert fake.log == []


def test_hits_stay_under_ten_places_where_the_fee_doubles(project, paid_pool, mturk):
    batch = published(paid_pool, mturk, places=12)
    extend_batch(batch, before=12, more=8, member=owner_of(project))
    reconcile()
    assert list(mturk.published().values()) == [9, 9, 2]
    assert sums(project)[0] == 100_000 - mturk.funds == 20 * 180


def test_when_funds_run_out_what_went_live_is_kept_and_only_the_rest_is_retried(project, paid_pool, mturk):
    mturk.funds = 10 * 180
    batch = published(paid_pool, mturk, places=20)
    assert [part.posted for part in batch.parts.order_by("pk")] == [9, 0, 0]
    assert "insufficient funds" in listed(project)["batches"][0].problem
    mturk.funds = 10_000
    reconcile()
    assert (list(mturk.published().values()), listed(project)) == ([9, 9, 2], {})


def test_a_half_published_batch_can_be_stopped(project, paid_pool, fake):
    fake.funds = 10 * 180
    batch = published(paid_pool, fake, places=20)
    set_batch_state(batch, Batch.State.CLOSED)
    reconcile(batch)
    assert (fake.recruiting(), sums(project), batch.due_at, listed(project)) == ([], (0, 0), None, {})


def test_a_create_in_doubt_is_not_repeated_after_its_token_has_lapsed(paid_pool, fake):
    fake.inject("dropped", on=fake.CREATE)
    published(paid_pool, fake)
    fake.advance(hours=25)
    reconcile()
    assert list(fake.published().values()) == [3]


@pytest.mark.parametrize("state", [Batch.State.PAUSED, Batch.State.CLOSED])
def test_a_hit_whose_id_never_reached_us_is_halted_too(paid_pool, mturk, state):
    mturk.inject("dropped", on=mturk.CREATE)
    set_batch_state(published(paid_pool, mturk), state)
    reconcile()
    assert (len(mturk.published()), mturk.recruiting()) == (1, [])


def test_places_added_while_paused_are_offered_on_resuming(project, paid_pool, fake):
    batch = published(paid_pool, fake)
    set_batch_state(batch, Batch.State.PAUSED)
    for _ in range(2):
        extend_batch(batch, before=3, more=2, member=owner_of(project))
    reconcile()
    assert (fake.recruiting(), sums(project)[0]) == ([], 5 * PLACE[fake.name])
    set_batch_state(batch, Batch.State.OPEN)
    reconcile()
    assert [fake.published()[part] for part in fake.recruiting()] == [5]


def test_a_full_batch_reopens_when_it_is_extended(project, paid_pool, fake):
    batch = published(paid_pool, fake, places=1)
    handed_in(fake, "AWORKER1")
    reconcile()
    reconcile()
    extend_batch(batch, before=1, more=1, member=owner_of(project))
    reconcile(batch)
    assert (len(fake.recruiting()), batch.state, listed(project)) == (1, "open", {})


def test_a_batch_follows_its_pool(paid_pool, fake):
    batch = published(paid_pool, fake)
    for state, recruiting in ((Pool.State.PAUSED, 0), (Pool.State.OPEN, 1), (Pool.State.CLOSED, 0)):
        Pool.objects.update(state=state)
        reconcile(batch)
        assert len(fake.recruiting()) == recruiting
    with pytest.raises(RefusedError, match="stopped for good"):
        set_batch_state(batch, Batch.State.OPEN)


def test_a_stop_keeps_the_money_of_those_who_have_started_until_they_are_done(project, paid_pool, fake):
    batch = published(paid_pool, fake, places=5)
    handed_in(fake, "AWORKER1")
    arrive(fake, "AWORKER2")
    set_batch_state(batch, Batch.State.CLOSED)
    reconcile(batch)
    assert sums(project) == (2 * PLACE[fake.name], PLACE[fake.name])
    assert batch.due_at
    fake.advance(hours=2)
    reconcile(batch)
    assert (sums(project), batch.due_at) == ((PLACE[fake.name], PLACE[fake.name]), None)


def test_a_stop_that_fails_releases_no_money(project, paid_pool, fake):
    batch = published(paid_pool, fake)
    set_batch_state(batch, Batch.State.CLOSED)
    fake.inject("broken")
    reconcile(batch)
    assert (sums(project)[0], listed(project)) == (3 * PLACE[fake.name], {"batches": [batch]})


def test_a_pause_on_the_providers_own_site_is_respected(project, paid_pool, fake):
    batch = published(paid_pool, fake, extends_itself=True)
    get_provider(fake.name).pause(batch.parts.get().external_id)
    reconcile(batch)
    assert (batch.state, fake.recruiting(), listed(project)) == ("paused", [], {"batches": [batch]})
    set_batch_state(batch, Batch.State.OPEN)
    reconcile()
    assert (len(fake.recruiting()), listed(project)) == (1, {})


def test_places_added_on_the_providers_own_site_enter_the_ledger(project, paid_pool, fake):
    batch = published(paid_pool, fake)
    get_provider(fake.name).raise_places(batch.parts.get().external_id, 5)
    reconcile()
    assert sums(project)[0] == 5 * PLACE[fake.name]


def test_a_rejected_place_keeps_its_money_only_where_it_is_offered_again(project, paid_pool, fake):
    published(paid_pool, fake, approves_itself=False)
    submission = handed_in(fake, "AWORKER1")
    reconcile()
    reject(submission, REASON, member=owner_of(project))
    reconcile()
    reconcile()
    assert sums(project) == ({"mturk": 360, "prolific": 600}[fake.name], 0)


def test_missing_credentials_show_on_the_batch(project, paid_pool, prolific, monkeypatch):
    batch = published(paid_pool, prolific)
    monkeypatch.delenv("SCRIPTLOOM_PROLIFIC_TOKEN")
    reconcile(batch)
    assert (
        batch.problem == "Prolific is not set up: the server's environment lacks SCRIPTLOOM_PROLIFIC_TOKEN."
    )


def test_a_batch_that_no_worker_process_looks_at_is_listed(project, paid_pool, fake):
    batch = make_batch(paid_pool, fake)
    fake.advance(minutes=11)
    assert listed(project) == {"batches": [batch]}


def test_a_rejection_that_ends_a_stopped_batch_releases_its_money(project, paid_pool, fake):
    batch = published(paid_pool, fake, approves_itself=False)
    submission = handed_in(fake, "AWORKER1")
    set_batch_state(batch, Batch.State.CLOSED)
    reconcile()
    reject(submission, REASON, member=owner_of(project))
    reconcile(batch)
    assert (sums(project), batch.due_at) == ((0, 0), None)


def test_a_decided_hit_is_read_no_more(paid_pool, mturk):
    published(paid_pool, mturk, places=1)
    handed_in(mturk, "AWORKER1")
    reconcile()
    mturk.log.clear()
    reconcile()
    assert mturk.log == []


def test_a_visit_never_outlasts_the_providers_clock(paid_pool, fake):
    published(paid_pool, fake)
    Pool.objects.update(assignment_seconds=7200)
    visit = arrive(fake, "AWORKER1").assignment
    assert round((visit.deadline - timezone.now()).total_seconds() / 60) == 60


def test_free_places_are_withdrawn_when_the_work_has_run_out_but_not_between_rounds(project, paid_pool, fake):
    batch = published(paid_pool, fake)
    paid_pool.tasks.update(open=False)
    Question.objects.update(state="accepted")
    reconcile()
    assert len(fake.recruiting()) == 1

    paid_pool.study.tracks.update(state="finished")
    reconcile(batch)

    assert (batch.state, fake.recruiting(), listed(project)) == ("paused", [], {"batches": [batch]})
    assert "has no work left" in batch.notice
