"""Background jobs: how far they are, and why they failed."""

from django.contrib import messages
from django.db.models import Case, Count, F, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.background.queue import retry
from scriptloom.platform.job_health import failed_jobs, is_stalled, lacks_rounds_worker
from scriptloom.platform.models import Job, Project, Role
from scriptloom.platform.pagination import requested_page

JOBS_ON_A_PAGE = 30


@requires(Role.RESEARCHER)
def jobs(request: MemberRequest, project: Project) -> HttpResponse:
    urgency = Case(
        When(pk__in=failed_jobs(project), then=0),
        When(state=Job.State.RUNNING, then=1),
        When(state=Job.State.WAITING, then=2),
        default=3,
    )
    rows = project.jobs.defer("arguments").annotate(urgency=urgency, took=F("finished_at") - F("started_at"))
    context = {
        "section": "jobs",
        "page": requested_page(request, rows.order_by("urgency", "-pk"), JOBS_ON_A_PAGE),
        "counts": dict(project.jobs.values_list("state").annotate(Count("pk"))),
        "failed": failed_jobs(project).count(),
        "stalled": is_stalled(project),
        "lacks_rounds_worker": lacks_rounds_worker(project),
    }
    return render(request, "platform/jobs.html", context)


@require_POST
@requires(Role.RESEARCHER)
def retry_jobs(request: MemberRequest, project: Project, job_id: int | None = None) -> HttpResponse:
    chosen = failed_jobs(project) if job_id is None else [get_object_or_404(project.jobs, pk=job_id)]
    failed = [job for job in chosen if job.state == Job.State.FAILED]
    for job in failed:
        retry(job)
    messages.info(request, "Queued again." if failed else "There was no failed job to try again.")
    return redirect("platform:jobs", project.pk)
