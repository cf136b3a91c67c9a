"""A scenario's script."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from scriptloom.clustering.runs import current_run
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role


@requires(Role.RESEARCHER)
def script(request: MemberRequest, project: Project, scenario_id: int) -> HttpResponse:
    scenario = get_object_or_404(project.scenarios, pk=scenario_id)
    return render(request, "clustering/script.html", {"scenario": scenario, "run": current_run(scenario)})
