"""Which questions a worker sees next."""

import random

from django.db import transaction

from scriptloom.annotation.alignment.checks import check_is_due
from scriptloom.crowd.assignments import lock_assignment
from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.leasing import lease_check, lease_page, lease_page_patiently, new_to
from scriptloom.crowd.models import Assignment, Lease, Task
from scriptloom.crowd.pools import offer_for

_CHECKS_TO_DRAW_FROM = 50


def current_page(assignment: Assignment) -> list[Lease]:
    """The leases that the worker holds, each with `task.question`; taken now if they hold none."""
    page = _held(assignment)
    if page or not assignment.room:
        return page
    with transaction.atomic():
        lock_assignment(assignment)
        if not assignment.leases.filter(state=Lease.State.HELD).exists():
            lease_next_page(assignment, patiently=True)
    return _held(assignment)


def _held(assignment: Assignment) -> list[Lease]:
    leases = Lease.objects.filter(assignment=assignment).select_related(
        "task__question__source_esd", "task__question__target_esd", "task__question__scenario"
    )
    return list(leases.filter(state=Lease.State.HELD).order_by("pk"))


def lease_next_page(assignment: Assignment, *, patiently: bool = False) -> None:
    """For a locked assignment that holds no lease."""
    if not assignment.room:
        return
    offer = offer_for(assignment.pool, assignment.worker)
    # Checks are worth paying for only while there is real work to guard.
    check = _next_check(assignment) if check_is_due(assignment, assignment.pool.study) else None
    if check and offer.exists():
        lease_check(check, assignment)
    else:
        lease = lease_page_patiently if patiently else lease_page
        lease(offer, assignment.pool, assignment, most=assignment.room)


def _next_check(assignment: Assignment) -> Task | None:
    pool, worker = assignment.pool, assignment.worker
    checks = Task.objects.filter(new_to(worker), KINDS[pool.kind].open_to(worker), pool=pool, grades=True)
    latest = list(checks.order_by("-pk")[:_CHECKS_TO_DRAW_FROM])
    return random.Random(f"{assignment.pk}:{assignment.done}:check").choice(latest) if latest else None
