"""The page that says how far a script can be trusted, and whether to collect more ESDs."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from scriptloom.annotation.models import Scenario
from scriptloom.annotation.scenarios import esds_in_use
from scriptloom.clustering.current_script import current_run, standing_edits
from scriptloom.clustering.models import Resampling
from scriptloom.clustering.stability import (
    judged_script,
    pending_resampling,
    request_stability,
    shown_resampling,
)
from scriptloom.clustering.views.scenario_page import StepRefs, scenario_view, show, url_of
from scriptloom.engine.scripts.stability.resamples import FEWEST_ESDS
from scriptloom.engine.scripts.stability.summary import count_grades, direct_orders, main_events
from scriptloom.engine.scripts.stability.values import DOUBTFUL_FROM, STABLE_FROM, Stability, grade
from scriptloom.platform.access import MemberRequest
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.plots import line_plot

BADGES = {"stable": "good", "doubtful": "warn", "unstable": "bad", "not judged": ""}


@scenario_view
@require_http_methods(["GET", "POST"])
@never_cache
def stability(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    if request.method == "POST":
        try:
            request_stability(scenario)
        except RefusedError as error:
            messages.error(request, str(error))
        return redirect(url_of("stability", scenario))
    pending = pending_resampling(scenario)
    if "HX-Request" in request.headers:
        if pending is None or pending.error:
            return HttpResponseClientRefresh()
        return render(request, "clustering/parts/resampling.html", {"job": pending.job})
    context = {
        "run": current_run(scenario),
        "pending": pending,
        "esd_count": esds_in_use(scenario).count(),
        "fewest_esds": FEWEST_ESDS,
    }
    if shown := shown_resampling(scenario):
        context |= _results(scenario, shown)
    return show(request, scenario, "stability", "stability", **context)


def _results(scenario: Scenario, resampling: Resampling) -> dict[str, Any]:
    script, refs = judged_script(resampling), StepRefs(scenario)
    figures = script.stability
    assert figures is not None
    edits = (stored.edit for stored in standing_edits(scenario).values())
    regrouped = {
        key
        for edit in edits
        if edit.kind in ("merge", "split", "move")
        for keys in edit.events
        for key in keys
    }
    events = {
        event.id: {
            "label": event.label,
            "share": event.share,
            "corrected": any(step.key in regrouped for step in event.descriptions),
            # An earlier run's events are not those of the script's page.
            "url": url_of("script", scenario, event=refs.of_event(event))
            if resampling.run.is_current
            else "",
        }
        for event in script.events
    }
    main, orders = main_events(script, figures), direct_orders(script, figures)
    return {
        "judged_run": resampling.run,
        "figures": figures,
        "stable_from": STABLE_FROM,
        "doubtful_from": DOUBTFUL_FROM,
        "plot": _plot(figures),
        "event_grades": count_grades(main),
        "order_grades": count_grades(orders),
        "events": [
            _graded(one.stability, event=events[one.event], merges_with=events.get(one.merges_with or 0))
            for one in sorted(main, key=lambda one: one.stability or 0)
        ],
        "orders": [
            _graded(one.stability, first=events[one.first], second=events[one.second], flexible=one.flexible)
            for one in orders
        ],
    }


def _graded(value: float | None, **row: object) -> dict[str, object]:
    return row | {
        "figure": "" if value is None else f"{value:.2f}",
        "grade": grade(value),
        "badge": BADGES[grade(value)],
    }


def _plot(figures: Stability) -> str:
    lines = {
        "The script’s main events": [(point.esds, point.main_events) for point in figures.growth],
        "All events that several ESDs mention": [
            (point.esds, point.recurring_events) for point in figures.growth
        ],
    }
    title = "Events found against the number of ESDs"
    return line_plot(lines, title=title, x_label="ESDs", y_label="Events found", y_format="{:g}")
