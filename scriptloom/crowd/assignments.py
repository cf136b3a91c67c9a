"""A worker's visit, from entry to the completion code."""

from datetime import timedelta

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from scriptloom.crowd.leases import free_leases
from scriptloom.crowd.models import Assignment, Batch, Worker
from scriptloom.crowd.pools import NoWork, why_no_entry
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.prepared import Prepared, save_fields
from scriptloom.platform.project_lock import project_transactions

# After its deadline a token still shows the completion code, for this long.
TOKEN_GRACE = timedelta(days=14)


class NoWorkError(RefusedError):
    def __init__(self, reason: NoWork, worker: Worker) -> None:
        super().__init__(f"There is no work for this worker: {reason}.")
        self.reason, self.worker = reason, worker


@transaction.atomic
def start_assignment(batch: Batch, worker: Worker) -> Assignment:
    """The worker's visit under way, or else a new one."""
    # Two tabs that enter at once must get the same visit.
    worker = Worker.objects.select_for_update(no_key=True).get(pk=worker.pk)
    current = worker.assignments.filter(pool=batch.pool, state=Assignment.State.WORKING).first()
    if current and current.deadline > timezone.now():
        return current
    if reason := why_no_entry(batch, worker):
        raise NoWorkError(reason, worker)
    if current:
        expire_assignment(current)
    return Assignment.objects.create(
        pool=batch.pool,
        batch=batch,
        worker=worker,
        size=batch.pool.assignment_size,
        deadline=timezone.now() + timedelta(seconds=batch.pool.assignment_seconds),
    )


@Prepared
def _with_token(token: str) -> QuerySet[Assignment]:
    return Assignment.objects.select_related("pool__project", "batch", "worker").filter(token=token)


def find_assignment(token: str) -> Assignment | None:
    valid = (found for found in _with_token(token) if found.deadline + TOKEN_GRACE > timezone.now())
    return next(valid, None)


@Prepared
def _lock_worker(worker_id: int) -> QuerySet[Worker, tuple[int]]:
    return Worker.objects.filter(pk=worker_id).select_for_update(no_key=True).values_list("pk")


@Prepared
def _progress(assignment_id: int) -> QuerySet[Assignment, tuple[str, int, int, str]]:
    row = Assignment.objects.filter(pk=assignment_id)
    return row.values_list("state", "done", "checks", "worker__exclusion")


def lock_assignment(assignment: Assignment) -> None:
    """Keep the worker's other requests out until this transaction ends, and see what they have changed."""
    if connection.features.has_select_for_update:
        # The worker's row is the lock for all their visits, and for their exclusion.
        _lock_worker(assignment.worker_id)
    [progress] = _progress(assignment.pk)
    assignment.state, assignment.done, assignment.checks, assignment.worker.exclusion = progress


def count_replies(assignment: Assignment, replies: int, *, checks: int = 0) -> None:
    """Add to the progress of a locked assignment."""
    assignment.done += replies
    assignment.checks += checks
    assignment.active_at = timezone.now()
    save_fields(assignment, "done", "checks", "active_at")


@transaction.atomic
def finish_assignment(assignment: Assignment, *, comment: str = "") -> None:
    """End the visit, which earns the completion code."""
    lock_assignment(assignment)
    if assignment.state == Assignment.State.EXPIRED and not assignment.done:
        raise RefusedError("The time for this visit ran out before any work was done.")
    if assignment.state != Assignment.State.FINISHED:
        _end(assignment, Assignment.State.FINISHED)
    if comment:
        assignment.comment = comment
        assignment.save(update_fields=["comment"])


@transaction.atomic
def expire_assignment(assignment: Assignment) -> None:
    """End a visit that its worker has left. What they saved stays."""
    lock_assignment(assignment)
    if assignment.state == Assignment.State.WORKING:
        _end(assignment, Assignment.State.EXPIRED)


def expire_assignments() -> None:
    overdue = Assignment.objects.filter(state=Assignment.State.WORKING, deadline__lte=timezone.now())
    for assignment in overdue.select_related("worker"):
        with project_transactions(assignment.worker.project_id):
            expire_assignment(assignment)


def _end(assignment: Assignment, state: Assignment.State) -> None:
    free_leases(assignment.leases.all())
    assignment.state, assignment.finished_at = state, timezone.now()
    assignment.save(update_fields=["state", "finished_at"])
