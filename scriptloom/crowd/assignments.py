"""A worker's visit, from entry to the completion code."""

from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from scriptloom.crowd.leases import free_leases
from scriptloom.crowd.models import Assignment, Batch, Pool, Worker
from scriptloom.crowd.pools import NoWork, why_no_entry
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project
from scriptloom.platform.plain_sql import columns, execute, fetch_models
from scriptloom.platform.project_lock import project_transactions

# After its deadline a token still shows the completion code, for this long.
TOKEN_GRACE = timedelta(days=14)

_WITH_TOKEN = f"""
    SELECT {columns(assignment=Assignment, pool=Pool, project=Project, batch=Batch, worker=Worker)}
    FROM crowd_assignment assignment
    JOIN crowd_pool pool ON pool.id = assignment.pool_id
    JOIN platform_project project ON project.id = pool.project_id
    JOIN crowd_batch batch ON batch.id = assignment.batch_id
    JOIN crowd_worker worker ON worker.id = assignment.worker_id
    WHERE assignment.token = %s
"""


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


def find_assignment(token: str, *, however_old: bool = False) -> Assignment | None:
    rows = fetch_models(_WITH_TOKEN, [token], Assignment, Pool, Project, Batch, Worker)
    if not rows:
        return None
    assignment: Assignment
    [(assignment, pool, project, batch, worker)] = rows
    assignment.pool, assignment.batch, assignment.worker, pool.project = pool, batch, worker, project
    return assignment if however_old or is_recent(assignment) else None


def is_recent(assignment: Assignment) -> bool:
    """Whether its token still opens all its pages."""
    return assignment.deadline + TOKEN_GRACE > timezone.now()


def lock_worker(worker_id: int) -> None:
    """The worker's row is the lock for all their visits, and for their exclusion."""
    if connection.features.has_select_for_update:
        execute("SELECT id FROM crowd_worker WHERE id = %s FOR NO KEY UPDATE", [worker_id])


def lock_assignment(assignment: Assignment) -> None:
    """Keep the worker's other requests out until this transaction ends, and see what they have changed."""
    lock_worker(assignment.worker_id)
    row = Assignment.objects.values_list("state", "done", "checks", "worker__exclusion").get(pk=assignment.pk)
    assignment.state, assignment.done, assignment.checks, assignment.worker.exclusion = row


def count_replies(assignment: Assignment, replies: int, *, checks: int = 0) -> None:
    """Add to the progress of a locked assignment."""
    assignment.done += replies
    assignment.checks += checks
    assignment.active_at = timezone.now()
    active_at = connection.ops.adapt_datetimefield_value(assignment.active_at)
    execute(
        "UPDATE crowd_assignment SET done = %s, checks = %s, active_at = %s WHERE id = %s",
        [assignment.done, assignment.checks, active_at, assignment.pk],
    )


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
