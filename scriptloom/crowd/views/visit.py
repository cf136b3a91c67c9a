"""The pages around the work itself."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scriptloom.crowd.assignments import finish_assignment
from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.views.access import worker_page


@worker_page
def visit(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    """Send the worker to wherever they are in their visit."""
    return redirect(KINDS[assignment.pool.kind].page, assignment.token)


@worker_page
def finish(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    finish_assignment(assignment)
    return render(request, "work/finished.html", {"assignment": assignment})
