"""Where a worker stands in a visit: preparing, working, waiting or at the end."""

from datetime import timedelta
from enum import StrEnum

from django.db.models import Q
from django.utils import timezone

from scriptloom.crowd.consent import reuse_consent
from scriptloom.crowd.models import Assignment, Lease, Pool, Worker
from scriptloom.crowd.pools import NoWork, why_no_task

# How long after their last reply a worker waits for new tasks, before finishing early.
LONGEST_WAIT = timedelta(seconds=20)
# Visits that have ended with a claim to their code.
EARNED = Q(state=Assignment.State.FINISHED) | Q(state=Assignment.State.EXPIRED, done__gt=0)


class Stage(StrEnum):
    CONSENT = "consent"
    INSTRUCTIONS = "instructions"
    WORK = "work"
    WAIT = "wait"
    FINISH = "finish"


def stage_of(assignment: Assignment) -> Stage:
    if not assignment.room:
        return Stage.FINISH
    if not reuse_consent(assignment):
        return Stage.CONSENT
    if not assignment.prepared:
        if not assignment.worker.assignments.filter(pool=assignment.pool, prepared=True).exists():
            return Stage.INSTRUCTIONS
        mark_prepared(assignment)
    if assignment.leases.filter(state=Lease.State.HELD).exists():
        return Stage.WORK
    reason = why_no_task(assignment.pool, assignment.worker)
    if reason is None:
        return Stage.WORK
    patient = timezone.now() - assignment.active_at < LONGEST_WAIT
    return Stage.WAIT if reason == NoWork.PREPARING and patient else Stage.FINISH


def mark_prepared(assignment: Assignment) -> None:
    if not assignment.prepared:
        assignment.prepared, assignment.active_at = True, timezone.now()
        assignment.save(update_fields=["prepared", "active_at"])


def last_earning_visit(pool: Pool, worker: Worker) -> Assignment | None:
    """The worker's latest visit that has ended and has earned its code."""
    return worker.assignments.filter(EARNED, pool=pool).order_by("pk").last()
