"""Simulated workers, who reply through the same services as people."""

import random
from collections.abc import Callable

from django.db import transaction

from scriptloom.crowd.assignments import NoWorkError, finish_assignment, start_assignment
from scriptloom.crowd.models import Assignment, Batch, Pool
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.crowd.workers import recognise_worker
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.documents import require_idle, start_job
from scriptloom.simplification.models import Document, Question, Reply
from scriptloom.simplification.worker_review.questions import running_review
from scriptloom.simplification.worker_review.replies import current_lease, record_reply

REHEARSE = JobName("simplification.rehearse")
_ERROR_RATE = 0.15
_CHECK_ERROR_RATE = 0.05
# The share of sure splits that they like. It is low, so that a rehearsal shows splits going to members too.
_LIKED = 0.75
# Every so many workers, one approves of everything, for the checks to stop.
_CLICKER_EVERY = 5


@transaction.atomic
def start_rehearsal(document: Document) -> None:
    if not document.project.rehearsal:
        raise RefusedError("Simulated workers answer only in a project that is marked as a rehearsal.")
    require_idle(document)
    review = running_review(document)
    if review is None or review.pool.state != Pool.State.OPEN:
        raise RefusedError("This document is not open to workers.")
    start_job(REHEARSE, document, f"Simulated workers review “{document.title}”")


def rehearse(document: Document, report: Callable[[float, str], None]) -> None:
    """One worker after another, until nothing is on offer."""
    if not (review := running_review(document)):
        return
    batch, _ = Batch.objects.get_or_create(pool=review.pool, provider=SIMULATED)
    for interrupted in batch.assignments.filter(state=Assignment.State.WORKING):
        finish_assignment(interrupted)
    waiting = review.questions.filter(state=Question.State.OPEN)
    total = waiting.count()
    while True:
        number = batch.assignments.count() + 1
        batch.pool.refresh_from_db()
        try:
            with transaction.atomic():
                worker = recognise_worker(document.project, SIMULATED, f"{batch.pk}-{number}")
                visit = start_assignment(batch, worker)
        except NoWorkError:
            return
        chance = random.Random(f"{document.digest}:{number}")
        while lease := current_lease(visit):
            is_clicker = number % _CLICKER_EVERY == 2
            choice = Reply.Choice.GOOD if is_clicker else _choose(lease.task.split_question, chance)
            record_reply(visit, lease.pk, choice)
        finish_assignment(visit)
        report(max(1 - waiting.count() / max(total, 1), 0), f"{number} simulated visits")


def _choose(question: Question, chance: random.Random) -> Reply.Choice:
    """They cannot read, so chance and the model's confidence decide which splits they take to be right."""
    if question.task.grades:
        is_good, error_rate = question.state == Question.State.GOOD_CHECK, _CHECK_ERROR_RATE
    else:
        confidence = question.split.confidence if question.split else 0
        is_good, error_rate = random.Random(question.rewrite).random() < _LIKED * confidence, _ERROR_RATE
    if is_good != (chance.random() < error_rate):
        return Reply.Choice.GOOD
    return chance.choice([Reply.Choice.MEANING, Reply.Choice.WORDING])
