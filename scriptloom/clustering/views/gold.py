"""Making gold events."""

import json
from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from scriptloom.annotation.models import GoldStep, Scenario
from scriptloom.clustering import gold as making
from scriptloom.clustering.models import GoldDraft
from scriptloom.clustering.views.scenario_page import scenario_view, show, url_of
from scriptloom.platform.access import MemberRequest
from scriptloom.platform.errors import RefusedError

ESDS_TO_SUGGEST = 10
NO_DRAFT = "This draft has been saved or discarded in another window."


@scenario_view
@require_GET
def gold(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    steps = GoldStep.objects.filter(esd__scenario=scenario)
    esds = scenario.esds.filter(excluded=False).annotate(has_gold=Exists(steps.filter(esd=OuterRef("pk"))))
    listed = list(esds.order_by("pk"))
    suggested = [esd for esd in listed if not esd.has_gold] or listed
    drafts = scenario.gold_drafts.filter(author=request.user)
    progress = drafts.annotate(size=Count("steps"), placed=Count("steps", filter=Q(steps__placed=True)))
    return show(
        request,
        scenario,
        "gold",
        "gold",
        events=steps.values("event").annotate(size=Count("pk")).order_by("-size", "event"),
        gold_esd_count=steps.values("esd").distinct().count(),
        esds=listed,
        suggested={esd.pk for esd in suggested[:ESDS_TO_SUGGEST]},
        run_number=scenario.runs.filter(is_current=True).values_list("number", flat=True).first(),
        draft=progress.first(),
    )


@scenario_view
@require_POST
def start(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    chosen = set(request.POST.getlist("chosen"))
    esds = [esd for esd in scenario.esds.order_by("pk") if str(esd.pk) in chosen]
    try:
        if request.POST.get("start") not in GoldDraft.Start.values:
            raise RefusedError("Choose what to start from.")
        making.start_draft(scenario, request.user, esds, GoldDraft.Start(request.POST["start"]))
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return redirect(url_of("gold", scenario))
    return redirect(url_of("sort_gold", scenario))


@scenario_view
@require_GET
@never_cache
def sort(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    draft = _draft(request, scenario)
    if draft is None:
        return redirect(url_of("gold", scenario))
    esds = {esd.pk: esd for esd in scenario.esds.filter(pk__in=draft.steps.values("esd"))}
    steps = [
        {"id": pk, "esd": esds[esd].name, "text": esds[esd].text_of(step), "event": event, "placed": placed}
        for pk, esd, step, event, placed in draft.steps.order_by("pk").values_list(
            "pk", "esd", "step", "event", "placed"
        )
    ]
    gold_steps = GoldStep.objects.filter(esd__scenario=scenario)
    # A draft that adds to the gold events offers those of the other ESDs too.
    others = defaultdict(list)
    if draft.start == GoldDraft.Start.GOLD:
        for step in gold_steps.exclude(esd__in=esds).exclude(event="").prefetch_related("esd"):
            others[step.event].append(step.esd.text_of(step.step))
    replaces = draft.start != GoldDraft.Start.GOLD and gold_steps.exists()
    data = {"steps": steps, "others": list(others.items())}
    return show(request, scenario, "sort_gold", "gold", draft=draft, data=data, replaces=replaces)


@scenario_view
@require_POST
def place(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    """The sorting page sends each change at once."""
    draft = _draft(request, scenario)
    try:
        if draft is None:
            raise RefusedError(NO_DRAFT)
        making.place_steps(draft, _placements(request.POST.get("changes", "")))
    except RefusedError as refusal:
        return HttpResponse(str(refusal), content_type="text/plain; charset=utf-8", status=409)
    return HttpResponse(status=204)


@scenario_view
@require_POST
def finish(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    draft = _draft(request, scenario)
    if draft is None:
        messages.error(request, NO_DRAFT)
    elif "discard" in request.POST:
        draft.delete()
        messages.success(request, "The draft is discarded.")
    else:
        try:
            # The page's last changes come with the form, as they may not have arrived yet.
            making.place_steps(draft, _placements(request.POST.get("changes") or "[]"))
            count = making.save_as_gold(draft)
        except RefusedError as refusal:
            messages.error(request, str(refusal))
            return redirect(url_of("sort_gold", scenario))
        messages.success(request, f"Saved the gold events of {count} ESD{'s' * (count != 1)}.")
    return redirect(url_of("gold", scenario))


def _draft(request: MemberRequest, scenario: Scenario) -> GoldDraft | None:
    return scenario.gold_drafts.filter(author=request.user).first()


def _placements(text: str) -> dict[int, making.Placement]:
    """From `[[step's id, event, placed], ...]`."""
    refusal = RefusedError("The changes could not be read. Reload the page.")
    try:
        changes: list[Any] = list(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise refusal from None
    placements = {}
    for change in changes:
        match change:
            case [int(pk), str(event), bool(placed)]:
                storable = event.replace("\0", " ").encode(errors="replace").decode()
                placements[pk] = making.Placement(storable, placed)
            case _:
                raise refusal
    return placements
