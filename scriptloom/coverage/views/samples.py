"""A researcher's pages for drawing a sample and choosing its scenarios."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from scriptloom.coverage.forms import SampleForm, posted_ids
from scriptloom.coverage.models import Sample
from scriptloom.coverage.samples import create_sample, samples_of, start_sample
from scriptloom.coverage.scenario_choices import entries_of, leave_out, lookalikes, merge, put_back
from scriptloom.engine.language.english import story_warnings
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.background.queue import retry
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project, Role
from scriptloom.platform.pagination import requested_page
from scriptloom.review.panels import delete_panel, progress_of

_PER_PAGE = 30
_ACTIONS = {"leave_out": leave_out, "merge": merge, "put_back": put_back}


@requires(Role.RESEARCHER)
def listing(request: MemberRequest, project: Project) -> HttpResponse:
    page = requested_page(request, samples_of(project), _PER_PAGE)
    progress = progress_of([each.panel for each in page])
    rows = [(each, progress[each.panel_id]) for each in page]
    return render(request, "coverage/samples.html", {"section": "coverage", "page": page, "rows": rows})


@requires(Role.RESEARCHER)
def add(request: MemberRequest, project: Project) -> HttpResponse:
    form = SampleForm(request.POST, request.FILES) if request.method == "POST" else SampleForm()
    if form.is_valid():
        sample = create_sample(project, **form.arguments())
        for warning in story_warnings(sample.stories.order_by("number").values_list("number", "text")):
            messages.warning(request, f"{capfirst(warning)}.")
        return redirect("coverage:scenarios", project.pk, sample.pk)
    context = {"section": "coverage", "form": form, "members": project.memberships.count()}
    return render(request, "coverage/new_sample.html", context)


@requires(Role.RESEARCHER)
def scenarios(request: MemberRequest, project: Project, sample_id: int) -> HttpResponse:
    sample = get_object_or_404(samples_of(project), pk=sample_id)
    if request.method == "POST":
        if (action := _ACTIONS.get(request.POST.get("action", ""))) is None:
            raise Http404
        try:
            action(sample, posted_ids(request.POST.getlist("scenario")))
        except RefusedError as error:
            messages.error(request, str(error))
        return redirect(request.path)
    if sample.state != Sample.State.DRAFT:
        return redirect(sample)
    entries = entries_of(sample)
    context = {
        "section": "coverage",
        "sample": sample,
        "size": sample.stories.count(),
        "members": project.memberships.count(),
        "listed": [entry for entry in entries if not entry.left_out],
        "changed": [entry for entry in entries if entry.left_out or len(entry.ids) > 1],
        "lookalikes": lookalikes(entries),
    }
    return render(request, "coverage/scenarios.html", context)


@requires(Role.RESEARCHER)
@require_POST
def start(request: MemberRequest, project: Project, sample_id: int) -> HttpResponse:
    sample = get_object_or_404(samples_of(project), pk=sample_id)
    if sample.job and sample.job.state == Job.State.FAILED:
        retry(sample.job)
    elif sample.state == Sample.State.DRAFT:
        try:
            start_sample(sample)
        except RefusedError as error:
            messages.error(request, str(error))
    return redirect(sample)


@requires(Role.RESEARCHER)
@require_POST
def delete(request: MemberRequest, project: Project, sample_id: int) -> HttpResponse:
    sample = get_object_or_404(samples_of(project), pk=sample_id)
    delete_panel(sample.panel)
    messages.success(request, f"Deleted “{sample}”.")
    return redirect("coverage:samples", project.pk)
