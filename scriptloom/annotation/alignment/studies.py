"""Starting, pausing, extending and stopping a study."""

from collections.abc import Mapping
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from scriptloom.annotation.alignment.practice import INSTRUCTIONS, PRACTICE
from scriptloom.annotation.alignment.rounds import close_round, has_open_question, may_reopen, request_advance
from scriptloom.annotation.alignment.votes import close_questions
from scriptloom.annotation.models import Question, Scenario, Study, Track
from scriptloom.annotation.scenarios import esds_in_use
from scriptloom.crowd.kinds import WorkKind
from scriptloom.crowd.models import Pool, Worker
from scriptloom.crowd.pools import create_pool
from scriptloom.engine.scripts.settings import Settings
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

ALIGNMENT = "alignment"
FEWEST_ESDS = 2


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
        try:
            track = Track.objects.create(study=study, scenario=scenario, budget=budget)
        except IntegrityError:
            raise RefusedError(f"“{scenario.name}” is already in a study that has not finished.") from None
        if start:
            start_track(track)
    return study


@transaction.atomic
def start_track(track: Track) -> None:
    if esds_in_use(track.scenario).count() < FEWEST_ESDS:
        raise RefusedError(f"“{track.scenario.name}” needs at least {FEWEST_ESDS} ESDs to ask about.")
    if Track.objects.filter(pk=track.pk, state=Track.State.WAITING).update(state=Track.State.CLUSTERING):
        request_advance(track)


@transaction.atomic
def add_budget(track: Track, questions: int) -> None:
    """A track that has finished goes on with a new round."""
    if not may_reopen(track):
        raise RefusedError("This study was stopped, or another has taken over the scenario.")
    row = Track.objects.filter(pk=track.pk)
    row.update(budget=F("budget") + questions)
    if row.filter(state=Track.State.FINISHED).update(state=Track.State.CLUSTERING, ending=""):
        request_advance(track)


def pause_study(study: Study) -> None:
    Pool.objects.filter(pk=study.pool_id, state=Pool.State.OPEN).update(state=Pool.State.PAUSED)


@transaction.atomic
def resume_study(study: Study) -> None:
    if Pool.objects.filter(pk=study.pool_id, state=Pool.State.PAUSED).update(state=Pool.State.OPEN):
        # The pause does not count as idle time.
        study.tracks.update(opened_at=timezone.now())


@transaction.atomic
def stop_study(study: Study) -> None:
    """For good. Each scenario is reclustered once more, and workers who have started are paid in full."""
    Pool.objects.filter(pk=study.pool_id).update(state=Pool.State.CLOSED)
    study.tracks.filter(state=Track.State.WAITING).update(
        state=Track.State.FINISHED, ending=Track.Ending.STOPPED
    )
    for track in study.tracks.select_for_update(no_key=True).order_by("pk"):
        close_round(track, Track.Closing.RESEARCHER)
        close_questions(track.questions.all())
