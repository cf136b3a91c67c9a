"""Sending a document's splits to workers, and pausing and stopping that."""

from collections.abc import Callable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from scriptloom.crowd.models import Pool, Task
from scriptloom.crowd.pools import create_pool
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError
from scriptloom.review.models import Case
from scriptloom.simplification.documents import STEP, require_idle, start_job, still_wanted
from scriptloom.simplification.models import Document, Question, Split, WorkerReview
from scriptloom.simplification.review_plan import PROPOSED, SEEN_BY_WORKERS
from scriptloom.simplification.worker_review.checks import add_checks
from scriptloom.simplification.worker_review.question_text import question_about
from scriptloom.simplification.worker_review.votes import QUORUM, withdraw

SPLIT_REVIEW = "split review"
SEND = JobName("simplification.send")
DEFAULT_TERMS = {"assignment_size": 20}


def latest_review(document: Document) -> WorkerReview | None:
    return document.worker_reviews.select_related("pool").order_by("pk").last()


def running_review(document: Document) -> WorkerReview | None:
    review = latest_review(document)
    return review if review and review.pool.state != Pool.State.CLOSED else None


def sendable_splits(document: Document) -> QuerySet[Split]:
    """Those that wait for a review, and that no member has begun and no worker has had."""
    waiting = document.splits.filter(route__in=PROPOSED, case__state=Case.State.WAITING, case__task__taken=0)
    return waiting.exclude(questions__state__in=[*SEEN_BY_WORKERS, Question.State.UNASKED])


@transaction.atomic
def send_to_workers(document: Document, terms: Mapping[str, Any] | None = None) -> WorkerReview:
    """If workers are reviewing the document already, the splits are added to theirs, on its terms."""
    require_idle(document)
    if not sendable_splits(document).exists():
        raise RefusedError("No split is left to send: each is settled, or somebody has begun on it.")
    review = running_review(document)
    if review is None:
        title = f"Check rewritten sentences: {document.title}"[:200]
        pool = create_pool(document.project, SPLIT_REVIEW, title, **{**DEFAULT_TERMS, **(terms or {})})
        review = document.worker_reviews.create(pool=pool)
    start_job(SEND, document, f"Send “{document.title}” to workers")
    return review


def add_questions(document: Document, report: Callable[[float, str], None]) -> None:
    """Safe to stop anywhere and run again."""
    ids = list(sendable_splits(document).order_by("confidence", "pk").values_list("pk", flat=True))
    for start in range(0, len(ids), STEP):
        with transaction.atomic():
            if not still_wanted(document) or not (review := running_review(document)):
                return
            if not start:
                add_checks(review)
            splits = sendable_splits(document).filter(pk__in=ids[start : start + STEP])
            for split in splits.select_related("sentence__paragraph").order_by("confidence", "pk"):
                _ask(review, split)
        report(min((start + STEP) / len(ids), 1), "Making the questions")


def _ask(review: WorkerReview, split: Split) -> None:
    """One that can only be made together with another, or within a wording by hand, is left to members."""
    siblings = split.sentence.splits.select_related("case")
    is_reworded = any(each.settled_verdict and each.settled_verdict["text"] for each in siblings)
    if not is_reworded and (question := question_about(review, split)):
        question.task = Task.objects.create(pool=review.pool, slots=QUORUM)
        question.save()
        Task.objects.filter(case__split=split).update(open=False)
    else:
        task = Task.objects.create(pool=review.pool, slots=0, open=False)
        text = split.sentence.analysis.text
        review.questions.create(task=task, split=split, state=Question.State.UNASKED, sentence=text)


@transaction.atomic
def set_state(review: WorkerReview, state: Pool.State) -> None:
    """Closing is for good, and hands the open questions to members."""
    Pool.objects.filter(pk=review.pool_id).exclude(state=Pool.State.CLOSED).update(state=state)
    if state == Pool.State.CLOSED:
        withdraw(review.questions.all())
