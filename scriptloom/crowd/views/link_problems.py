"""Telling a researcher what is wrong with a link that they have shared."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from scriptloom.crowd.models import Batch, LinkProblem
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role


@requires(Role.RESEARCHER)
def link_problem(request: MemberRequest, project: Project, batch_id: int) -> HttpResponse:
    batch = get_object_or_404(Batch.objects.select_related("pool"), pk=batch_id, pool__project=project)
    problems = LinkProblem.objects.filter(batch=batch)
    if request.method == "POST":
        problems.delete()
        return redirect(project)
    context = {"section": "studies", "batch": batch, "problem": problems.first()}
    return render(request, "crowd/link_problem.html", context)
