"""The page on which a worker answers questions."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from scriptloom.annotation.alignment.answering import record_answers
from scriptloom.annotation.alignment.layout import QuestionLayout, lay_out
from scriptloom.annotation.alignment.mending import page_of, previous_page
from scriptloom.annotation.alignment.pages import current_page
from scriptloom.annotation.alignment.studies import ALIGNMENT
from scriptloom.crowd.leasing import MOST_ON_A_PAGE
from scriptloom.crowd.models import Assignment, Lease
from scriptloom.crowd.views.access import work_page
from scriptloom.crowd.views.frame import render_visit
from scriptloom.platform.errors import RefusedError

_FIELD = re.compile(r"answer-([0-9]{1,18})")


class _Item(NamedTuple):
    question: QuestionLayout
    chosen: str | None


@work_page
def align(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if assignment.pool.kind != ALIGNMENT:
        raise Http404
    if request.method == "POST":
        return _answer(request, assignment)
    leases = current_page(assignment)
    if not leases:
        return redirect("crowd:visit", assignment.token)
    return _show(request, assignment, leases, {})


@work_page
def previous(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    leases = previous_page(assignment)
    if not leases:
        return redirect("crowd:visit", assignment.token)
    choices = {lease.pk: lease.answer.choice for lease in leases}
    frozen = assignment.worker.excluded or all(lease.answer.read for lease in leases)
    return _show(request, assignment, leases, choices, mending=True, frozen=frozen)


def _answer(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    # A browser sends nothing for a question with no choice, so the form also lists its fields.
    names = [*request.POST, *request.POST.get("fields", "").split()]
    fields = {int(match[1]): name for name in names if (match := _FIELD.fullmatch(name))}
    choices = {lease: request.POST.get(name, "") for lease, name in fields.items()}
    if not 0 < len(choices) <= MOST_ON_A_PAGE:
        return redirect("annotation:align", assignment.token)
    try:
        receipt = record_answers(assignment, choices)
    except RefusedError as error:
        if leases := page_of(assignment, choices):
            problem = error if all(choices.values()) else "Please answer every question on this page."
            return _show(request, assignment, leases, choices, status=400, problem=problem)
        return redirect("crowd:visit", assignment.token)
    if receipt.too_late_to_mend:
        return redirect(reverse("annotation:previous_page", args=[assignment.token]) + "?kept")
    return redirect("annotation:align", assignment.token)


def _show(
    request: HttpRequest,
    assignment: Assignment,
    leases: list[Lease],
    choices: Mapping[int, str],
    status: int = 200,
    **context: object,
) -> HttpResponse:
    items = [_Item(_layout(lease), choices.get(lease.pk)) for lease in leases]
    return render_visit(request, assignment, "work/align.html", status, items=items, **context)


def _layout(lease: Lease) -> QuestionLayout:
    question = lease.task.question
    source, target = question.source_esd.steps, question.target_esd.steps
    return lay_out(f"answer-{lease.pk}", question.scenario.name, source, question.source_step, target)
