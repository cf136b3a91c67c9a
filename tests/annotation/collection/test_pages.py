"""The researcher's pages."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from scriptloom.annotation.collection.collections import change_target
from scriptloom.annotation.collection.flags import flagged_esds
from scriptloom.annotation.collection.practice import INSTRUCTIONS
from scriptloom.annotation.models import Collection, Esd, Scenario, Study
from scriptloom.crowd.models import Pool
from scriptloom.crowd.workers import hash_id
from tests.support.collecting import write_esd
from tests.support.factories import make_project, make_scenario

FORM = {
    "title": "Housework",
    "wanted": 6,
    "fewest_steps": 3,
    "most_steps": 8,
    "assignment_size": 5,
    "assignment_minutes": 30,
    "lease_minutes": 10,
}


def set_up(client, project, **fields):
    return client.post(reverse("annotation:new_collection", args=[project.pk]), FORM | fields)


def test_a_collection_is_set_up_from_new_and_known_scenarios(project, scenario, owner_client):
    names = " washing  a car \n\nWashing a car\nMaking Tea"

    response = set_up(owner_client, project, names=names, allowed_ids="A\nB", questions=20)

    collection = Collection.objects.get()
    assert response.url == collection.get_absolute_url()
    targets = collection.targets.order_by("pk").values_list("scenario__name", "task__slots")
    assert list(targets) == [("making tea", 2), ("washing a car", 6)]
    assert (collection.fewest_steps, collection.most_steps, collection.pool.assignment_size) == (3, 8, 2)
    allowed = sorted(hash_id(project, worker) for worker in "AB")
    assert collection.pool.allowed_hashes == Study.objects.get().pool.allowed_hashes == allowed


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({}, "Choose or name at least one scenario."),
        ({"names": "new\nmaking tea", "wanted": 4}, "“making tea” has 4 ESDs already."),
        ({"names": "new", "most_steps": 2}, "must not be below the fewest steps"),
        ({"names": "new", "single_answers": "on"}, "Say how many single answers to buy"),
        ({"names": "n" * 201}, "at most 200 characters"),
    ],
)
def test_a_refused_set_up_says_why_and_stores_nothing(project, scenario, owner_client, fields, problem):
    assert problem in set_up(owner_client, project, **fields).text
    assert (Scenario.objects.count(), Pool.objects.count()) == (1, 0)


def test_a_collection_is_paused_resumed_and_stopped_for_good(project, collection, owner_client):
    states = []
    for action in ["pause", "resume", "stop", "resume"]:
        url = reverse("annotation:steer_collection", args=[project.pk, collection.pk])
        states.append(owner_client.post(url, {"action": action}, follow=True).context["pool"].state)

    assert states == ["paused", "open", "closed", "closed"]


def test_the_standard_instructions_are_there_to_be_edited(project, collection, owner_client):
    url = reverse("annotation:collection_terms", args=[project.pk, collection.pk])
    shown = owner_client.get(url).context["form"].initial["instructions"]
    stored = []
    for text in (shown.replace("\n", "\r\n"), shown + " Thanks."):
        owner_client.post(url, FORM | {"instructions": text})
        stored.append(Pool.objects.get().instructions)

    assert stored == ["", INSTRUCTIONS + " Thanks."]


@pytest.mark.parametrize(("decision", "excluded"), [("keep", False), ("exclude", True), ("replace", True)])
def test_a_decision_takes_an_esd_off_the_flagged_list(project, collection, owner_client, decision, excluded):
    esd = write_esd(collection, "A", seconds=1)
    url = reverse("annotation:decide_esd", args=[project.pk, esd.pk])

    response = owner_client.post(url, {"decision": decision, "next": "//elsewhere.invalid/"})

    assert response.url == reverse("annotation:flagged_esds", args=[project.pk])
    assert (list(flagged_esds(project)), Esd.objects.get().excluded) == ([], excluded)


def test_another_projects_esd_cannot_be_excluded(project, owner_client):
    esd = make_scenario(make_project("Theirs")).esds.first()
    url = reverse("annotation:decide_esd", args=[project.pk, esd.pk])

    assert owner_client.post(url, {"decision": "exclude"}).status_code == 404


def test_pages_make_as_many_queries_for_many_esds_as_for_one(project, collection, owner_client):
    change_target(collection.targets.get(), 9)
    urls = [collection.get_absolute_url(), reverse("annotation:flagged_esds", args=[project.pk])]
    counts = []
    for workers in ("A", "BCDE"):
        for worker in workers:
            write_esd(collection, worker, seconds=1)
        with CaptureQueriesContext(connection) as queries:
            assert all("Very fast" in owner_client.get(url).text for url in urls)
        counts.append(len(queries))

    assert counts[0] == counts[1]


@pytest.mark.parametrize(("tick", "unit"), [("", "question"), ("on", "answer")])
def test_the_study_that_follows_can_buy_single_answers(project, owner_client, tick, unit):
    set_up(owner_client, project, names="washing a car", questions=20, single_answers=tick)

    assert Study.objects.get().unit == unit
