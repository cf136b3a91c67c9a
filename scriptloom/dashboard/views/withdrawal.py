"""A researcher withdraws a worker at their request, and an owner erases the work."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scriptloom.clustering.withdrawal import runs_without
from scriptloom.crowd.withdrawal import erase_work, withdraw_worker
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role


@requires(Role.RESEARCHER)
def withdrawal(request: MemberRequest, project: Project, worker_id: int) -> HttpResponse:
    worker = get_object_or_404(project.workers, pk=worker_id)
    if request.method == "POST":
        withdraw_worker(worker)
        return redirect(request.path)
    runs: dict[str, list[int]] = {}
    for run in runs_without(worker):
        runs.setdefault(run.scenario.name, []).append(run.number)
    context = {"section": "workers", "worker": worker, "runs": sorted(runs.items())}
    return render(request, "dashboard/withdrawal.html", context)


@require_POST
@requires(Role.OWNER)
def erase(request: MemberRequest, project: Project, worker_id: int) -> HttpResponse:
    worker = get_object_or_404(project.workers, pk=worker_id)
    try:
        if erase_work(worker):
            messages.success(request, f"The work and the id of {worker} are erased.")
        else:
            messages.warning(request, f"The work of {worker} is erased. Their id goes once nothing is owed.")
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect("dashboard:withdrawal", project.pk, worker.pk)
