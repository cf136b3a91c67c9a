"""Starting, pausing and stopping a study."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from scriptloom.annotation.alignment.practice import INSTRUCTIONS, PRACTICE
from scriptloom.annotation.alignment.tracks import (
    add_track,
    has_open_question,
    reset_idle_time,
    start_track,
    stop_tracks,
)
from scriptloom.annotation.models import Question, Scenario, Study, Track
from scriptloom.crowd.kinds import WorkKind
from scriptloom.crowd.models import Pool, Worker
from scriptloom.crowd.pools import create_pool
from scriptloom.engine.scripts.settings import Settings
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

ALIGNMENT = "alignment"


def _not_about_own_esd(worker: Worker) -> Q:
    own = Q(source_esd__author=worker) | Q(target_esd__author=worker)
    return Q(~Exists(Question.with_staged.filter(own, task=OuterRef("pk"))))


def _is_preparing(pool: Pool) -> bool:
    if pool.state == Pool.State.CLOSED:
        return False
    between_rounds = Q(state__in=[Track.State.WAITING, Track.State.CLUSTERING])
    about_to_close = Q(~has_open_question(), state=Track.State.ASKING)
    return Track.objects.filter(between_rounds | about_to_close, study__pool=pool).exists()


ALIGNMENT_KIND = WorkKind(
    page="annotation:align",
    open_to=_not_about_own_esd,
    preparing=_is_preparing,
    correction_page="annotation:previous_page",
    noun="question",
    instructions=INSTRUCTIONS,
    practice=PRACTICE,
)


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
