"""A study's page."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from scriptloom.annotation.models import Study
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role


@requires(Role.RESEARCHER)
def study(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    found = get_object_or_404(Study, pk=study_id, pool__project=project)
    return render(request, "dashboard/project.html", {"study": found})
