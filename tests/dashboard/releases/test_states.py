"""A release's pages, and what happens between its stages. The people in the examples are made up."""

from unittest.mock import patch

import pytest
from django.urls import reverse

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.crowd.payments.erasure import erase_worker
from scriptloom.crowd.withdrawal import erase_work, withdraw_worker
from scriptloom.crowd.workers import recognise_worker
from scriptloom.dashboard.models import Release
from scriptloom.dashboard.project_deletion import delete_project
from scriptloom.dashboard.releases import states
from scriptloom.dashboard.releases.findings import list_token
from scriptloom.platform.models import Job
from tests.support.collecting import CAR, write_esd
from tests.support.factories import make_scenario
from tests.support.jobs import run_jobs
from tests.support.release_files import DETAILS, built, decide, searched, text_in

MAIL = "write to kit@example.org"


@pytest.fixture
def go(owner_client, project):
    """Fetches one of the release's pages, or sends a form to it, and gives the page that follows."""

    def visit(name="release", data=None):
        url = reverse(f"dashboard:{name}", args=[project.pk])
        return (
            owner_client.get(url, follow=True) if data is None else owner_client.post(url, data, follow=True)
        )

    return visit


@pytest.fixture
def author(scenario):
    worker = recognise_worker(scenario.project, "link", "W1")
    scenario.esds.create(name="e", steps=[[1, "juggle the cups"], [2, MAIL]], author=worker)
    return worker


def test_from_the_form_to_the_download_with_every_click_repeated(go, project, author):
    assert "Make a release" in go().text
    assert "This field is required" in go("release_details", DETAILS | {"sources": ""}).text
    assert "State the terms" in go("release_details", DETAILS | {"licence": "other"}).text
    for _ in range(2):
        assert "Looking for texts" in go("release_details", DETAILS).text
    assert "no release to download" in go("download_release").text
    run_jobs()

    page = go()
    assert [(row["text"], row["out"]) for row in page.context["findings"]] == [(MAIL, True)]
    ticks = {"list": page.context["token"], "chosen": page.context["findings"][0]["key"]}
    for _ in range(2):
        assert "Building the release" in go("build_release", ticks).text
    run_jobs()
    assert "Ready for an archive" in go("build_release", ticks).text
    assert Job.objects.count() == 2

    file = go("download_release")
    assert file["Content-Disposition"] == 'attachment; filename="tea-release.zip"'
    assert go("download_release").content == file.content
    assert "has changed" not in go().text
    author.esds.update(steps=[[1, "juggle the mugs"], [2, MAIL]])
    assert "The project has changed since" in go().text


def test_a_text_that_arrives_after_the_list_stops_the_build(go, project, scenario, author):
    searched(project)
    old_list = list_token(states.release_of(project).findings)
    decide(project, MAIL)
    scenario.esds.create(name="f", steps=[[1, "ring 020 7946 0018"]])
    run_jobs()

    assert "1 text is new since you last decided" in go().text
    assert "list has changed" in go("build_release", {"list": old_list}).text
    assert (states.release_of(project).state, Release.objects.get().content) == ("listed", None)
    everything = text_in(built(project, MAIL))
    assert ("7946" in everything, "kit@" in everything) == (True, False)


@pytest.mark.parametrize("stage", ["listed", "waiting", "running", "ready"])
def test_a_withdrawal_reaches_the_release_at_every_stage(go, project, author, stage):
    searched(project)
    if stage != "listed":
        decide(project)
    if stage == "running":
        build = states.build_package
        with patch.object(states, "build_package", lambda *given: withdraw_worker(author) or build(*given)):
            run_jobs()
        assert Job.objects.filter(name=states.RELEASE_JOB).latest("pk").note.startswith("Stopped, since")
    elif stage == "ready":
        run_jobs()
    withdraw_worker(author)
    run_jobs()

    stored = str(Release.objects.values().get())
    assert ("kit@" in stored, "juggle" in stored, Release.objects.get().content) == (False, False, None)
    page = go("download_release").text
    assert "has to be made again" in page
    assert ("so replace them" in page) == (stage == "ready")


def test_erasing_and_deleting_reach_a_release_that_was_made_after_the_withdrawal(go, project, author):
    withdraw_worker(author)
    assert searched(project) == []
    assert "juggle" not in text_in(built(project))

    erase_work(author)
    assert Release.objects.get().content is None

    go("search_release", {})
    run_jobs()
    built(project)
    delete_project(project, typed_name=project.name)
    assert not Release.objects.exists()


def test_an_id_is_found_in_a_text_even_after_it_was_erased(project, scenario):
    erase_worker(recognise_worker(project, "link", "teapot-77"))
    recognise_worker(project, "link", "kettle_12")
    scenario.esds.create(
        name="e", steps=[[1, "my id is teapot-77."], [2, "by Kettle_12"], [3, "go to elm road"]]
    )

    assert searched(project, sought="Elm Road") == ["by Kettle_12", "go to elm road", "my id is teapot-77."]


def test_data_imported_after_the_form_need_their_credit(go, project):
    assert "nothing to release" in go("release_details", DETAILS).text
    write_esd(create_collection(project, "Cars", {make_scenario(project, "car", {}): 3}), "W9", CAR)
    assert "Credit for imported data" not in go("release_details").text
    searched(project, sources="")
    decide(project)
    make_scenario(project)
    run_jobs(may_fail=True)

    assert "The build failed. The project now has imported data" in go().text
