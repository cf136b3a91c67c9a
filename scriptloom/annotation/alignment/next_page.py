"""Which questions a worker sees next."""

import random

from django.db import transaction
from django.db.models import QuerySet

from scriptloom.annotation.alignment.checks import check_is_due, checks_in_a_visit
from scriptloom.annotation.alignment.failed_checks import is_in_doubt
from scriptloom.annotation.alignment.kind import ALIGNMENT_KIND
from scriptloom.annotation.alignment.studies import ALIGNMENT
from scriptloom.annotation.models import Study, Track
from scriptloom.crowd.assignments import lock_assignment
from scriptloom.crowd.leases import (
    lease_check,
    lease_page,
    lease_page_patiently,
    lease_tasks,
    new_to,
    unlocked,
)
from scriptloom.crowd.models import Assignment, Lease, Pool, Task, Worker
from scriptloom.crowd.pools import offer_for
from scriptloom.platform.prepared import Prepared

_CHECKS_TO_DRAW_FROM = 50


def current_page(assignment: Assignment) -> list[Lease]:
    """The leases that the worker holds, each with `task.question`; taken now if they hold none."""
    page = _held(assignment.pk)
    if page or not assignment.room:
        return page
    with transaction.atomic():
        lock_assignment(assignment)
        lease_next_page(assignment, patiently=True)
    return _held(assignment.pk)


def lease_next_page(assignment: Assignment, *, patiently: bool = False) -> None:
    """For a locked assignment. Nothing happens if it is full, or still has a page."""
    if not assignment.room or _held_ids(assignment.pk):
        return
    pool = assignment.pool
    tasks = _first_on_offer(pool.pk, assignment.worker_id)
    if check := _due_check(assignment, work_is_left=bool(tasks)):
        lease_check(check, assignment)
    elif tasks and not tasks[0].group:
        lease_tasks(tasks, pool, assignment)
    elif tasks:
        lease_page(offer_for(pool, assignment.worker), pool, assignment, most=assignment.room)
    elif patiently:
        lease_page_patiently(offer_for(pool, assignment.worker), pool, assignment, most=assignment.room)


def study_of(pool: Pool) -> Study:
    return _studies(pool.pk)[0]


def _due_check(assignment: Assignment, *, work_is_left: bool) -> Task | None:
    study = study_of(assignment.pool)
    if work_is_left:
        due = check_is_due(assignment, study)
    else:
        # A small study can run out of questions before a careless worker has had enough checks to be stopped.
        has_room = assignment.checks < checks_in_a_visit(study, assignment.size)
        due = assignment.done > 0 and has_room and is_in_doubt(assignment.worker, study)
    if not due:
        return None
    ids = _new_checks(assignment.pool_id, assignment.worker_id)
    chance = random.Random(f"{assignment.pk}:{assignment.done}:check")
    return Task(pk=chance.choice(ids)) if ids else None


@Prepared
def _held(assignment_id: int) -> QuerySet[Lease]:
    leases = Lease.objects.filter(assignment=assignment_id, state=Lease.State.HELD).order_by("pk")
    return leases.select_related(
        "task__question__source_esd", "task__question__target_esd", "task__question__scenario"
    )


@Prepared
def _held_ids(assignment_id: int) -> QuerySet[Lease, int]:
    return Lease.objects.filter(assignment=assignment_id, state=Lease.State.HELD).values_list("pk", flat=True)


@Prepared
def _studies(pool_id: int) -> QuerySet[Study]:
    return Study.objects.filter(pool=pool_id)


@Prepared
def _first_on_offer(pool_id: int, worker_id: int) -> QuerySet[Task]:
    return unlocked(offer_for(Pool(pk=pool_id, kind=ALIGNMENT), Worker(pk=worker_id)))[:1]


@Prepared
def _new_checks(pool_id: int, worker_id: int) -> QuerySet[Task, int]:
    worker = Worker(pk=worker_id)
    checks = Task.objects.filter(new_to(worker), ALIGNMENT_KIND.open_to(worker), grades=True)
    scenarios = Track.objects.filter(study__pool=pool_id).values("scenario")
    newest = checks.filter(question__scenario__in=scenarios).order_by("-pk")
    return newest.values_list("pk", flat=True)[:_CHECKS_TO_DRAW_FROM]
