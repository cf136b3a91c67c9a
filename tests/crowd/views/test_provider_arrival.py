import pytest

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.models import Answer, Scenario
from scriptloom.crowd.models import Assignment, Batch, Lease, Pool, Submission, Worker
from scriptloom.crowd.payments.batches import set_batch_state
from tests.support.bot import Bot
from tests.support.collecting import CAR
from tests.support.payments import listed, published, reconcile


def test_a_preview_shows_the_pay_and_stores_nothing(paid_pool, mturk):
    page = Bot().get(mturk.preview_url(published(paid_pool, mturk).parts.get().external_id))
    assert (page.status, "$1.50" in page, page.action) == (200, True, None)
    assert not Worker.objects.exists()


def test_only_workers_pages_can_be_framed_and_only_by_the_provider(project, paid_pool, mturk, owner_client):
    batch = published(paid_pool, mturk)
    framed = Bot().get(mturk.accept("AWORKER1")[1]).response
    assert framed["Content-Security-Policy"].endswith(f"frame-ancestors {mturk.url}")
    assert "X-Frame-Options" not in framed
    assert owner_client.get(batch.get_absolute_url())["X-Frame-Options"] == "DENY"


def test_after_a_failed_hand_off_the_link_shows_the_same_last_page(project, paid_pool, fake):
    published(paid_pool, fake)
    place, url = fake.accept("AWORKER1")
    first, again = Bot().work_through(url), Bot().get(url)
    assert (again.url, again.code, "Submit to" in again) == (first.url, first.code, True)
    assert (Answer.objects.count(), list(listed(project))) == (2, ["unconfirmed"])
    fake.submit(place, again.code)
    reconcile()
    assert "has your submission" in Bot().get(url)
    assert (fake.paid("reward"), Assignment.objects.count()) == ([("AWORKER1", 150)], 1)


def test_the_next_worker_on_a_returned_assignment_starts_afresh_and_is_the_one_paid(
    project, paid_pool, mturk
):
    published(paid_pool, mturk)
    place, url = mturk.accept("AFIRST")
    bot = Bot()
    second_page = bot.submit(bot.start(url))
    mturk.give_back(place)
    same_place, url = mturk.accept("ASECOND")
    fresh = Bot().start(url)
    left = Submission.objects.get(worker__external_id="AFIRST")
    assert (same_place, left.assignment.token in fresh, fresh.url == second_page.url) == (place, False, False)
    assert sorted(Lease.objects.filter(worker=left.worker).values_list("state", flat=True)) == [
        "filled",
        "freed",
    ]
    mturk.submit(place, Bot().work_through(url).code)
    reconcile()
    assert (mturk.paid("reward"), listed(project)) == ([("ASECOND", 150)], {"owed": [left]})


def test_a_worker_who_swaps_one_hit_for_another_carries_on_and_hands_in_the_new_one(paid_pool, mturk):
    first_hit, second_hit = published(paid_pool, mturk, places=10).parts.order_by("pk")
    place, url = mturk.accept("AWORKER1", first_hit.external_id)
    Bot().start(url)
    mturk.give_back(place)
    place, url = mturk.accept("AWORKER1", second_hit.external_id)
    mturk.submit_form(Bot().work_through(url).fields)
    reconcile()
    assert ([payment.submission for payment in mturk.ledger], Assignment.objects.count()) == ([place], 1)


def test_the_limit_on_visits_holds_across_hits(paid_pool, mturk):
    Pool.objects.update(assignments_per_worker=1)
    hits = published(paid_pool, mturk, places=10).parts.order_by("pk")
    Bot().work_through(mturk.accept("AWORKER1", hits[0].external_id)[1])
    assert Bot().get(mturk.accept("AWORKER1", hits[1].external_id)[1]).heading == "You have done your share"


def test_a_place_that_was_handed_in_starts_nothing_new(paid_pool, fake):
    published(paid_pool, fake)
    place, url = fake.accept("AWORKER1")
    fake.submit(place, "GUESS")
    reconcile()
    assert (Bot().get(url).status, Assignment.objects.count()) == (400, 0)


def test_an_address_of_another_part_is_refused(paid_pool, fake):
    one, other = (published(paid_pool, fake).parts.get() for _ in range(2))
    url = fake.accept("AWORKER1", one.external_id)[1].replace(one.token, other.token)
    assert "belongs to another task" in Bot().get(url)


def test_a_newcomer_after_a_stop_is_told_to_return_the_task(paid_pool, fake):
    batch = published(paid_pool, fake)
    url = fake.accept("AWORKER1")[1]
    set_batch_state(batch, Batch.State.CLOSED)
    page = Bot().get(url)
    assert (page.heading, "return the task" in page) == ("This study has finished", True)


@pytest.mark.parametrize("fault", ["throttled", "dropped"])
def test_an_entry_that_prolific_cannot_confirm_can_be_tried_again(paid_pool, prolific, fault, caplog):
    published(paid_pool, prolific)
    url = prolific.accept("AWORKER1")[1]
    prolific.inject(fault)
    assert [Bot().get(url).status for _ in range(2)] == [503, 200]
    assert "could not be checked" in caplog.text
    assert "AWORKER1" not in caplog.text


def test_writing_an_esd_is_paid_like_any_other_work(project, fake):
    project.money_limit = 1000
    project.save()
    collection = create_collection(
        project, "Lists", {Scenario.objects.create(project=project, name="washing a car"): 2}
    )
    published(collection.pool, fake, places=1, extends_itself=True)
    place, url = fake.accept("AWORKER1")
    bot = Bot()
    fake.submit(place, bot.submit(bot.start(url), steps="\n".join(CAR)).code)
    reconcile()
    assert (fake.paid("reward"), sum(fake.published().values())) == ([("AWORKER1", 150)], 2)
