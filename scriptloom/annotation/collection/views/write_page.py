"""The page on which a worker writes an ESD."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from scriptloom.annotation.collection.collections import COLLECTION
from scriptloom.annotation.collection.practice import example_for
from scriptloom.annotation.collection.written_esds import (
    MAX_DRAFT_LENGTH,
    current_writing,
    read_steps,
    save_draft,
    submit_draft,
)
from scriptloom.annotation.models import Collection, Esd, Writing
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.views.access import work_page
from scriptloom.crowd.views.drafts import keep_posted_draft
from scriptloom.crowd.views.page_context import render_visit
from scriptloom.platform.errors import RefusedError


@work_page
def next_scenario(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if assignment.pool.kind != COLLECTION:
        raise Http404
    if writing := current_writing(assignment):
        return redirect("annotation:writing", assignment.token, writing.pk)
    return redirect("crowd:visit", assignment.token)


@work_page
def write(request: HttpRequest, assignment: Assignment, writing_id: int) -> HttpResponse:
    """Each draft has its own address, so that a reload finds it even after its lease has run out."""
    if "autosave" in request.POST and not keep_posted_draft(request, assignment):
        return HttpResponse(status=204)
    theirs = Writing.objects.filter(lease__assignment=assignment)
    writing = theirs.select_related("lease__task__target__scenario").filter(pk=writing_id).first()
    if writing is None:
        return redirect("crowd:visit", assignment.token)
    if writing.esd:
        return _already_sent(request, assignment, writing.esd)
    if request.method != "POST":
        return _show(request, assignment, writing)
    pasted = request.POST.get("pasted", "")
    text = request.POST.get("steps", writing.draft)
    save_draft(writing, text, pasted=int(pasted[:9]) if pasted.isdecimal() else 0)
    if "autosave" in request.POST:
        return HttpResponse(status=204)
    if "draft" in request.POST:
        return redirect(request.path + "?saved")
    try:
        submit_draft(assignment, writing)
    except RefusedError:
        return redirect(request.path + "?refused")
    return redirect("crowd:visit", assignment.token)


def _already_sent(request: HttpRequest, assignment: Assignment, esd: Esd) -> HttpResponse:
    """The same list sent again leads on. A changed one must not seem to have been stored."""
    if "steps" in request.POST and not _is_stored(request.POST["steps"], esd, assignment.pool.collection):
        return redirect(request.path + "?sent")
    if request.method != "POST" and "sent" in request.GET:
        return render_visit(request, assignment, "work/already_sent.html", steps=esd.texts)
    return redirect("crowd:visit", assignment.token)


def _is_stored(text: str, esd: Esd, collection: Collection) -> bool:
    try:
        return read_steps(text, collection) == esd.texts
    except RefusedError:
        return False


def _problem_with(writing: Writing, collection: Collection) -> RefusedError | None:
    try:
        read_steps(writing.draft, collection)
    except RefusedError as error:
        return error
    return None


def _show(request: HttpRequest, assignment: Assignment, writing: Writing) -> HttpResponse:
    collection = assignment.pool.collection
    problem = _problem_with(writing, collection) if "refused" in request.GET else None
    scenario = writing.lease.task.target.scenario
    context = {
        "problem": problem,
        "saved": "saved" in request.GET,
        "writing": writing,
        "scenario": scenario,
        "collection": collection,
        "example": example_for(scenario.name),
        "draft_length": MAX_DRAFT_LENGTH,
    }
    return render_visit(request, assignment, "work/write.html", 400 if problem else 200, **context)
