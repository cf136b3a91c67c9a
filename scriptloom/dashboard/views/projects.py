"""The list of projects, a project's overview, and its deletion."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from scriptloom.annotation.figures.costs import Cost, costs_outside_scenarios
from scriptloom.annotation.models import Answer, Scenario, Study
from scriptloom.dashboard.overview.concerns import concerns
from scriptloom.dashboard.overview.scenarios import scenario_rows
from scriptloom.dashboard.project_deletion import delete_project
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.forms import ProjectForm
from scriptloom.platform.models import Job, Project, Role
from scriptloom.platform.pagination import requested_page
from scriptloom.platform.projects import create_project

SCENARIOS_ON_A_PAGE = 25


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = ProjectForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect(create_project(user, **form.cleaned_data))
    memberships = list(user.memberships.select_related("project").order_by("-project_id"))
    scenarios = Scenario.objects.filter(project__memberships__user=user).values_list("project")
    counts = dict(scenarios.annotate(Count("pk")))
    rows = [(membership, counts.get(membership.project_id, 0)) for membership in memberships]
    return render(request, "dashboard/home.html", {"form": form, "rows": rows})


@requires(Role.REVIEWER)
def overview(request: MemberRequest, project: Project) -> HttpResponse:
    if not request.membership.is_researcher:
        return redirect("review:waiting", project.pk)
    rows = scenario_rows(project)
    search = request.GET.get("q", "").strip()
    found = [row for row in rows if search.casefold() in row.scenario.name.casefold()]
    page = requested_page(request, found, SCENARIOS_ON_A_PAGE)
    busy = project.jobs.filter(state__in=[Job.State.RUNNING, Job.State.WAITING])
    context = {
        "section": "overview",
        "concerns": concerns(request.membership),
        "search": search,
        "page": page,
        "any_scored": any(row.b_cubed is not None for row in page),
        "scenario_count": len(rows),
        "esd_count": sum(row.esds for row in rows),
        "answer_count": Answer.objects.filter(worker__project=project).count(),
        "esd_cost": sum((row.esd_cost for row in rows), Cost()),
        "alignment_cost": sum((row.alignment_cost for row in rows), Cost()),
        "other_costs": costs_outside_scenarios(project),
        "study": Study.objects.filter(pool__project=project).order_by("pk").last(),
        "collection": next((row.collecting.target.collection for row in rows if row.collecting), None),
        "awaits_workers": not any(
            row.progress and (row.progress.given or row.progress.closed) for row in rows
        ),
        "job": busy.order_by("state", "pk").first(),
        "job_count": busy.count(),
    }
    return render(request, "dashboard/overview.html", context)


@require_POST
@requires(Role.OWNER)
def delete(request: MemberRequest, project: Project) -> HttpResponse:
    try:
        delete_project(project, typed_name=request.POST.get("name", ""))
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect("platform:settings", project.pk)
    messages.success(request, f"“{project.name}” is deleted.")
    return redirect("dashboard:home")
