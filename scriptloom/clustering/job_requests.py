"""Queueing this app's jobs. `apps.py` also connects these functions to the annotation app's signals."""

from scriptloom.annotation.models import Scenario, Track
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName

ADVANCE_JOB = JobName("clustering.advance")
RECLUSTER_JOB = JobName("clustering.recluster")
RESCORE_JOB = JobName("clustering.rescore")


def request_advance(track: Track, **_: object) -> None:
    """Have the track reclustered and its next round opened."""
    scenario = track.scenario
    title = f"Cluster “{scenario.name}” and choose questions"
    enqueue(ADVANCE_JOB, scenario.project_id, title, track_id=track.pk)


def request_run(scenario: Scenario, **_: object) -> None:
    """Have the scenario reclustered, outside any round."""
    enqueue(RECLUSTER_JOB, scenario.project_id, f"Cluster “{scenario.name}”", scenario_id=scenario.pk)


def request_rescore(scenario: Scenario, **_: object) -> None:
    """Have the scenario's runs scored against its new gold events."""
    title = f"Score the runs of “{scenario.name}”"
    enqueue(RESCORE_JOB, scenario.project_id, title, scenario_id=scenario.pk)
