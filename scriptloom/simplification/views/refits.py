from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from scriptloom.engine.clauses.refit import FEWEST_SENTENCES
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.bad_input import posted_number
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project, Role
from scriptloom.simplification.refits import (
    REFIT,
    method_of,
    request_refit,
    site_methods,
    use_refit,
    use_shipped_weights,
)


@requires(Role.RESEARCHER)
def model(request: MemberRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        _act(request, project)
        return redirect("simplification:model", project.pk)
    job = project.jobs.filter(name=REFIT).order_by("pk").last()
    refits = list(project.refits.defer("weights").order_by("-pk"))
    method = method_of(project)
    context = {
        "section": "documents",
        "method": method,
        "usable_methods": site_methods(),
        "refits": refits,
        "is_refitted": any(refit.in_use and refit.method == method for refit in refits),
        "job": job,
        "is_busy": job is not None and job.state in (Job.State.WAITING, Job.State.RUNNING),
        "fewest": FEWEST_SENTENCES,
    }
    return render(request, "simplification/refits.html", context)


def _act(request: MemberRequest, project: Project) -> None:
    if "use" in request.POST:
        use_refit(get_object_or_404(project.refits, pk=posted_number(request, "use")))
        messages.success(request, "Documents that you add from now on are analysed with these weights.")
    elif "shipped" in request.POST:
        use_shipped_weights(project)
        messages.success(request, "Documents that you add from now on are analysed with the shipped weights.")
    else:
        try:
            request_refit(project)
        except RefusedError as error:
            messages.error(request, str(error))
