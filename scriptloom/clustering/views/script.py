"""A scenario's script, and what is going on in it."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from scriptloom.annotation.models import Answer, Scenario, Track
from scriptloom.annotation.scenarios import esds_in_use
from scriptloom.clustering.activity import job_to_show, round_progress
from scriptloom.clustering.adjudication import waiting_for_verdict
from scriptloom.clustering.corrections import built_in_corrections
from scriptloom.clustering.current_script import corrected_script, current_run
from scriptloom.clustering.job_requests import request_run
from scriptloom.clustering.models import Run
from scriptloom.clustering.views.picture import Look, chosen_look, picture
from scriptloom.clustering.views.scenario_page import StepRefs, scenario_view, show
from scriptloom.clustering.views.side_panel import LinkedScript, panel_for
from scriptloom.clustering.withdrawal import outdated_scenarios
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.platform.access import MemberRequest
from scriptloom.platform.background.queue import retry
from scriptloom.platform.models import Job

LATEST_CORRECTIONS = 3


@scenario_view
@require_GET
@never_cache
def script(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    # Read first: if the script changes meanwhile, the page fetches it again.
    version = _version(scenario)
    run = current_run(scenario)
    context: dict[str, Any] = {}
    if run:
        linked = LinkedScript(corrected_script(scenario, run), StepRefs(scenario))
        context["panel"] = panel_for(request.GET, scenario, linked)
        if request.headers.get("X-Part") == "panel":
            return show(request, scenario, "parts/panel", "script", **context)
        context |= _drawing(scenario, run, linked, chosen_look(request))
    return show(request, scenario, "script", "script", **context, **_status(scenario, run), version=version)


@scenario_view
@require_GET
def status(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    """The page asks for this every few seconds, and fetches the script again if its version has changed."""
    version = _version(scenario)
    run = scenario.runs.filter(is_current=True).defer("inputs", "result").first()
    return show(request, scenario, "parts/status", "script", **_status(scenario, run), version=version)


@scenario_view
@require_POST
def recluster(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    job = job_to_show(scenario)
    if job and job.state == Job.State.FAILED:
        retry(job)
    elif esds_in_use(scenario).exists():
        request_run(scenario)
    else:
        messages.error(request, "The scenario has no ESD to cluster.")
    return redirect(scenario)


def _drawing(scenario: Scenario, run: Run, linked: LinkedScript, look: Look) -> dict[str, Any]:
    events = [*linked.events(rare=False), *linked.events(rare=True)]
    drawn = picture(linked.script, {event.id: f"?event={ref}" for ref, event in events}, look)
    left_out = {event.id for event in drawn.left_out}
    standing = scenario.corrections.filter(undone_at=None)
    lingering = built_in_corrections(run).exclude(undone_at=None)
    return {
        "script": linked.script,
        "picture": drawn,
        "left_out": [(ref, event) for ref, event in events if event.id in left_out],
        "corrections": standing.select_related("author").order_by("-pk")[:LATEST_CORRECTIONS],
        "lingering": lingering.count(),
    }


def _status(scenario: Scenario, run: Run | None) -> dict[str, Any]:
    job, progress = job_to_show(scenario), round_progress(scenario)
    studying = progress is not None and progress.track.state != Track.State.FINISHED
    simulated = Answer.objects.filter(question__scenario=scenario, worker__provider=SIMULATED, read=True)
    return {
        "run": run,
        "job": job,
        "progress": progress,
        "studying": studying,
        "outdated": bool(outdated_scenarios(Scenario.objects.filter(pk=scenario.pk))),
        "busy": studying or (job is not None and job.state != Job.State.FAILED),
        "simulated": scenario.project.rehearsal and simulated.exists(),
        "esd_count": esds_in_use(scenario).count(),
        "unsettled": waiting_for_verdict(scenario.questions.all()).count(),
    }


def _version(scenario: Scenario) -> str:
    run = scenario.runs.filter(is_current=True).values_list("number", flat=True).first()
    edits = scenario.corrections.aggregate(last=Max("pk"), standing=Count("pk", filter=Q(undone_at=None)))
    return f"{run}-{edits['last']}-{edits['standing']}"
