"""Jobs that release 0.1.0 left waiting still run, under the names and arguments that it stored."""

import inspect

import pytest

from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.models import Track
from scriptloom.platform.background.registry import JOBS
from scriptloom.platform.models import Job
from tests.support.jobs import run_jobs

RELEASED_JOBS = {
    "annotation.cluster_imported": ["scenario_ids"],
    "annotation.import": [],
    "annotation.screen_esds": ["scenario_id"],
    "annotation.stop_worker": ["worker_id", "study_id"],
    "clustering.advance": ["track_id"],
    "clustering.recluster": ["scenario_id"],
    "clustering.rehearse": ["study_id"],
    "clustering.rescore": ["scenario_id"],
    "coverage.match": ["sample_id"],
    "simplification.analyse": ["document_id"],
    "simplification.delete": ["document_id"],
    "simplification.plan": ["document_id"],
    "simplification.refit": [],
}


@pytest.mark.parametrize("name", RELEASED_JOBS)
def test_released_job_takes_its_stored_arguments(name):
    arguments = dict.fromkeys(RELEASED_JOBS[name], 1)

    assert inspect.signature(JOBS[name].function).bind(Job(), **arguments)


def test_track_that_was_between_rounds_at_the_upgrade_gets_its_round(project, scenario):
    track = create_study(project, "Tea study", {scenario: 3}, start=False).tracks.get()
    Track.objects.update(state="clustering")
    stored = {"name": "clustering.advance", "arguments": {"track_id": track.pk}}
    Job.objects.create(project=project, key="stored", title="Cluster", **stored)

    run_jobs()

    track.refresh_from_db()
    assert (track.state, track.round, track.questions.filter(state="open").count()) == ("asking", 1, 3)
