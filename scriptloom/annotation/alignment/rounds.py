"""When a round closes by itself: every question is settled, or answers have stopped coming."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from scriptloom.annotation.alignment.tracks import close_round, has_open_question, may_reopen, resume_track
from scriptloom.annotation.alignment.votes import close_questions
from scriptloom.annotation.models import Answer, Question, Track
from scriptloom.crowd.models import Lease, Pool
from scriptloom.engine.scripts.answers.agreement import QUORUM
from scriptloom.platform.project_lock import project_transactions

# So few of a round's questions are not worth holding up the next round for.
STRAGGLER_SHARE = 0.1


def close_if_settled(track_id: int) -> None:
    """Call this after the answers have committed, so that of two last answers one sees both."""
    if not _has_open_question(track_id):
        track = Track.objects.select_related("scenario").get(pk=track_id)
        # The next round may have opened in between.
        if not _has_open_question(track_id):
            with project_transactions(track.scenario.project_id):
                close_round(track, Track.Closing.SETTLED)


def _has_open_question(track_id: int) -> bool:
    return Question.objects.filter(track=track_id, state=Question.State.OPEN).exists()


def close_due_rounds() -> None:
    # Release 0.1.0 on PostgreSQL could leave a question open on a track that had finished.
    for track in Track.objects.filter(has_open_question(), state=Track.State.FINISHED):
        with project_transactions(track.scenario.project_id), transaction.atomic():
            if may_reopen(track):
                resume_track(track)
            else:
                close_questions(track.questions.all())
    for track in Track.objects.filter(state=Track.State.ASKING).select_related("study__pool", "scenario"):
        if closing := _due(track):
            with project_transactions(track.scenario.project_id):
                close_round(track, closing)


def _due(track: Track) -> Track.Closing | None:
    waiting = track.questions.filter(state=Question.State.OPEN)
    if not waiting.exists():
        return Track.Closing.SETTLED
    if track.study.pool.state == Pool.State.PAUSED:
        return None
    answers = Answer.objects.filter(question__track=track, question__round=track.round, lease__is_check=False)
    last_answer = answers.aggregate(last=Max("created_at"))["last"]
    in_round = track.questions.filter(round=track.round)
    # Closing a round that nobody has come to would only choose the same questions again.
    # A question that waits for a second opinion has an answer from an earlier round.
    untouched = (
        not in_round.exclude(state=Question.State.OPEN).exists()
        if track.study.single_answers
        else not last_answer
    )
    if untouched and in_round.exists():
        return None
    idle = timezone.now() - max(last_answer or track.opened_at, track.opened_at)
    if idle < timedelta(seconds=min(track.study.straggler_seconds, track.study.idle_seconds)):
        return None
    if Lease.objects.filter(state=Lease.State.HELD, task__question__in=waiting).exists():
        return None
    if idle >= timedelta(seconds=track.study.idle_seconds):
        return Track.Closing.IDLE
    short = waiting.filter(task__filled__lt=QUORUM).count()
    return Track.Closing.STRAGGLERS if short <= STRAGGLER_SHARE * in_round.count() else None
