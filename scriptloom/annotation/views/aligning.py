"""The page on which a worker answers questions."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scriptloom.annotation.alignment.answering import record_answers
from scriptloom.annotation.alignment.pages import current_page
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.views.access import worker_page
from scriptloom.engine.scripts.choices import possible_choices


@worker_page
def align(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if request.method == "POST":
        choices = {int(name.removeprefix("answer-")): request.POST[name] for name in request.POST}
        record_answers(assignment, {lease: str(choice) for lease, choice in choices.items()})
        return redirect("annotation:align", assignment.token)
    leases = current_page(assignment)
    if not leases:
        return redirect("crowd:finish", assignment.token)
    page = [(lease, possible_choices(lease.task.question.target_esd.numbers)) for lease in leases]
    return render(request, "work/align.html", {"assignment": assignment, "page": page})
