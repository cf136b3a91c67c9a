"""Stability on the site and through the API. The examples are model-written."""

import json

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

import scriptloom
from scriptloom.annotation.redaction import Redaction
from scriptloom.annotation.scenario_edits import delete_scenario
from scriptloom.clustering.corrections import merge_events
from scriptloom.clustering.inputs import inputs_of
from scriptloom.clustering.job_requests import ADVANCE_JOB
from scriptloom.clustering.models import Resampling
from scriptloom.clustering.runs import current_run, recluster, restore_run
from scriptloom.clustering.stability import judged_script, request_stability, resample_run
from scriptloom.clustering.withdrawal import erase_from_runs
from scriptloom.crowd.workers import recognise_worker
from scriptloom.dashboard.exports import export
from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job
from tests.support.factories import TEA, make_scenario, owner_of
from tests.support.jobs import run_jobs
from tests.support.runs import key, make_resampling, make_run

ESDS = TEA | {name: TEA[copied] for name, copied in zip("efg", "abc", strict=True)}


@pytest.fixture
def tea(project):
    scenario = make_scenario(project, esds=ESDS)
    make_run(scenario, ESDS)
    return scenario


def page_of(scenario):
    return reverse("clustering:stability", args=[scenario.project_id, scenario.pk])


def withdraw_author(scenario, name):
    worker = recognise_worker(scenario.project, "link", name)
    worker.withdrawn_at = timezone.now()
    worker.save()
    scenario.esds.filter(name=name).update(author=worker)
    return worker


def pause(scenario):
    """Let the job meet a waiting round, which then goes away."""
    resampling = request_stability(scenario)
    Job.objects.update(state=Job.State.DONE)
    round_job = enqueue(ADVANCE_JOB, scenario.project_id, "A round", track_id=0)
    resample_run(resampling.run_id, lambda *_: None)
    resampling.refresh_from_db()
    assert (len(resampling.resamples), resampling.finished_at) == (1, None)
    assert resampling.job.pk > round_job.pk
    round_job.delete()


def test_the_page_follows_corrections_and_says_when_the_run_has_changed(owner_client, tea):
    url, first = page_of(tea), current_run(tea)
    assert "Waiting to be measured" in owner_client.post(url, follow=True).text
    owner_client.post(url)
    run_jobs()
    owner_client.post(url)
    assert Job.objects.count() == 1
    assert owner_client.get(url, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "Corrected by hand" not in owner_client.get(url).text

    merge_events(tea, owner_of(tea.project), key("a1"), key("a2"))
    page = owner_client.get(url).text
    assert "Corrected by hand" in page
    assert "has changed since" not in page

    make_run(tea, ESDS)
    assert "The script has changed since" in owner_client.get(url).text
    with pytest.raises(RefusedError, match="No current script"):
        export(tea.project, "stability.json")

    restore_run(first)
    assert "has changed since" not in owner_client.get(url).text
    assert (
        json.loads(export(tea.project, "stability.json").content)["scripts"][0]["stability"]["halves"] == 20
    )


def test_a_job_that_made_way_for_a_round_gives_what_the_command_gives(tea):
    recluster(tea)
    pause(tea)

    run_jobs()

    [expected] = scriptloom.induce(inputs_of(current_run(tea)).scenario, stability=True)
    assert judged_script(Resampling.objects.get()) == expected


def test_work_that_is_withdrawn_during_a_pause_is_in_no_sample(tea):
    pause(tea)
    gone = min(Resampling.objects.get().resamples[0]["events"])
    withdraw_author(tea, gone)

    run_jobs()

    used = {esd for one in Resampling.objects.get().resamples for esd in one["events"]}
    assert used == set(ESDS) - {gone}


def test_the_job_stops_when_its_scenario_is_deleted(tea):
    notes = []

    def report(_, note):
        if not notes:
            delete_scenario(tea)
        notes.append(note)

    resample_run(request_stability(tea).run_id, report)

    assert notes[1:] == ["Stopped, since its script has been deleted."]


def test_erasing_an_esd_deletes_the_samples_that_had_it(tea):
    make_resampling(current_run(tea))

    erase_from_runs(withdraw_author(tea, "a"), Redaction([], []))

    assert not Resampling.objects.exists()


def test_a_failure_is_shown_and_can_be_tried_again(owner_client, tea):
    for name in "ab":
        withdraw_author(tea, name)
    owner_client.post(page_of(tea))
    run_jobs(may_fail=True)

    assert "Measuring failed: It takes a script of at least 6" in owner_client.get(page_of(tea)).text
    assert "Waiting to be measured" in owner_client.post(page_of(tea), follow=True).text


def test_a_tiny_scenario_is_refused(owner_client, project):
    scenario = make_scenario(project)
    assert "has no script yet" in owner_client.post(page_of(scenario), follow=True).text
    make_run(scenario)

    assert "Too few ESDs to judge" in owner_client.post(page_of(scenario), follow=True).text
    assert not Job.objects.exists()


def test_the_api_starts_the_job_and_gives_the_figures(project, tea):
    api = Client(headers={"Authorization": f"Bearer {create_token(owner_of(project), 'tests')}"})
    url = f"/api/projects/{project.pk}/scenarios/{tea.pk}/stability"
    nothing = {"script": None, "run": None, "outdated": False, "progress": None, "error": ""}
    assert api.get(url).json() == nothing

    started = api.post(url)
    run_jobs()
    make_run(tea, ESDS)

    assert (started.status_code, started.json()) == (202, nothing | {"progress": 0})
    done = api.get(url).json()
    assert done | {"script": None} == nothing | {"run": 1, "outdated": True}
    assert done["script"]["stability"]["growth"][-1]["esds"] == 7
