"""A researcher's pages about documents."""

from typing import Any

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import capfirst
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from scriptloom.engine.language.english import text_warnings
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.background.queue import retry
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project, Role
from scriptloom.platform.pagination import requested_page
from scriptloom.review.panels import progress_of
from scriptloom.review.waiting_work import work_for
from scriptloom.simplification.documents import (
    add_all,
    change_passing,
    delete_document,
    documents_of,
    request_reanalysis,
)
from scriptloom.simplification.figures import figures_of
from scriptloom.simplification.forms import DocumentForm, KindsForm, PassingForm
from scriptloom.simplification.highlights import difference, pieces
from scriptloom.simplification.missed_clauses import openers
from scriptloom.simplification.models import Document, Original, Paragraph, Question, Sentence
from scriptloom.simplification.outcome import unapplied, with_splits
from scriptloom.simplification.reviews import reopen
from scriptloom.simplification.views.lookups import ready_document

_PER_PAGE = 30


@requires(Role.RESEARCHER)
def listing(request: MemberRequest, project: Project) -> HttpResponse:
    page = requested_page(request, documents_of(project), _PER_PAGE)
    progress = progress_of([each.panel for each in page])
    context = {
        "section": "documents",
        "page": page,
        "rows": [(each, progress[each.panel_id]) for each in page],
        "is_busy": any(each.is_busy for each in page),
    }
    return render(request, "simplification/documents.html", context)


@requires(Role.RESEARCHER)
def add(request: MemberRequest, project: Project) -> HttpResponse:
    form = DocumentForm(request.POST, request.FILES) if request.method == "POST" else DocumentForm()
    if form.is_valid():
        try:
            added = add_all(project, form.documents(), form.plan())
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            for each in form.documents():
                for warning in text_warnings(each.text, each.title):
                    messages.warning(request, f"{capfirst(warning)}.")
            return redirect(added[0]) if len(added) == 1 else redirect("simplification:documents", project.pk)
    return render(request, "simplification/new_document.html", {"section": "documents", "form": form})


@requires(Role.RESEARCHER)
def document(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    found = get_object_or_404(documents_of(project), pk=document_id)
    context: dict[str, Any] = {"section": "documents", "document": found}
    if "HX-Request" in request.headers:
        if found.is_busy:
            return render(request, "simplification/job.html", context)
        return HttpResponseClientRefresh()
    if not found.is_ready:
        return render(request, "simplification/analysis_progress.html", context)
    above = None if found.pass_above is None else round(100 * found.pass_above)
    context |= {
        "figures": figures_of(found),
        "progress": progress_of([found.panel])[found.panel_id],
        "work": work_for(request.membership, panel=found.panel)[0],
        "lacks_reviewers": project.memberships.count() < found.panel.reviews_wanted,
        "passing": PassingForm(
            initial={"pass_above": above, "sample_share": round(100 * found.sample_share)}
        ),
        "kinds_form": KindsForm(initial={"kinds": found.kinds}),
        "with_workers": found.splits.filter(questions__state=Question.State.OPEN).count(),
        "was_sent": found.worker_reviews.exists(),
        "original": Original.objects.filter(document=found).defer("content").first(),
        "left_out": _left_out(found),
    }
    show = request.GET.get("show")
    context |= _changed_sentences(request, found) if show == "changes" else _paragraphs(request, found, show)
    return render(request, "simplification/document.html", context)


def _left_out(document: Document) -> list[tuple[str, str]]:
    sentences = Sentence.objects.filter(paragraph__document=document).exclude(obstacle="")
    return [
        (each.stored_analysis["text"], each.obstacle)
        for each in sentences.order_by("paragraph__number", "start")
    ]


def _changed_sentences(request: MemberRequest, document: Document) -> dict[str, Any]:
    changed = Sentence.objects.filter(paragraph__document=document).exclude(simplified="")
    page = requested_page(request, changed.order_by("paragraph__number", "start"), _PER_PAGE)
    rows = [difference(each.stored_analysis["text"], each.simplified) for each in page]
    return {"show": "changes", "page": page, "differences": rows}


def _paragraphs(request: MemberRequest, document: Document, show: str | None) -> dict[str, Any]:
    paragraphs = document.paragraphs.order_by("number")
    if show == "clauses":
        paragraphs = paragraphs.filter(pk__in=document.splits.values("sentence__paragraph"))
    sentences = Sentence.objects.order_by("start").prefetch_related(with_splits())
    page = requested_page(request, paragraphs.prefetch_related(Prefetch("sentences", sentences)), _PER_PAGE)
    return {"show": show, "page": page, "rows": [_side_by_side(paragraph) for paragraph in page]}


def _side_by_side(paragraph: Paragraph) -> dict[str, Any]:
    sentences = list(paragraph.sentences.all())
    changed = [((each.start, each.end), each) for each in sentences if each.simplified]
    clauses, listed = [], set()
    for sentence in sentences:
        left_out = unapplied(sentence)
        for split in sentence.splits.all():
            start, end = (split.settled_verdict or split.stored_clause)["span"]
            words = paragraph.text[sentence.start + start : sentence.start + end]
            clauses.append((split, words, left_out.get(split.pk)))
            listed.add(sentence.start + split.pronoun_start)
    return {
        "number": paragraph.number,
        "is_markable": any(start not in listed for start, _ in openers(paragraph)),
        "pieces": list(pieces(paragraph.text.rstrip(), changed)),
        "clauses": clauses,
    }


@requires(Role.RESEARCHER)
@require_POST
def passing(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    found, form = ready_document(project, pk=document_id), PassingForm(request.POST)
    try:
        if not form.is_valid():
            raise RefusedError("Give a confidence from 0 to 100, or none, and a share from 1 to 100.")
        change_passing(found, *form.passing())
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect(found)


@requires(Role.RESEARCHER)
@require_POST
def reanalyse(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    found, form = ready_document(project, pk=document_id), KindsForm(request.POST)
    try:
        if not form.is_valid():
            raise RefusedError("Tick at least one kind of split.")
        request_reanalysis(found, form.cleaned_data["kinds"])
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect(found)


@requires(Role.RESEARCHER)
@require_POST
def try_again(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    found = get_object_or_404(documents_of(project), pk=document_id)
    if found.job and found.job.state == Job.State.FAILED:
        retry(found.job)
    return redirect(found)


@requires(Role.RESEARCHER)
@require_POST
def delete(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    found = get_object_or_404(documents_of(project), pk=document_id)
    delete_document(found)
    messages.success(request, f"Deleted “{found.title}”.")
    return redirect("simplification:documents", project.pk)


@requires(Role.RESEARCHER)
@require_POST
def reopen_split(request: MemberRequest, project: Project, document_id: int, split_id: int) -> HttpResponse:
    found = ready_document(project, pk=document_id)
    try:
        ruling = reopen(get_object_or_404(found.splits, pk=split_id), request.user)
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect(found)
    route = "simplification:adjudicate" if ruling else "simplification:review"
    return redirect(route, project.pk, found.panel_id)
