"""Handing out slots and taking them back.

Call these inside a transaction. Workers share their project's lock, so among them an order rules out
deadlocks: an assignment before its leases, and leases only through `lock_leases`. SQLite ignores the locks.
"""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from scriptloom.crowd.models import Assignment, Lease, Pool, Task, Worker
from scriptloom.crowd.models.tasks import HAS_FREE_SLOT
from scriptloom.platform.plain_sql import execute
from scriptloom.platform.project_lock import project_transactions

MOST_ON_A_PAGE = 6
_EXPIRED_AT_ONCE = 200
_PAUSE_SECONDS = 0.02
_MOST_PAUSES = 100


def new_to(person: Worker | User) -> Q:
    """A filter for the tasks that this person neither holds nor has replied to."""
    theirs = {"worker": person} if isinstance(person, Worker) else {"member": person}
    had = [Lease.State.HELD, Lease.State.FILLED, Lease.State.VOID]
    return Q(~Exists(Lease.objects.filter(task=OuterRef("pk"), state__in=had, **theirs)))


def tasks_on_offer(pool: Pool, person: Worker | User) -> QuerySet[Task]:
    """Those that already have replies come first, so that they settle early."""
    return Task.objects.filter(HAS_FREE_SLOT, new_to(person), pool=pool).order_by("-filled", "pk")


def lease_page(offer: QuerySet[Task], pool: Pool, holder: Assignment | User, *, most: int = 1) -> list[Lease]:
    """Lease the first task on offer, and others of its group."""
    tasks = list(_unlocked(offer)[:1])
    if tasks and tasks[0].group and most > 1:
        others = _unlocked(offer).filter(group=tasks[0].group).exclude(pk=tasks[0].pk).order_by()
        tasks += others[: min(most, MOST_ON_A_PAGE) - 1]
    for task in tasks:
        task.taken += 1
        task.save(update_fields=["taken"])
    return hold(tasks, pool, holder)


def _unlocked(offer: QuerySet[Task]) -> QuerySet[Task]:
    """Lock the tasks as they are read, and pass over those that another transaction has locked."""
    return offer.select_for_update(of=["self"], no_key=True, skip_locked=True)


def lease_page_patiently(
    offer: QuerySet[Task], pool: Pool, holder: Assignment | User, *, most: int = 1
) -> list[Lease]:
    """As `lease_page`, but try again for a while if all the tasks on offer are locked.

    Waiting on a lock could deadlock: PostgreSQL keeps a row locked that turned out not to match the offer.
    """
    for _ in range(_MOST_PAUSES):
        leases = lease_page(offer, pool, holder, most=most)
        if leases or not (connection.features.has_select_for_update and offer.exists()):
            return leases
        time.sleep(_PAUSE_SECONDS)
    return []


def hold(
    tasks: Sequence[Task], pool: Pool, holder: Assignment | User, *, is_check: bool = False
) -> list[Lease]:
    """Store a lease on each task. The caller has counted its slot as taken, unless it is a check."""
    now = timezone.now()
    expires_at = now + timedelta(seconds=pool.lease_seconds)
    if isinstance(holder, Assignment):
        person, fields = "worker", {"assignment_id": holder.pk, "worker_id": holder.worker_id}
        expires_at = min(expires_at, holder.deadline)
    else:
        person, fields = "member", {"member_id": holder.pk}
    leases = [
        Lease(task=task, is_check=is_check, taken_at=now, expires_at=expires_at, **fields) for task in tasks
    ]
    # Someone whose lease was freed gets the same row again.
    return Lease.objects.bulk_create(
        leases,
        update_conflicts=True,
        unique_fields=["task", person],
        update_fields=["assignment", "state", "is_check", "taken_at", "expires_at"],
    )


def lock_leases(leases: QuerySet[Lease]) -> QuerySet[Lease]:
    """These leases with their tasks, locked in the one order that everybody uses."""
    joined = leases.select_related("task").order_by("task_id")
    return joined.select_for_update(of=["self", "task"], no_key=True)


def fill(lease: Lease) -> bool:
    """Record that a locked lease has a reply, and say whether that fills a slot.

    A lease that lost its slot gets one again if one is free. The caller saves the task with `save_slots`,
    after it has decided whether the task needs more replies.
    """
    task = lease.task
    holds_slot = lease.state == Lease.State.HELD and not lease.is_check
    fills = not lease.is_check and task.open and (holds_slot or task.taken < task.slots)
    task.taken += fills - holds_slot
    task.filled += fills
    _set_state(lease, Lease.State.FILLED if fills else Lease.State.VOID)
    return fills


def void(lease: Lease) -> None:
    """Record a reply that must not fill a slot, or take a locked lease's reply out of its slot."""
    if not lease.is_check:
        lease.task.taken -= lease.state in (Lease.State.HELD, Lease.State.FILLED)
        lease.task.filled -= lease.state == Lease.State.FILLED
    _set_state(lease, Lease.State.VOID)


def save_slots(task: Task) -> None:
    execute(
        "UPDATE crowd_task SET slots = %s, taken = %s, filled = %s, open = %s WHERE id = %s",
        [task.slots, task.taken, task.filled, task.open, task.pk],
    )


def _set_state(lease: Lease, state: Lease.State) -> None:
    lease.state = state
    execute("UPDATE crowd_lease SET state = %s WHERE id = %s", [state.value, lease.pk])


def free_leases(leases: QuerySet[Lease]) -> None:
    """Give the slots of those that are still held back to the pool."""
    _free(lock_leases(leases.filter(state=Lease.State.HELD)))


def expire_leases() -> None:
    overdue = Lease.objects.filter(state=Lease.State.HELD, expires_at__lte=timezone.now())
    for project_id in set(overdue.values_list("task__pool__project", flat=True)):
        leases = overdue.filter(task__pool__project=project_id)
        freed = _EXPIRED_AT_ONCE
        while freed == _EXPIRED_AT_ONCE:
            with project_transactions(project_id), transaction.atomic():
                freed = _free(lock_leases(leases)[:_EXPIRED_AT_ONCE])


def _free(locked: Iterable[Lease]) -> int:
    leases = list(locked)
    for task_id, count in Counter(lease.task_id for lease in leases if not lease.is_check).items():
        Task.objects.filter(pk=task_id).update(taken=F("taken") - count)
    return Lease.objects.filter(pk__in=[lease.pk for lease in leases]).update(state=Lease.State.FREED)
