"""A track's whole life. No other module changes its state.

    From        To          By                When
                waiting     add_track         Its study is made
    waiting     clustering  start_track       Its scenario has its ESDs, or a researcher will not wait
    waiting     finished    finish_unstarted  Its study was stopped, or its collection with too few ESDs
    clustering  asking      open_round        The script is made, and there are questions to ask
    clustering  finished    open_round        The script is made, and there are none
    asking      clustering  close_round       The round is due (`rounds.py`), or a researcher closes it
    finished    clustering  add_budget        A researcher wants more questions, or the rest of the budget
    finished    asking      resume_track      A correction or a worker's exclusion has reopened questions

Each way into `clustering` sends `next_round_needed`. The clustering app then queues a job, which makes the
script, chooses questions and calls `open_round`. Each change checks the state that it starts from, so a
repeated request or job changes nothing.
"""

from collections.abc import Sequence

from django.db import IntegrityError, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from scriptloom.annotation.alignment.questions import budget_spent, open_questions
from scriptloom.annotation.alignment.votes import close_questions
from scriptloom.annotation.models import Question, Scenario, Study, Track
from scriptloom.annotation.scenarios import esds_in_use
from scriptloom.annotation.signals import next_round_needed
from scriptloom.crowd.models import Pool
from scriptloom.engine.scripts.values import ChosenQuestion
from scriptloom.platform.errors import RefusedError

FEWEST_ESDS = 2


def add_track(study: Study, scenario: Scenario, budget: int) -> Track:
    try:
        return Track.objects.create(study=study, scenario=scenario, budget=budget)
    except IntegrityError:
        raise RefusedError(f"“{scenario.name}” is already in a study that has not finished.") from None


@transaction.atomic
def start_track(track: Track) -> None:
    if esds_in_use(track.scenario).count() < FEWEST_ESDS:
        raise RefusedError(f"“{track.scenario.name}” needs at least {FEWEST_ESDS} ESDs to ask about.")
    if Track.objects.filter(pk=track.pk, state=Track.State.WAITING).update(state=Track.State.CLUSTERING):
        next_round_needed.send(Track, track=track)


def finish_unstarted(tracks: QuerySet[Track], ending: Track.Ending) -> None:
    tracks.filter(state=Track.State.WAITING).update(state=Track.State.FINISHED, ending=ending)


def lock_for_next_round(track: Track) -> Track | None:
    """The track as it now is, or `None` if another job has already moved it on from the caller's round."""
    as_seen = Track.objects.filter(pk=track.pk, state=Track.State.CLUSTERING, round=track.round)
    return as_seen.select_for_update(no_key=True).first()


def open_round(track: Track, chosen: Sequence[ChosenQuestion], ending: Track.Ending) -> int:
    """Put the questions on offer, and say how many that was. With none open, finish with this `ending`.

    Call it after `lock_for_next_round`, in the same transaction.
    """
    track.round += 1
    size = open_questions(track, chosen)
    if not size:
        track.round -= 1
    # Questions that reopened during the clustering also keep the track going.
    asking = track.questions.filter(state=Question.State.OPEN).exists()
    track.state, track.ending = (Track.State.ASKING, "") if asking else (Track.State.FINISHED, ending)
    track.opened_at, track.closing = timezone.now(), ""
    track.save(update_fields=["round", "state", "ending", "opened_at", "closing"])
    return size


@transaction.atomic
def close_round(track: Track, closing: Track.Closing) -> None:
    """Do nothing if the round that the caller saw has closed already."""
    as_seen = Track.objects.filter(pk=track.pk, state=Track.State.ASKING, round=track.round)
    if not as_seen.update(state=Track.State.CLUSTERING, closing=closing):
        return
    # A settled round had no open question. One that a correction has reopened since stays on offer.
    if closing != Track.Closing.SETTLED:
        close_questions(track.questions.all())
    next_round_needed.send(Track, track=track)


@transaction.atomic
def add_budget(track: Track, amount: int) -> None:
    """A track that has finished goes on with a new round. `amount` is in the study's unit."""
    if not may_reopen(track):
        raise RefusedError("This study was stopped, or another has taken over the scenario.")
    row = Track.objects.filter(pk=track.pk)
    # A readmitted worker's single answers can take a track past its budget. They were paid for long ago.
    row.update(budget=Greatest(F("budget"), budget_spent(track)) + amount)
    if row.filter(state=Track.State.FINISHED).update(state=Track.State.CLUSTERING, ending=""):
        next_round_needed.send(Track, track=track)


def resume_track(track: Track) -> None:
    """Questions have reopened, so a finished track asks again."""
    finished = Track.objects.filter(pk=track.pk, state=Track.State.FINISHED)
    # The gain was expected of a further round, not of these questions.
    finished.update(expected_gain=None, expected_answers=None)
    finished.update(state=Track.State.ASKING, opened_at=timezone.now(), closing="", ending="")


@transaction.atomic
def stop_tracks(study: Study) -> None:
    """Those that have started finish after one more clustering, whose job sees that the pool is closed."""
    finish_unstarted(study.tracks.all(), Track.Ending.STOPPED)
    for track in study.tracks.select_for_update(no_key=True).order_by("pk"):
        close_round(track, Track.Closing.RESEARCHER)
        close_questions(track.questions.all())


def reset_idle_time(study: Study) -> None:
    """After a pause, which would otherwise count as idle time and close the rounds at once."""
    study.tracks.update(opened_at=timezone.now())


def may_reopen(track: Track | None) -> bool:
    """Whether the track's questions can go on offer again: not once stopped, or followed by another study."""
    if track is None or track.study.pool.state == Pool.State.CLOSED:
        return False
    others = Track.objects.filter(scenario=track.scenario_id).exclude(pk=track.pk)
    return not others.exclude(state=Track.State.FINISHED).exists()


def has_open_question() -> Exists:
    """A filter for tracks."""
    return Exists(Question.objects.filter(track=OuterRef("pk"), state=Question.State.OPEN))
