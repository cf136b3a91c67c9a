"""The frame around every page of a visit: progress, pay and deadline."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from scriptloom.crowd.kinds import KINDS, instructions_of
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.visits import last_earning_visit


def render_visit(
    request: HttpRequest, assignment: Assignment, template: str, status: int = 200, **context: object
) -> HttpResponse:
    return render(request, template, visit_context(assignment) | context, status=status)


def visit_context(assignment: Assignment) -> dict[str, object]:
    """This makes no query once the worker has replied to something."""
    pool = assignment.pool
    # Where all share one code, the last visit's code would also be this one's.
    starting = assignment.room and not assignment.done and assignment.code != assignment.batch.code
    return {
        "assignment": assignment,
        "pool": pool,
        "noun": KINDS[pool.kind].noun,
        "instructions": instructions_of(pool),
        "minutes_left": int((assignment.deadline - timezone.now()).total_seconds() // 60),
        # Someone who opens the link again may have come back only for their code.
        "earlier_visit": last_earning_visit(pool, assignment.worker) if starting else None,
    }
