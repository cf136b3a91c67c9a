"""Handing a worker a question, and storing the reply."""

from contextlib import suppress

from django.db import OperationalError, transaction
from django.utils import timezone

from scriptloom.crowd.assignments import count_replies, lock_assignment
from scriptloom.crowd.kinds import ListedReply
from scriptloom.crowd.leases import fill, hold, lease_page_patiently, lock_leases, void
from scriptloom.crowd.models import Assignment, Lease, Worker
from scriptloom.crowd.pools import offer_for
from scriptloom.crowd.workers import exclude_worker
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.project_lock import project_transactions
from scriptloom.simplification.models import Question, Reply
from scriptloom.simplification.worker_review.checks import due_check, fails_checks, grades_of
from scriptloom.simplification.worker_review.votes import settle

STOP_WORKER = JobName("simplification.stop_worker")
_LATEST_LISTED = 25


@transaction.atomic
def current_lease(assignment: Assignment) -> Lease | None:
    """The one that the worker holds, or else a new one."""
    lock_assignment(assignment)
    held = assignment.leases.filter(state=Lease.State.HELD).select_related("task__split_question")
    if assignment.room and not held.exists():
        offer = offer_for(assignment.pool, assignment.worker)
        if offer.exists() and (check := due_check(assignment)):
            hold([check], assignment.pool, assignment, is_check=True)
        else:
            lease_page_patiently(offer, assignment.pool, assignment)
    return held.first()


def record_reply(assignment: Assignment, lease_id: int, choice: str) -> None:
    """The first reply to a question stands, so sending another changes nothing."""
    if choice not in Reply.Choice.values:
        raise RefusedError("Choose one of the answers on the page.")
    worker = assignment.worker
    with transaction.atomic():
        lock_assignment(assignment)
        lease = lock_leases(assignment.leases.filter(pk=lease_id)).first()
        if lease is None or lease.has_reply:
            return
        question = Question.objects.get(task=lease.task)
        if worker.excluded:
            void(lease)
        else:
            fill(lease)
        seconds = (timezone.now() - lease.taken_at).total_seconds()
        question.replies.create(worker=worker, lease=lease, choice=choice, seconds=seconds)
        count_replies(assignment, 1, checks=int(lease.is_check))
        if not lease.is_check:
            settle(question, lease.task)
        if failed := lease.is_check and fails_checks(worker):
            title = f"Stop {worker}, who failed the checks"
            enqueue(STOP_WORKER, worker.project_id, title, worker_id=worker.pk)
    if failed:
        # A transaction of its own, as it needs the project's lock alone. If this fails, the job does it.
        with suppress(OperationalError), project_transactions(worker.project_id):
            stop_if_failing(worker)


def stop_if_failing(worker: Worker) -> None:
    if fails_checks(worker):
        exclude_worker(worker, Worker.Exclusion.CHECKS)


def latest_replies(worker: Worker) -> list[ListedReply]:
    replies = list(worker.split_replies.select_related("question", "lease").order_by("-pk")[:_LATEST_LISTED])
    grades = grades_of(worker) if replies else {}
    return [
        ListedReply(
            reply.question.rewrite, reply.get_choice_display(), *_outcome(reply, grades.get(reply.pk))
        )
        for reply in replies
    ]


def _outcome(reply: Reply, grade: bool | None) -> tuple[str, str]:
    if grade is not None:
        return ("Passed a check", "good") if grade else ("Failed a check", "bad")
    if reply.lease.state != Lease.State.FILLED:
        return "No vote", ""
    if reply.question.state not in (Question.State.ACCEPTED, Question.State.REFUSED):
        return "Not settled", ""
    agreed = (reply.choice == Reply.Choice.GOOD) == (reply.question.state == Question.State.ACCEPTED)
    return ("Agreed", "good") if agreed else ("Outvoted", "warn")
