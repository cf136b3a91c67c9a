"""Judging rewrites as a kind of paid work."""

from django.db.models import Exists, OuterRef, Q

from scriptloom.crowd.kinds import SamplePage, WorkKind
from scriptloom.crowd.models import Pool, Worker
from scriptloom.platform.models import Job
from scriptloom.simplification.models import Document, Question, Reply
from scriptloom.simplification.worker_review.practice import INSTRUCTIONS, PRACTICE
from scriptloom.simplification.worker_review.questions import SEND, SPLIT_REVIEW
from scriptloom.simplification.worker_review.replies import latest_replies
from scriptloom.simplification.worker_review.votes import restore_replies, set_replies_aside


def _not_judged_by(worker: Worker) -> Q:
    """A split that was taken back and sent again has a new task."""
    judged = worker.split_replies.filter(
        lease__is_check=False, question__split__questions__task=OuterRef("pk")
    )
    return Q(~Exists(judged))


def _is_preparing(pool: Pool) -> bool:
    sending = Document.objects.filter(job__name=SEND, job__state__in=[Job.State.WAITING, Job.State.RUNNING])
    return pool.state != Pool.State.CLOSED and sending.filter(worker_reviews__pool=pool).exists()


def _erase_replies(worker: Worker) -> None:
    worker.split_replies.all().delete()


def _sample_pages(pool: Pool) -> list[SamplePage]:
    questions = Question.objects.filter(task__pool=pool, task__grades=False).order_by("pk")[:2]
    return [
        SamplePage("work/judge.html", {"question": each, "choices": Reply.Choice.choices})
        for each in questions
    ]


SPLIT_REVIEW_KIND = WorkKind(
    name=SPLIT_REVIEW,
    label="reviews of splits",
    noun="sentence",
    description="Say whether rewritten sentences keep their meaning and read well. It needs fluent English.",
    instructions=INSTRUCTIONS,
    practice=PRACTICE,
    assumed_seconds=25,
    page="simplification:judge",
    open_to=_not_judged_by,
    preparing=_is_preparing,
    on_exclusion=set_replies_aside,
    on_readmission=restore_replies,
    on_erasure=_erase_replies,
    sample_pages=_sample_pages,
    latest_replies=latest_replies,
)
