"""The page on which a worker answers questions."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from scriptloom.annotation.alignment.answers import record_answers
from scriptloom.annotation.alignment.earlier_pages import page_of, previous_page
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.alignment.question_layout import QuestionLayout, lay_out
from scriptloom.annotation.alignment.studies import ALIGNMENT
from scriptloom.crowd.leases import MOST_ON_A_PAGE
from scriptloom.crowd.models import Assignment, Lease
from scriptloom.crowd.views.access import work_page
from scriptloom.crowd.views.page_context import render_visit
from scriptloom.platform.errors import RefusedError

_FIELD = re.compile(r"answer-([0-9]{1,18})")
_MAX_CHOICE_LENGTH = 50


class _Item(NamedTuple):
    question: QuestionLayout
    chosen: str | None


@work_page
def align(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if assignment.pool.kind != ALIGNMENT:
        raise Http404
    if request.method == "POST":
        return _answer(request, assignment)
    if refused := _choices_in(request.GET):
        return _show_refused(request, assignment, refused)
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
    return _show(request, assignment, leases, choices, correcting=True, frozen=frozen)


def _choices_in(form: QueryDict) -> dict[int, str]:
    """The choice for each lease's id; none if there are more than a page can have."""
    # A browser sends nothing for a question with no choice, so the form also lists its fields.
    names = [*form, *form.get("fields", "").split()]
    choices = {int(match[1]): form.get(name, "") for name in names if (match := _FIELD.fullmatch(name))}
    return choices if len(choices) <= MOST_ON_A_PAGE else {}


def _show_refused(request: HttpRequest, assignment: Assignment, choices: Mapping[int, str]) -> HttpResponse:
    leases = page_of(assignment, choices)
    if all(lease.has_reply for lease in leases):
        return redirect("crowd:visit", assignment.token)
    complete = all(choices.values())
    problem = (
        "Choose one of the answers on the page." if complete else "Please answer every question on this page."
    )
    return _show(request, assignment, leases, choices, status=400, problem=problem)


def _answer(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    choices = _choices_in(request.POST)
    if not choices:
        return redirect("annotation:align", assignment.token)
    try:
        receipt = record_answers(assignment, choices)
    except RefusedError:
        kept = {f"answer-{lease}": choice[:_MAX_CHOICE_LENGTH] for lease, choice in choices.items()}
        return redirect(f"{request.path}?{urlencode(kept)}")
    if receipt.too_late_to_correct:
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
