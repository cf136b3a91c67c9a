"""Making pools, and saying truthfully whether a worker can be given anything from one."""

from enum import StrEnum
from typing import Any

from django.db.models import QuerySet

from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.leases import new_to, tasks_on_offer
from scriptloom.crowd.models import Assignment, Batch, Pool, Task, Worker
from scriptloom.crowd.models.workers import LINK
from scriptloom.platform.models import Project


class NoWork(StrEnum):
    """Why a worker can be given nothing."""

    NOT_ELIGIBLE = "not eligible"
    LIMIT_REACHED = "limit reached"
    FINISHED = "finished"
    PAUSED = "paused"
    PREPARING = "preparing"
    ALL_HELD = "all held"
    NOTHING_NEW = "nothing new"


def create_pool(project: Project, kind: str, title: str, **terms: Any) -> Pool:
    """A pool for workers, with its open link."""
    pool = Pool.objects.create(project=project, kind=kind, title=title, **terms)
    Batch.objects.create(pool=pool, provider=LINK)
    return pool


def link_batch(pool: Pool) -> Batch:
    return pool.batches.get(provider=LINK)


def offer_for(pool: Pool, worker: Worker) -> QuerySet[Task]:
    return tasks_on_offer(pool, worker).filter(KINDS[pool.kind].open_to(worker))


def why_no_entry(batch: Batch, worker: Worker) -> NoWork | None:
    """What keeps this worker from starting a new assignment, if anything."""
    pool = batch.pool
    allowed = not pool.allowed_hashes or worker.simulated or worker.id_hash in pool.allowed_hashes
    if worker.excluded or not allowed:
        return NoWork.NOT_ELIGIBLE
    if pool.state == Pool.State.CLOSED or batch.state == Batch.State.CLOSED:
        return NoWork.FINISHED
    if pool.state != Pool.State.OPEN or batch.state != Batch.State.OPEN:
        return NoWork.PAUSED
    # A visit that found no work does not count against the worker.
    visits = Assignment.objects.filter(pool=pool, worker=worker, done__gt=0)
    if pool.assignments_per_worker and visits.count() >= pool.assignments_per_worker:
        return NoWork.LIMIT_REACHED
    return why_no_task(pool, worker)


def has_run_out(pool: Pool) -> bool:
    """No task is open and none is being made. Tasks may open between those queries, hence the third."""
    open_tasks = pool.tasks.filter(open=True)
    return not (open_tasks.exists() or KINDS[pool.kind].preparing(pool) or open_tasks.exists())


def is_finished(pool: Pool) -> bool:
    """It was stopped, or came to its end by itself. More budget or a higher target undoes the latter."""
    return pool.state == Pool.State.CLOSED or has_run_out(pool)


def why_no_task(pool: Pool, worker: Worker) -> NoWork | None:
    kind = KINDS[pool.kind]
    if offer_for(pool, worker).exists():
        return None
    if kind.preparing(pool):
        return NoWork.PREPARING
    # New tasks may have opened after the first query, and before `preparing` found that none are being made.
    if offer_for(pool, worker).exists():
        return None
    open_tasks = pool.tasks.filter(open=True)
    if open_tasks.filter(new_to(worker), kind.open_to(worker)).exists():
        return NoWork.ALL_HELD
    return NoWork.NOTHING_NEW if open_tasks.exists() else NoWork.FINISHED
