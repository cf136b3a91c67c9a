"""Nobody is recruited for work that is done."""

import pytest
from django.urls import reverse

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.models import Study, Track
from tests.support.collecting import CAR, write_esd
from tests.support.factories import make_scenario
from tests.support.payments import published, sums

TERMS = {"token": "a" * 32, "title": "A", "description": "B", "reward": "1.50", "minutes": 10, "places": 1}


@pytest.fixture(params=["study", "collection"])
def work(request, project, paid_pool):
    """A pool, its own page, and what brings it to its end without anyone stopping it."""
    if request.param == "study":

        def end():
            Track.objects.update(state=Track.State.FINISHED)
            paid_pool.tasks.update(open=False)

        return paid_pool, reverse("clustering:study", args=[project.pk, Study.objects.get().pk]), end
    collection = create_collection(project, "Cars", {make_scenario(project, "car", {}): 1})
    page = reverse("annotation:collection", args=[project.pk, collection.pk])
    return collection.pool, page, lambda: write_esd(collection, "writer", CAR)


def test_finished_work_offers_and_takes_no_recruiting(owner_client, project, work, prolific):
    pool, own_page, end = work
    batch = published(pool, prolific)
    recruit = reverse("crowd:recruit", args=[project.pk, pool.pk])
    extend = reverse("crowd:extend_batch", args=[project.pk, batch.pk])
    offers = {
        own_page: recruit,
        reverse("crowd:money", args=[project.pk]): recruit,
        recruit: f"{recruit}prolific/",
        batch.get_absolute_url(): extend,
    }

    def offering():
        return [page for page, link in offers.items() if f'href="{link}"' in owner_client.get(page).text]

    assert offering() == list(offers)
    end()
    assert offering() == []
    for address, data in ((f"{recruit}prolific/", TERMS), (extend, {"before": 3, "more": 1})):
        assert "nothing to recruit for" in owner_client.post(address, data | {"confirmed": 200}).text
    assert sums(project)[0] == 600


def test_a_quote_says_when_enough_places_are_on_offer(owner_client, project, paid_pool, prolific):
    published(paid_pool, prolific)

    quote = owner_client.post(reverse("crowd:recruit", args=[project.pk, paid_pool.pk]) + "prolific/", TERMS)

    assert "No open task needs more visits than are already on offer." in quote.text
