"""The page on which a worker withdraws."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from scriptloom.crowd.assignments import is_recent
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.views.access import lasting_page
from scriptloom.crowd.views.page_context import render_visit
from scriptloom.crowd.withdrawal import withdraw_worker
from scriptloom.platform.project_lock import project_transactions


@lasting_page
def withdraw(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if request.method == "POST":
        if "confirmed" in request.POST:
            with project_transactions(assignment.pool.project_id):
                withdraw_worker(assignment.worker)
        return redirect(request.path)
    return render_visit(
        request, assignment, "work/withdraw.html", is_recent=is_recent(assignment), earlier_visit=None
    )
