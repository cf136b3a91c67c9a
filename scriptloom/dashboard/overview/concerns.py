"""What waits for a researcher, most urgent first."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from django.db.models import Count
from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.collection.flags import flagged_esds
from scriptloom.annotation.figures.checks import check_statuses
from scriptloom.annotation.models import Question, Study, Track
from scriptloom.clustering.adjudication import waiting_for_verdict
from scriptloom.crowd.link_problems import link_problems
from scriptloom.crowd.models import Pool, Worker
from scriptloom.crowd.payments.attention import needs_a_person
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.platform.job_health import LONG_WAIT, crashed_jobs, failed_jobs, is_stalled, waiting_longer
from scriptloom.platform.models import Membership, Project
from scriptloom.review.waiting_work import work_for

MOST_OF_A_KIND = 3
STOPS_ARE_NEWS_FOR = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Concern:
    text: str
    action: str
    url: str
    # The CSS class that colours the dot before the text.
    tone: str = ""


def concerns(membership: Membership) -> list[Concern]:
    project = membership.project
    return [
        *_jobs(project),
        *_money(project),
        *_links(project),
        *_checks(project),
        *_flags(project),
        *_workers(project),
        *_questions(project),
        *_reviews(membership),
    ]


def _jobs(project: Project) -> Iterator[Concern]:
    url = reverse("platform:jobs", args=[project.pk])
    if failed := failed_jobs(project).count():
        yield Concern(f"{counted(failed, 'job')} failed", "See why", url, "bad")
    if crashed := crashed_jobs(project).count():
        yield Concern(f"{counted(crashed, 'job')} may have run out of memory", "See what to do", url, "warn")
    if is_stalled(project):
        yield Concern(
            "Jobs are waiting, but no background process seems to be running", "See jobs", url, "bad"
        )
    elif late := waiting_longer(project, LONG_WAIT).count():
        yield Concern(f"{counted(late, 'job')} waiting for a long time", "See jobs", url, "warn")


def _money(project: Project) -> Iterator[Concern]:
    if matters := needs_a_person(project).count():
        url = reverse("crowd:money", args=[project.pk])
        yield Concern(f"{counted(matters, 'matter')} of recruiting or pay to decide", "See money", url, "bad")


def _links(project: Project) -> Iterator[Concern]:
    for problem in link_problems(project)[:MOST_OF_A_KIND]:
        text = f"The link of “{problem.batch.pool}” reaches workers without their id"
        yield Concern(text, "See why", problem.get_absolute_url(), "warn")


def _checks(project: Project) -> Iterator[Concern]:
    unfinished = Track.objects.filter(scenario__project=project).exclude(state=Track.State.FINISHED)
    studies = Study.objects.filter(pk__in=unfinished.values("study")).exclude(pool__state=Pool.State.CLOSED)
    statuses = check_statuses(list(studies.select_related("pool").order_by("pk")))
    for status in islice((status for status in statuses if status.to_confirm), MOST_OF_A_KIND):
        study = status.study
        text = f"{counted(status.to_confirm, 'check question')} to confirm in “{study}”"
        yield Concern(text, "Confirm", reverse("annotation:checks", args=[project.pk, study.pk]), "warn")


def _flags(project: Project) -> Iterator[Concern]:
    if count := flagged_esds(project).count():
        url = reverse("annotation:flagged_esds", args=[project.pk])
        yield Concern(f"{counted(count, 'flagged ESD')} to keep or exclude", "Decide", url, "warn")


def _workers(project: Project) -> Iterator[Concern]:
    stopped = project.workers.filter(
        exclusion=Worker.Exclusion.CHECKS, assignments__active_at__gt=timezone.now() - STOPS_ARE_NEWS_FOR
    )
    if count := stopped.distinct().count():
        url = reverse("annotation:workers", args=[project.pk]) + "?excluded=on"
        yield Concern(f"{counted(count, 'worker')} stopped by check questions in the last week", "Look", url)


def _questions(project: Project) -> Iterator[Concern]:
    """Unsettled questions of studies. An imported corpus has thousands more, which nobody will go through."""
    unsettled = waiting_for_verdict(Question.objects.filter(track__study__pool__project=project))
    scenarios = unsettled.values_list("scenario", "scenario__name").annotate(count=Count("pk"))
    for scenario_id, name, count in scenarios.order_by("-count", "scenario")[:MOST_OF_A_KIND]:
        url = reverse("clustering:adjudicate", args=[project.pk, scenario_id])
        yield Concern(f"{counted(count, 'unsettled question')} in “{name}”", "Decide", url)


def _reviews(membership: Membership) -> Iterator[Concern]:
    for work in [work for work in work_for(membership) if work.to_adjudicate][:MOST_OF_A_KIND]:
        text = f"{counted(work.to_adjudicate, 'disagreement')} between reviewers in “{work.panel.title}”"
        yield Concern(text, "Decide", work.adjudication_url)
