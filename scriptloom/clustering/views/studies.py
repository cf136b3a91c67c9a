"""The list of studies, a study's page, and its buttons."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scriptloom.annotation.alignment import studies as services
from scriptloom.annotation.alignment.questions import budget_spent
from scriptloom.annotation.alignment.statistics import crowd_figures
from scriptloom.annotation.alignment.tracks import add_budget, close_round, start_track
from scriptloom.annotation.figures.checks import check_status
from scriptloom.annotation.figures.costs import Cost, costs_by_scenario
from scriptloom.annotation.figures.targets import by_collection, esd_counts, target_progress
from scriptloom.annotation.figures.workers import answers_of
from scriptloom.annotation.models import Study, Track
from scriptloom.annotation.views.study_forms import MOST_QUESTIONS, BudgetForm
from scriptloom.annotation.views.study_pages import ROWS_ON_A_PAGE, job_trouble, study_or_404
from scriptloom.clustering.figures.studies import study_progress
from scriptloom.clustering.figures.tracks import alignment_shares
from scriptloom.clustering.rehearsal import REHEARSE_JOB
from scriptloom.crowd.models import Assignment, Lease, Worker
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project, Role
from scriptloom.platform.pagination import requested_page

LATEST_COMMENTS = 5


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
    return render(request, "clustering/studies.html", context)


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
        "crowd": crowd,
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
    return render(request, "clustering/study.html", context)


@requires(Role.RESEARCHER)
def comments(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    found = study_or_404(project, study_id)
    visits = found.pool.assignments.exclude(comment="").select_related("worker").order_by("-pk")
    page = requested_page(request, visits, ROWS_ON_A_PAGE)
    return render(request, "clustering/comments.html", {"section": "studies", "study": found, "page": page})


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
                start_track(track)
            case "close":
                if request.POST.get("round") != str(track.round):
                    raise RefusedError("That round had closed already, so the next one was left open.")
                close_round(track, Track.Closing.RESEARCHER)
            case "go_on":
                if not track.stopped_early or request.POST.get("round") != str(track.round):
                    raise RefusedError("That scenario had gone on already, so nothing was changed.")
                add_budget(track, 0)
                messages.success(request, _budget_news(track, "is in use again"))
            case "extend":
                form = BudgetForm(request.POST)
                if not form.is_valid():
                    raise RefusedError(
                        f"Add a whole number of {track.study.unit}s, from 1 to {MOST_QUESTIONS:,}."
                    )
                add_budget(track, form.cleaned_data["questions"])
                messages.success(request, _budget_news(track, "is raised"))
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect(track.study)


def _budget_news(track: Track, change: str) -> str:
    """A track that had stopped early also has what it saved, which may be far more than is added."""
    track.refresh_from_db(fields=["budget"])
    left = counted(track.budget - budget_spent(track), track.study.unit)
    news = f"The budget of “{track.scenario}” {change}, and has {left} for further rounds."
    if track.study.stop_when_still or track.study.stops_below_a_gain:
        news += " It may stop early after any round; edit the terms to spend it all."
    return news
