"""The page on which a worker judges rewrites, and the researcher's page about that work."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.db.models import Count, Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scriptloom.crowd.models import Assignment, Lease, Pool
from scriptloom.crowd.terms import TermsForm, change_terms
from scriptloom.crowd.views.access import work_page
from scriptloom.crowd.views.page_context import render_visit
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.bad_input import read_id
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.platform.pagination import requested_page
from scriptloom.simplification.models import Document, Question, Reply
from scriptloom.simplification.verdicts import ACCEPTED
from scriptloom.simplification.views.lookups import ready_document
from scriptloom.simplification.worker_review.checks import settled_by_members
from scriptloom.simplification.worker_review.estimates import estimate
from scriptloom.simplification.worker_review.questions import (
    DEFAULT_TERMS,
    SPLIT_REVIEW,
    running_review,
    send_to_workers,
    sendable_splits,
    set_state,
)
from scriptloom.simplification.worker_review.rehearsal import start_rehearsal
from scriptloom.simplification.worker_review.replies import current_lease, record_reply

_STATES = {"pause": Pool.State.PAUSED, "resume": Pool.State.OPEN, "stop": Pool.State.CLOSED}
_PER_PAGE = 25


@work_page
def judge(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if assignment.pool.kind != SPLIT_REVIEW:
        raise Http404
    if request.method == "POST":
        lease_id = read_id(request.POST.get("lease")) or 0
        try:
            record_reply(assignment, lease_id, request.POST.get("answer", ""))
        except RefusedError:
            return redirect(f"{request.path}?unanswered")
        return redirect(request.path)
    if not (lease := current_lease(assignment)):
        return redirect("crowd:visit", assignment.token)
    context = {"lease": lease, "question": lease.task.split_question, "choices": Reply.Choice.choices}
    return render_visit(request, assignment, "work/judge.html", 200, **context)


@requires(Role.RESEARCHER)
def workers(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    document = ready_document(project, pk=document_id)
    review = running_review(document)
    pool = review.pool if review else Pool(kind=SPLIT_REVIEW, **DEFAULT_TERMS)
    action = request.POST.get("action", "")
    form = TermsForm(request.POST if action in ("start", "terms") else None, project=project, pool=pool)
    if request.method == "POST" and not form.errors:
        try:
            _act(request, document, action, form.terms() if form.is_bound else {})
        except RefusedError as error:
            if not form.is_bound:
                messages.error(request, str(error))
            else:
                form.add_error(None, str(error))
        if not form.errors:
            return redirect(request.path)
    sendable = sendable_splits(document).count()
    context = {
        "section": "documents",
        "document": document,
        "review": review,
        "form": form,
        "sendable": sendable,
        "estimate": estimate(project, sendable, pool.assignment_size),
        "accepted": settled_by_members(document.splits.filter(case__decision__verdict=ACCEPTED)).count(),
    }
    return render(request, "simplification/workers.html", context | _progress(request, document))


def _act(request: MemberRequest, document: Document, action: str, terms: dict[str, Any]) -> None:
    if action in ("start", "more"):
        if "public" not in request.POST:
            raise RefusedError("Nothing was sent. Tick the box to confirm that strangers may read this text.")
        send_to_workers(document, terms)
    elif action == "rehearse":
        start_rehearsal(document)
    elif not (review := running_review(document)):
        raise RefusedError("This document is not with workers.")
    elif action == "terms":
        change_terms(review.pool, terms)
        messages.success(request, "The terms are saved.")
    elif action in _STATES:
        set_state(review, _STATES[action])


def _progress(request: MemberRequest, document: Document) -> dict[str, Any]:
    asked = Question.objects.filter(review__document=document, task__grades=False)
    votes = Prefetch("replies", Reply.objects.filter(lease__state=Lease.State.FILLED), to_attr="votes")
    page = requested_page(request, asked.order_by("pk").prefetch_related(votes), _PER_PAGE)
    return {
        "counts": dict(asked.values_list("state").annotate(Count("pk"))),
        "page": page,
        "rows": [(each, Counter(vote.choice for vote in each.votes)) for each in page],
    }
