"""What is going on in a scenario right now: its clustering job and its round."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from scriptloom.annotation.alignment.questions import budget_spent
from scriptloom.annotation.models import Question, Scenario, Track
from scriptloom.clustering.job_requests import ADVANCE_JOB, RECLUSTER_JOB
from scriptloom.platform.models import Job


@dataclass(frozen=True, slots=True)
class RoundProgress:
    """`closed` of the round's `size` questions need no more answers; `spent` counts earlier rounds too."""

    track: Track
    size: int
    closed: int
    answers: int
    answers_wanted: int
    spent: int


def clustering_jobs(scenario: Scenario) -> QuerySet[Job]:
    tracks = list(scenario.tracks.values_list("pk", flat=True))
    own = Q(name=RECLUSTER_JOB, arguments__scenario_id=scenario.pk)
    own |= Q(name=ADVANCE_JOB, arguments__track_id__in=tracks)
    return Job.objects.filter(own, project=scenario.project_id)


def job_to_show(scenario: Scenario) -> Job | None:
    """The job that is running, or else waiting, or else the last one if it failed."""
    latest = list(clustering_jobs(scenario).order_by("-pk")[:5])
    for state in (Job.State.RUNNING, Job.State.WAITING):
        if job := next((job for job in latest if job.state == state), None):
            return job
    # A failed round job is shown even if a plain run has succeeded since, because the track still waits.
    last_of_round = next((job for job in latest if job.name == ADVANCE_JOB), None)
    return next((job for job in (*latest[:1], last_of_round) if job and job.state == Job.State.FAILED), None)


def round_progress(scenario: Scenario) -> RoundProgress | None:
    """Of the scenario's latest study."""
    track = scenario.tracks.select_related("study__pool").order_by("pk").last()
    if track is None:
        return None
    questions = track.questions.filter(round=track.round, round__gt=0).exclude(state=Question.State.CHECK)
    rows = questions.values_list("state", "task__filled", "task__slots").annotate(count=Count("pk"))
    return RoundProgress(
        track=track,
        size=sum(count for *_, count in rows),
        closed=sum(count for state, *_, count in rows if state != Question.State.OPEN),
        answers=sum((filled or 0) * count for _, filled, _, count in rows),
        answers_wanted=sum((slots or 0) * count for *_, slots, count in rows),
        spent=budget_spent(track),
    )
