"""Making, listing and undoing corrections."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_GET, require_POST

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.corrections import (
    allow_either_order,
    fix_order,
    mark_outside,
    merge_events,
    move_steps,
    rename_event,
    resting_corrections,
    split_event,
    undo_correction,
)
from scriptloom.clustering.models import Correction
from scriptloom.clustering.views.scenario_page import PAGE_SIZE, StepRefs, scenario_view, show, url_of
from scriptloom.engine.scripts.values import StepKey
from scriptloom.platform.access import MemberRequest
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.pagination import requested_page


class NameForm(forms.Form):
    name = forms.CharField()


@scenario_view
@require_POST
def correct(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    try:
        correction = _correct(request, scenario)
    except RefusedError as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"{correction}.")
    return redirect(url_of("script", scenario, event=_event_to_show(request)))


@scenario_view
@require_POST
def undo(request: MemberRequest, scenario: Scenario, correction_id: int) -> HttpResponse:
    correction = get_object_or_404(scenario.corrections, pk=correction_id)
    try:
        needs_run = undo_correction(correction, request.user)
    except RefusedError as refusal:
        messages.error(request, str(refusal))
    else:
        later = " This run has it built in, so the scenario is being reclustered." if needs_run else ""
        messages.success(request, f"Undone: {correction}.{later}")
    return redirect(url_of("corrections" if "listed" in request.POST else "script", scenario))


@scenario_view
@require_GET
def corrections(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    page = requested_page(
        request, scenario.corrections.select_related("author", "undone_by").order_by("-pk"), PAGE_SIZE
    )
    resting = resting_corrections(scenario)
    rows = [(correction, resting.get(correction.pk)) for correction in page]
    return show(request, scenario, "corrections", "corrections", page=page, rows=rows)


def _correct(request: MemberRequest, scenario: Scenario) -> Correction:
    refs, data, author = StepRefs(scenario), request.POST, request.user

    def key(ref: str | None) -> StepKey:
        if found := refs.key(ref or ""):
            return found
        raise RefusedError("Choose an event first.")

    steps = set(map(key, data.getlist("steps")))
    match data.get("action"):
        case "rename":
            form = NameForm(data)
            name = form.cleaned_data["name"] if form.is_valid() else ""
            return rename_event(scenario, author, key(data.get("event")), name)
        case "merge":
            return merge_events(scenario, author, key(data.get("event")), key(data.get("other")))
        case "before":
            return fix_order(scenario, author, key(data.get("event")), key(data.get("other")))
        case "after":
            return fix_order(scenario, author, key(data.get("other")), key(data.get("event")))
        case "either":
            return allow_either_order(scenario, author, key(data.get("event")), key(data.get("other")))
        case "move":
            return move_steps(scenario, author, steps, key(data.get("other")))
        case "split":
            return split_event(scenario, author, steps)
        case "outside":
            return mark_outside(scenario, author, steps)
    raise RefusedError("Choose a correction to make.")


def _event_to_show(request: MemberRequest) -> str:
    """The event that was being corrected, by a step that has stayed in it if there is one."""
    data = request.POST
    staying = [ref for ref in data.get("members", "").split() if ref not in data.getlist("steps")]
    return (staying[0] if staying else data.get("event", ""))[:40]
