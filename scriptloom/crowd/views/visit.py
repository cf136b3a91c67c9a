"""Finding a worker's place in their visit, waiting for tasks, and the end."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from scriptloom.crowd.assignments import expire_assignment, finish_assignment
from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.payments.arrivals import way_in
from scriptloom.crowd.questionnaires import debrief_of, unanswered_questionnaire
from scriptloom.crowd.views.access import worker_page
from scriptloom.crowd.views.page_context import render_visit
from scriptloom.crowd.visits import LONGEST_WAIT, Stage, stage_of
from scriptloom.platform.response_delay import delay_response

MAX_COMMENT_LENGTH = 5_000


@worker_page
def visit(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    """Send the worker to wherever they are in their visit."""
    return _go_to(stage_of(assignment), assignment)


def _go_to(stage: Stage, assignment: Assignment) -> HttpResponse:
    page = KINDS[assignment.pool.kind].page if stage == Stage.WORK else f"crowd:{stage}"
    return redirect(page, assignment.token)


@worker_page
def wait(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if (stage := stage_of(assignment)) != Stage.WAIT:
        return _go_to(stage, assignment)
    if request.method == "POST":
        # Without a pause, a client that keeps pressing the button would slow the work that it waits for.
        delay_response(request, 0.5)
        return redirect("crowd:wait", assignment.token)
    return render_visit(request, assignment, "work/wait.html", seconds=LONGEST_WAIT.seconds)


@worker_page
def finish(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    """Typing this page's address skips no work."""
    if (stage := stage_of(assignment)) != Stage.FINISH:
        return _go_to(stage, assignment)
    if assignment.state != Assignment.State.FINISHED and _left_without_working(assignment):
        expire_assignment(assignment)
        if request.method == "POST":
            return redirect("crowd:finish", assignment.token)
        return render_visit(request, assignment, "work/ended.html", status=410, way_in=way_in(assignment))
    comment = request.POST.get("comment", "").replace("\r\n", "\n").strip()
    finish_assignment(assignment, comment="" if assignment.worker.withdrawn else comment[:MAX_COMMENT_LENGTH])
    if request.method == "POST":
        return redirect(reverse("crowd:finish", args=[assignment.token]) + "#comment")
    if unanswered_questionnaire(assignment):
        return redirect("crowd:questionnaire", assignment.token)
    debrief = debrief_of(assignment.pool.project) if assignment.consent_id else ""
    if debrief and not assignment.debriefed:
        return redirect("crowd:debrief", assignment.token)
    context = {
        "debrief": debrief,
        "comment_length": MAX_COMMENT_LENGTH,
        "correction_page": KINDS[assignment.pool.kind].correction_page,
    }
    return render_visit(request, assignment, "work/finished.html", 200, **context)


def _left_without_working(assignment: Assignment) -> bool:
    return not assignment.done and (assignment.overdue or assignment.state == Assignment.State.EXPIRED)
