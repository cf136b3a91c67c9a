"""A researcher's pages for setting up and watching a collection."""

from django.contrib import messages
from django.db import transaction
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scriptloom.annotation.collection import collections
from scriptloom.annotation.collection.flags import flagged_esds
from scriptloom.annotation.collection.forms import MOST_ESDS, CollectionForm, TargetForm
from scriptloom.annotation.collection.targets import with_counts
from scriptloom.annotation.collection.views.flags import with_flags
from scriptloom.annotation.models import Collection, Esd, Study, Track
from scriptloom.crowd.models import Assignment, Pool
from scriptloom.crowd.terms import TermsForm, change_terms
from scriptloom.platform.access import requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.platform.pagination import requested_page

_ESDS_ON_A_PAGE = 12
_LATEST_COMMENTS = 10
_ACTIONS = {
    "pause": collections.pause_collection,
    "resume": collections.resume_collection,
    "stop": collections.stop_collection,
}


def _collection(project: Project, collection_id: int) -> Collection:
    return get_object_or_404(
        Collection.objects.select_related("pool"), pool__project=project, pk=collection_id
    )


@requires(Role.RESEARCHER)
def new(request: HttpRequest, project: Project) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = CollectionForm(
        data, scenarios=project.scenarios.order_by("name"), chosen=request.GET.getlist("scenario")
    )
    terms = TermsForm(
        data, project=project, pool=Pool(kind=collections.COLLECTION, **collections.DEFAULT_TERMS)
    )
    if form.is_valid() and terms.is_valid():
        try:
            return redirect(_create(project, form, terms))
        except RefusedError as error:
            form.add_error(None, str(error))
    context = {"form": form, "terms": terms, "section": "studies"}
    return render(request, "annotation/collection/new.html", context)


@transaction.atomic
def _create(project: Project, form: CollectionForm, terms: TermsForm) -> Collection:
    given = form.cleaned_data
    scenarios = [*given.get("scenarios", []), *collections.scenarios_named(project, given["names"])]
    return collections.create_collection(
        project,
        given["title"],
        dict.fromkeys(scenarios, given["wanted"]),
        questions=given["questions"],
        single_answers=given["single_answers"],
        terms=terms.terms(),
        fewest_steps=given["fewest_steps"],
        most_steps=given["most_steps"],
    )


@requires(Role.RESEARCHER)
def watch(request: HttpRequest, project: Project, collection_id: int) -> HttpResponse:
    collection = _collection(project, collection_id)
    pool = collection.pool
    targets = with_counts(collection.targets.select_related("scenario", "task"))
    written = Esd.objects.filter(writing__lease__task__pool=pool)
    unfinished = Track.objects.filter(scenario__targets__collection=collection)
    context = {
        "collection": collection,
        "pool": pool,
        "targets": targets.annotate(being_written=F("task__taken") - F("task__filled")).order_by("pk"),
        "met": not pool.tasks.filter(open=True).exists(),
        # Those who have started may finish after a stop.
        "may_change": pool.state != Pool.State.CLOSED
        or pool.assignments.filter(state=Assignment.State.WORKING).exists(),
        "most_esds": MOST_ESDS,
        "page": requested_page(request, with_flags(written).order_by("-pk"), _ESDS_ON_A_PAGE),
        "flagged": flagged_esds(project).filter(pk__in=written).count(),
        "writers": written.values("author").distinct().count(),
        "studies": Study.objects.filter(
            pk__in=unfinished.exclude(state=Track.State.FINISHED).values("study")
        ).select_related("pool"),
        "commented": pool.assignments.exclude(comment="")
        .select_related("worker")
        .order_by("-pk")[:_LATEST_COMMENTS],
        "section": "studies",
    }
    return render(request, "annotation/collection/progress.html", context)


@require_POST
@requires(Role.RESEARCHER)
def steer(request: HttpRequest, project: Project, collection_id: int) -> HttpResponse:
    collection = _collection(project, collection_id)
    action = _ACTIONS.get(request.POST.get("action", ""))
    if action is None:
        raise Http404
    action(collection)
    return redirect(collection)


@require_POST
@requires(Role.RESEARCHER)
def target(request: HttpRequest, project: Project, collection_id: int, target_id: int) -> HttpResponse:
    collection = _collection(project, collection_id)
    row = get_object_or_404(collection.targets, pk=target_id)
    form = TargetForm(request.POST)
    try:
        if not form.is_valid():
            raise RefusedError(f"A target is a whole number from 0 to {MOST_ESDS:,}.")
        collections.change_target(row, form.cleaned_data["wanted"])
        messages.success(request, f"The target of “{row.scenario}” is now {row.wanted}.")
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect(collection)


@requires(Role.RESEARCHER)
def terms(request: HttpRequest, project: Project, collection_id: int) -> HttpResponse:
    collection = _collection(project, collection_id)
    data = request.POST if request.method == "POST" else None
    form = TermsForm(data, project=project, pool=collection.pool)
    if form.is_valid():
        try:
            change_terms(collection.pool, form.terms())
            messages.success(request, "The terms are saved.")
            return redirect(collection)
        except RefusedError as error:
            form.add_error(None, str(error))
    context = {"collection": collection, "form": form, "section": "studies"}
    return render(request, "annotation/collection/terms.html", context)
