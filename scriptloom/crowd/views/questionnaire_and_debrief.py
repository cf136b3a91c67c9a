"""Between the work and the code: the questionnaire and the debrief. The visit has ended by then."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from scriptloom.crowd.models import Assignment
from scriptloom.crowd.questionnaires import (
    MAX_LINE_LENGTH,
    MOST_QUESTIONS,
    debrief_of,
    record_questionnaire,
    unanswered_questionnaire,
)
from scriptloom.crowd.views.access import worker_page
from scriptloom.crowd.views.page_context import render_visit


@worker_page
def questionnaire(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if request.method == "POST":
        given = [request.POST.get(f"about-{index}", "") for index in range(MOST_QUESTIONS)]
        record_questionnaire(assignment, [] if "skip" in request.POST else given)
    elif asked := unanswered_questionnaire(assignment):
        return render_visit(
            request, assignment, "work/questionnaire.html", asked=asked, longest=MAX_LINE_LENGTH
        )
    return redirect("crowd:finish", assignment.token)


@worker_page
def debrief(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    """Not before the visit's end, since it may give the research's purpose away."""
    if assignment.state == Assignment.State.FINISHED:
        if request.method == "POST":
            Assignment.objects.filter(pk=assignment.pk).update(debriefed=True)
        elif text := debrief_of(assignment.pool.project):
            return render_visit(request, assignment, "work/debrief.html", debrief=text)
    return redirect("crowd:finish", assignment.token)
