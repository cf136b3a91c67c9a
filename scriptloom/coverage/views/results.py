"""A researcher's pages on what the annotators found."""

from typing import Any

from django.contrib import messages
from django.db.models import Prefetch
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from scriptloom.coverage.exports import EXPORTS
from scriptloom.coverage.missing_scenarios import (
    ESDS,
    QUESTIONS,
    add_missing,
    missing_scenarios,
    price_of_a_scenario,
)
from scriptloom.coverage.models import Sample, Story
from scriptloom.coverage.results import outcomes_of, results_of
from scriptloom.coverage.samples import samples_of
from scriptloom.coverage.verdicts import CENTRAL, in_words
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.downloads import attachment, download
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project, Role
from scriptloom.platform.pagination import requested_page
from scriptloom.platform.plots import line_plot
from scriptloom.review.models import Case, Review
from scriptloom.review.panels import progress_of
from scriptloom.review.verdicts import dispute_case, hold_case
from scriptloom.review.waiting_work import work_for

_PER_PAGE = 20
_MOST_FOUND = 8


def _ready_sample(project: Project, sample_id: int) -> Sample:
    return get_object_or_404(samples_of(project), pk=sample_id, state=Sample.State.READY)


@requires(Role.RESEARCHER)
def sample(request: MemberRequest, project: Project, sample_id: int) -> HttpResponse:
    found = get_object_or_404(samples_of(project), pk=sample_id)
    if found.state == Sample.State.DRAFT:
        return redirect("coverage:scenarios", project.pk, found.pk)
    failed = found.job is not None and found.job.state == Job.State.FAILED
    if "HX-Request" in request.headers and (failed or found.state == Sample.State.READY):
        return HttpResponseClientRefresh()
    if found.state == Sample.State.MATCHING:
        context = {"section": "coverage", "sample": found, "failed": failed}
        return render(request, "coverage/suggestion_progress.html", context)
    return render(request, "coverage/results.html", _frame(request, found) | _results(request, found))


@requires(Role.RESEARCHER)
def stories(request: MemberRequest, project: Project, sample_id: int) -> HttpResponse:
    found = _ready_sample(project, sample_id)
    independent = Review.objects.filter(counts=True, is_ruling=False).select_related("member").order_by("pk")
    rows = found.stories.select_related("case").prefetch_related(Prefetch("case__reviews", independent))
    if (state := request.GET.get("state")) in Case.State.values:
        rows = rows.filter(case__state=state)
    page = requested_page(request, rows.order_by("number"), _PER_PAGE)
    scenario_ids = set(project.scenarios.values_list("pk", flat=True))
    context = {
        "page": page,
        "rows": [_story_row(story, found.names, scenario_ids) for story in page],
        "state": state,
        "states": Case.State.choices,
    }
    return render(request, "coverage/stories.html", _frame(request, found) | context)


@requires(Role.RESEARCHER)
@require_POST
def reopen(request: MemberRequest, project: Project, sample_id: int, story_id: int) -> HttpResponse:
    found = _ready_sample(project, sample_id)
    case = get_object_or_404(found.panel.cases, story=story_id)
    try:
        dispute_case(case)
        case.refresh_from_db()
        if not hold_case(case, request.user, ruling=True):
            raise RefusedError("Another researcher is adjudicating that story.")
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect("coverage:stories", project.pk, found.pk)
    return redirect("coverage:adjudicate", project.pk, found.panel_id)


@requires(Role.RESEARCHER)
@require_POST
def add_scenario(request: MemberRequest, project: Project, sample_id: int) -> HttpResponse:
    found = _ready_sample(project, sample_id)
    try:
        add_missing(found, request.POST.get("name", ""))
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect(found)
    page = request.POST.get("page", "")
    query = {"page": page} if page.isdecimal() else None
    return redirect(reverse("coverage:sample", args=[project.pk, found.pk], query=query, fragment="missing"))


@requires(Role.RESEARCHER)
def export(request: MemberRequest, project: Project, sample_id: int, name: str) -> HttpResponse:
    found = _ready_sample(project, sample_id)
    if name not in EXPORTS:
        raise Http404
    return attachment(download(found.panel.title.replace(".", " "), f"{name}.csv", EXPORTS[name](found)))


def _frame(request: MemberRequest, sample: Sample) -> dict[str, Any]:
    return {
        "section": "coverage",
        "sample": sample,
        "progress": progress_of([sample.panel])[sample.panel_id],
        "work": work_for(request.membership, panel=sample.panel)[0],
    }


def _results(request: MemberRequest, sample: Sample) -> dict[str, Any]:
    project, outcomes = sample.project, outcomes_of(sample)
    results = results_of(outcomes, len(sample.scenarios))
    return {
        "results": results,
        "members": project.memberships.count(),
        "plot": line_plot(
            {"Most useful first": results.best_first, "Taken at random": results.at_random},
            title="Coverage against the number of scenarios",
            x_label="Scenarios",
            y_label="Coverage",
            y_format="{:.0%}",
        ),
        "found": [(sample.names[each], share) for each, share in results.found[:_MOST_FOUND]],
        "page": requested_page(request, missing_scenarios(project, outcomes), _PER_PAGE),
        "price": price_of_a_scenario(project),
        "esds": ESDS,
        "questions": QUESTIONS,
    }


def _story_row(story: Story, names: dict[int, str], scenario_ids: set[int]) -> dict[str, Any]:
    case, reviews = story.case, story.case.reviews.all()
    # A researcher may also annotate, and must judge alone. So verdicts show only once all are in.
    shown = [] if case.state == Case.State.WAITING else reviews
    return {
        "story": story,
        "central": [each for each in case.decision[CENTRAL] if each in scenario_ids] if case.decision else [],
        "given": len(reviews),
        "decision": case.decision and in_words(case.decision, names),
        "verdicts": [(review.member.username, in_words(review.verdict, names)) for review in shown],
    }
