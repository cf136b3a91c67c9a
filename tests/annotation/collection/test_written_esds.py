"""Writing an ESD over HTTP, with no cookies and no JavaScript."""

import pytest
from django.urls import reverse

from scriptloom.annotation.collection.collections import create_collection, stop_collection
from scriptloom.annotation.collection.practice import example_for
from scriptloom.annotation.models import Esd, Writing
from scriptloom.crowd.leases import free_leases
from scriptloom.crowd.models import Assignment, Lease
from scriptloom.crowd.pools import link_batch
from tests.support.bot import Bot
from tests.support.collecting import CAR, write_esd
from tests.support.factories import make_scenario

TYPED = "\r\n".join(CAR)


@pytest.fixture
def bot():
    return Bot()


def link(collection, worker="W"):
    return f"{link_batch(collection.pool).worker_link}?worker={worker}"


def test_a_worker_gets_from_link_to_code(collection, bot):
    page = bot.start(link(collection))
    assert '<mark translate="no">washing a car</mark>' in page
    assert "An example: flying a kite" in page

    end = bot.submit(page, steps=TYPED)

    esd = Esd.objects.get()
    assert (esd.texts, esd.numbers, esd.author.external_id) == (CAR, [1, 2, 3, 4, 5], "W")
    assert end.code == Assignment.objects.get().code


def test_the_example_is_never_the_scenario_itself():
    assert example_for("Flying a Kite").scenario == "wrapping a present"


def test_numbers_bullets_and_empty_lines_are_dropped(collection, bot):
    typed = "1. fill  a bucket\n\n2) wet it \n- 2 coats of soap\n•\n* rin\x07se\n\tdry the café's van"

    bot.submit(bot.start(link(collection)), steps=typed)

    steps = ["fill a bucket", "wet it", "2 coats of soap", "rin se", "dry the café's van"]
    assert Esd.objects.get().texts == steps


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        (["", "</textarea> & soap", *CAR[:3]], "at least 5 steps. You have 4."),
        (["soap"] * 17, "at most 16 steps. You have 17."),
        ([*CAR, "x" * 151], "Step 6 has 151 characters"),
        ([*CAR, "???"], "Step 6 has no words"),
    ],
)
def test_a_refused_list_comes_back_as_typed_also_after_a_reload(collection, bot, steps, problem):
    page = bot.start(link(collection))

    refused = bot.submit(page, steps="\n".join(steps))

    assert refused.status == 400
    assert problem in refused
    assert refused.typed == bot.get(page.url).typed == "\n".join(steps)
    assert not Esd.objects.exists()


def test_a_draft_outlasts_its_lease_and_its_visit(car, bot):
    collection = create_collection(car.project, "Housework", {car: 3, make_scenario(car.project): 9})
    write_esd(collection, "W")
    page = bot.start(link(collection))
    bot.submit(page, steps="boil water", draft="yes")
    free_leases(Lease.objects.all())
    assert bot.get(page.url).typed == "boil water"

    Assignment.objects.update(state=Assignment.State.EXPIRED)

    assert bot.start(link(collection)).typed == "boil water"


def test_a_double_click_stores_one_esd(collection, bot):
    page = bot.start(link(collection))

    first, second = bot.submit(page, steps=TYPED), bot.submit(page, steps=TYPED)

    assert first.code == second.code
    assert (Esd.objects.count(), Assignment.objects.get().done) == (1, 1)


def test_another_workers_draft_cannot_be_read_or_sent(collection, bot):
    bot.submit(bot.start(link(collection, "A")), steps=TYPED, draft="yes")
    mine = bot.start(link(collection, "B"))

    token = Assignment.objects.latest("pk").token
    page = bot.post(reverse("annotation:writing", args=[token, Writing.objects.earliest("pk").pk]), {})

    assert page.html == mine.html
    assert not Esd.objects.exists()


def test_a_worker_writes_a_scenario_once_even_in_a_later_collection(car, collection, bot):
    write_esd(collection, "W")
    stop_collection(collection)

    later = create_collection(car.project, "More", {car: 5})

    assert bot.get(link(later)).heading == "Nothing new for you at the moment"


def test_a_list_that_comes_after_its_place_was_refilled_is_kept_and_paid_but_not_used(collection, bot):
    page = bot.start(link(collection))
    free_leases(Lease.objects.all())
    for worker in "ABC":
        write_esd(collection, worker)

    assert bot.submit(page, steps=TYPED).code

    late = Esd.objects.get(excluded=True)
    assert late.author.external_id == "W"
    assert late.flags.filter(kind="late").exists()


def test_someone_who_is_writing_when_the_collection_stops_may_finish(collection, bot):
    page = bot.start(link(collection))

    stop_collection(collection)

    assert bot.get(link(collection, "new")).heading == "This study has finished"
    assert bot.submit(page, steps=TYPED).code
    assert not Esd.objects.get().excluded


@pytest.mark.parametrize("data", [{"steps": "soap"}, {"steps": "soap", "draft": "yes"}])
def test_a_refused_or_saved_list_is_shown_after_a_redirect(collection, bot, data):
    page = bot.start(link(collection))

    response = bot.client.post(page.action, data)

    assert response.status_code == 302
    assert bot.get(response["Location"]).typed == "soap"


def test_a_worker_who_changes_a_list_after_sending_it_is_told_what_is_stored(collection, bot):
    page = bot.start(link(collection))
    end = bot.submit(page, steps=TYPED)

    again, changed = bot.submit(page, steps=TYPED), bot.submit(page, steps=TYPED + "\nwax it")

    assert again.code == end.code
    assert changed.heading == "This list had been sent already"
    assert (CAR[0] in changed, "wax it" in changed, Esd.objects.get().texts) == (True, False, CAR)
