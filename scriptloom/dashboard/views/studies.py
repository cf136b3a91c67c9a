"""The list of studies, a study's page, and its buttons."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scriptloom.annotation.alignment import studies as services
from scriptloom.annotation.alignment.statistics import crowd_figures
from scriptloom.annotation.alignment.tracks import close_round
from scriptloom.annotation.models import Study, Track
from scriptloom.clustering.rehearsal import REHEARSE_JOB
from scriptloom.crowd.models import Assignment, Lease, Worker
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.dashboard.figures.checks import check_status
from scriptloom.dashboard.figures.costs import Cost, alignment_shares, costs_by_scenario
from scriptloom.dashboard.figures.jobs import failed_jobs, is_stalled
from scriptloom.dashboard.figures.studies import study_progress
from scriptloom.dashboard.figures.targets import by_collection, esd_counts, target_progress
from scriptloom.dashboard.figures.workers import answers_of
from scriptloom.dashboard.forms.studies import MOST_QUESTIONS, BudgetForm
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project, Role
from scriptloom.platform.pagination import requested_page

ROWS_ON_A_PAGE = 20
LATEST_COMMENTS = 5


def study_or_404(project: Project, study_id: int) -> Study:
    return get_object_or_404(Study.objects.select_related("pool"), pk=study_id, pool__project=project)


def job_trouble(project: Project) -> bool:
    """Whether a page that waits for clustering may wait in vain."""
    return is_stalled(project) or failed_jobs(project).filter(name__startswith="clustering.").exists()


@requires(Role.RESEARCHER)
def studies(request: MemberRequest, project: Project) -> HttpResponse:
    rows = Study.objects.filter(pool__project=project).select_related("pool").order_by("-pk")
    page = requested_page(request, rows, ROWS_ON_A_PAGE)
    context = {
        "section": "studies",
        "page": page,
        "rows": study_progress(page),
        "collections": by_collection(target_progress(project, esd_counts(project))),
        "has_scenarios": project.scenarios.exists(),
    }
    return render(request, "dashboard/studies.html", context)


@requires(Role.RESEARCHER)
def study(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    found = study_or_404(project, study_id)
    (progress,) = study_progress([found])
    crowd = crowd_figures(answers_of(project, found))
    visits = found.pool.assignments
    comments = visits.exclude(comment="").select_related("worker").order_by("-pk")
    context = {
        "section": "studies",
        "study": found,
        "progress": progress,
        "page": requested_page(request, progress.tracks, ROWS_ON_A_PAGE),
        "answer_count": sum(figures.answers for figures in crowd.workers.values()),
        "worker_count": len(crowd.workers),
        "working": visits.filter(state=Assignment.State.WORKING, leases__state=Lease.State.HELD)
        .distinct()
        .count(),
        "stopped": Worker.objects.filter(pk__in=visits.values("worker")).exclude(exclusion="").count(),
        "simulated": Worker.objects.filter(
            pk__in=visits.filter(done__gt=0).values("worker"), provider=SIMULATED
        ).count(),
        "alpha": crowd.alpha,
        "cost": sum(costs_by_scenario(project, alignment_shares(project, progress.tracks)).values(), Cost()),
        "checks": check_status(found),
        "comments": comments[:LATEST_COMMENTS],
        "comment_count": comments.count(),
        "rehearsing": project.jobs.filter(
            name=REHEARSE_JOB,
            arguments__study_id=found.pk,
            state__in=[Job.State.WAITING, Job.State.RUNNING],
        ).first(),
        "job_trouble": job_trouble(project),
    }
    return render(request, "dashboard/study.html", context)


@requires(Role.RESEARCHER)
def comments(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    found = study_or_404(project, study_id)
    visits = found.pool.assignments.exclude(comment="").select_related("worker").order_by("-pk")
    page = requested_page(request, visits, ROWS_ON_A_PAGE)
    return render(request, "dashboard/comments.html", {"section": "studies", "study": found, "page": page})


@require_POST
@requires(Role.RESEARCHER)
def steer_study(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    found = study_or_404(project, study_id)
    match request.POST.get("action"):
        case "pause":
            services.pause_study(found)
        case "resume":
            services.resume_study(found)
        case "stop":
            services.stop_study(found)
    return redirect(found)


@require_POST
@requires(Role.RESEARCHER)
def steer_track(request: MemberRequest, project: Project, track_id: int) -> HttpResponse:
    track = get_object_or_404(Track, pk=track_id, scenario__project=project)
    try:
        match request.POST.get("action"):
            case "start":
                services.start_track(track)
            case "close":
                if request.POST.get("round") != str(track.round):
                    raise RefusedError("That round had closed already, so the next one was left open.")
                close_round(track, Track.Closing.RESEARCHER)
            case "extend":
                form = BudgetForm(request.POST)
                if not form.is_valid():
                    raise RefusedError(f"Add a whole number of questions, from 1 to {MOST_QUESTIONS:,}.")
                services.add_budget(track, form.cleaned_data["questions"])
                messages.success(request, f"The budget of “{track.scenario}” is raised.")
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect(track.study)
