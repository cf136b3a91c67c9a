"""The Data page, its downloads, and a study's report."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from scriptloom.annotation.models import Answer, Esd, GoldStep, Scenario, Study
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR, WITHDRAWN_ANSWERS
from scriptloom.annotation.views.study_pages import study_or_404
from scriptloom.clustering.models import Run
from scriptloom.clustering.stability import finished_resamplings
from scriptloom.clustering.views.picture import look_in
from scriptloom.clustering.withdrawal import outdated_scenarios
from scriptloom.crowd.demographics import answers_by_pseudonym
from scriptloom.dashboard import exports
from scriptloom.dashboard.exports.runs import induce_command
from scriptloom.dashboard.exports.tables import votes_of
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.downloads import attachment
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role

_RECENT_UPLOADS = 8


@requires(Role.RESEARCHER)
def data(request: MemberRequest, project: Project) -> HttpResponse:
    scenario = _chosen_scenario(request, project)
    scenarios = project.scenarios.filter(pk=scenario.pk) if scenario else project.scenarios.all()
    runs = Run.objects.filter(scenario__in=scenarios, is_current=True).defer("inputs", "result")
    run = runs.first() if scenario else None
    uploads = project.uploads.select_related("job", "user").defer("preview", "names").order_by("-pk")
    context = {
        "section": "data",
        "scenario": scenario,
        "scenarios": project.scenarios.order_by("name").values_list("pk", "name"),
        "query": f"?scenario={scenario.pk}" if scenario else "",
        "scripts": runs.count(),
        "outdated": outdated_scenarios(scenarios),
        "measured": finished_resamplings(scenarios).filter(run__is_current=True).count(),
        "esds": Esd.objects.filter(~BY_WITHDRAWN_AUTHOR, scenario__in=scenarios).aggregate(
            kept=Count("pk", filter=Q(excluded=False)), left_out=Count("pk", filter=Q(excluded=True))
        ),
        "answers": Answer.objects.filter(~WITHDRAWN_ANSWERS, question__scenario__in=scenarios).count(),
        "votes": votes_of(scenarios).count(),
        "gold": GoldStep.objects.filter(esd__scenario__in=scenarios).count(),
        "participants": len(answers_by_pseudonym(project.workers.all())),
        "run": run,
        "command": induce_command(run) if run else "",
        "studies": Study.objects.filter(pool__project=project).select_related("pool").order_by("-pk"),
        "uploads": uploads[:_RECENT_UPLOADS],
    }
    return render(request, "dashboard/data.html", context)


@requires(Role.RESEARCHER)
def export(request: MemberRequest, project: Project, name: str) -> HttpResponse:
    if name not in exports.EXPORTS:
        raise Http404
    scenario, look = _chosen_scenario(request, project), look_in(request.GET)
    try:
        return attachment(
            exports.export(project, name, scenario, detail=look.detail, order_counts=look.order_counts)
        )
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect("dashboard:data", project.pk)


@requires(Role.RESEARCHER)
def export_run(request: MemberRequest, project: Project, run_id: int) -> HttpResponse:
    return attachment(exports.export_run(get_object_or_404(Run, pk=run_id, scenario__project=project)))


@requires(Role.RESEARCHER)
def report(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    study = study_or_404(project, study_id)
    figures = exports.study_report(study)
    settings = {name.replace("_", " ").capitalize(): value for name, value in figures["settings"].items()}
    context = {"section": "data", "study": study, "report": figures, "settings": settings}
    return render(request, "dashboard/report.html", context)


@requires(Role.RESEARCHER)
def report_download(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    return attachment(exports.export_report(study_or_404(project, study_id)))


def _chosen_scenario(request: MemberRequest, project: Project) -> Scenario | None:
    if not (chosen := request.GET.get("scenario")):
        return None
    if not chosen.isdecimal() or len(chosen) > 18:
        raise Http404
    return get_object_or_404(project.scenarios, pk=chosen)
