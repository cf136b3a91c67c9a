"""Starting, pausing and stopping a study."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from scriptloom.annotation.alignment.tracks import (
    add_track,
    reset_idle_time,
    start_track,
    stop_tracks,
)
from scriptloom.annotation.models import Answer, Question, Scenario, Study
from scriptloom.crowd.models import Pool
from scriptloom.crowd.pools import create_pool
from scriptloom.engine.scripts.settings import Settings
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

ALIGNMENT = "alignment"


@transaction.atomic
def create_study(
    project: Project,
    title: str,
    budgets: Mapping[Scenario, int],
    *,
    start: bool = True,
    terms: Mapping[str, Any] | None = None,
    **fields: Any,
) -> Study:
    """`terms` are the pool's fields, `fields` the study's. Without `start`, tracks wait for their ESDs."""
    if not budgets:
        raise RefusedError("Choose at least one scenario.")
    Settings(**fields.get("options", {}))
    study = Study.objects.create(pool=create_pool(project, ALIGNMENT, title, **(terms or {})), **fields)
    for scenario, budget in budgets.items():
        track = add_track(study, scenario, budget)
        if start:
            start_track(track)
    return study


def single_answers_left_unused(study: Study) -> int:
    """Of its scenarios, if it goes by three of four. Their questions are not accepted, nor asked again."""
    if study.single_answers:
        return 0
    lone = Question.objects.filter(scenario__tracks__study=study, state=Question.State.ANSWERED, verdict="")
    return Answer.objects.filter(question__in=lone, state=Answer.State.COUNTED).count()


def pause_study(study: Study) -> None:
    Pool.objects.filter(pk=study.pool_id, state=Pool.State.OPEN).update(state=Pool.State.PAUSED)


@transaction.atomic
def resume_study(study: Study) -> None:
    if Pool.objects.filter(pk=study.pool_id, state=Pool.State.PAUSED).update(state=Pool.State.OPEN):
        reset_idle_time(study)


@transaction.atomic
def stop_study(study: Study) -> None:
    """For good. Each scenario is reclustered once more, and workers who have started are paid in full."""
    Pool.objects.filter(pk=study.pool_id).update(state=Pool.State.CLOSED)
    stop_tracks(study)
