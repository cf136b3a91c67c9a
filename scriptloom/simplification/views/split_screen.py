"""The screen on which reviewers and adjudicators judge one split after another."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.review.kinds import Verdict
from scriptloom.review.verdicts import last_review, verdicts_on
from scriptloom.review.waiting_work import work_for
from scriptloom.simplification.forms import ChoiceForm, VerdictForm
from scriptloom.simplification.highlights import choices, pieces, surroundings
from scriptloom.simplification.models import Document, Split
from scriptloom.simplification.previews import choose, preview
from scriptloom.simplification.reviews import accept, next_split, refuse, undo
from scriptloom.simplification.verdicts import CORRECTED, REFUSED, Reason, decision_in, faults, make_verdict
from scriptloom.simplification.views.lookups import posted_number, ready_document

# In the session: a verdict that was undone or refused, to show again so that no typing is lost.
_DRAFT = "clause_draft"
_ADOPTING_KEYS = "xyz"


@requires(Role.REVIEWER)
@never_cache
def review(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    return _screen(request, ready_document(project, panel=panel_id), ruling=False)


@requires(Role.RESEARCHER)
@never_cache
def adjudicate(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    return _screen(request, ready_document(project, panel=panel_id), ruling=True)


@requires(Role.REVIEWER)
def rewrite(request: MemberRequest, project: Project, panel_id: int, split_id: int) -> HttpResponse:
    splits = ready_document(project, panel=panel_id).splits.select_related("sentence")
    if not request.membership.is_researcher:
        splits = splits.filter(case__task__leases__member=request.user)
    split, form = get_object_or_404(splits, pk=split_id), ChoiceForm(request.GET)
    if not form.is_valid():
        return HttpResponseBadRequest("Choose an antecedent and an end.", content_type="text/plain")
    try:
        shown = preview(split, choose(split, **form.cleaned_data))
    except RefusedError as error:
        return HttpResponseBadRequest(str(error), content_type="text/plain")
    return render(request, "simplification/rewrite.html", {"preview": shown})


@requires(Role.REVIEWER)
@require_POST
def undo_last(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    document = ready_document(project, panel=panel_id)
    route = "simplification:review"
    try:
        undone = undo(document, request.user, posted_number(request, "review"))
    except RefusedError as error:
        messages.error(request, str(error))
    else:
        request.session[_DRAFT] = [undone.case_id, undone.verdict]
        route = "simplification:adjudicate" if undone.is_ruling else route
    return redirect(route, project.pk, panel_id)


def _screen(request: MemberRequest, document: Document, *, ruling: bool) -> HttpResponse:
    if request.method == "POST":
        try:
            _judge(request, document, ruling)
        except RefusedError as error:
            messages.error(request, str(error))
        return redirect(request.path)
    split = next_split(document, request.user, ruling=ruling)
    work = work_for(request.membership, panel=document.panel)[0]
    context = {
        "section": "review",
        "document": document,
        "ruling": ruling,
        "work": work,
        "left": work.to_adjudicate if ruling else work.to_review,
        "last": last_review(document.panel, request.user, ruling=ruling),
    }
    if split is None:
        return render(request, "simplification/finished.html", context)
    case_id, draft = request.session.pop(_DRAFT, (None, None))
    context |= _about(split, draft if case_id == split.case_id else None)
    if ruling and split.case:
        context["opinions"] = [
            _opinion(split, verdict, key)
            for verdict, key in zip(verdicts_on(split.case), _ADOPTING_KEYS, strict=False)
        ]
    return render(request, "simplification/review.html", context)


def _judge(request: MemberRequest, document: Document, ruling: bool) -> None:
    split, form = (
        get_object_or_404(document.splits, pk=posted_number(request, "split")),
        VerdictForm(request.POST),
    )
    if not form.is_valid():
        raise RefusedError("That verdict could not be read. Please give it again.")
    given = form.cleaned_data
    if given["reason"]:
        stored = refuse(split, request.user, given["reason"], ruling=ruling)
    else:
        decision = choose(split, given["antecedent"], given["end"])
        try:
            stored = accept(split, request.user, decision, text=given["text"], ruling=ruling)
        except RefusedError:
            request.session[_DRAFT] = [split.case_id, make_verdict(CORRECTED, decision, text=given["text"])]
            raise
    if not stored.counts:
        messages.warning(
            request, "While you were away, that clause went to someone else. Their verdict counts."
        )


def _about(split: Split, draft: Verdict | None) -> dict[str, Any]:
    sentence = split.sentence
    decision = decision_in(draft, split.clause) if draft else split.clause.decision
    before, after = surroundings(sentence.paragraph, (sentence.start, sentence.end))
    return {
        "split": split,
        "before": before,
        "after": after,
        "pieces": pieces(sentence.analysis.text, [(word.span, word) for word in sentence.analysis.words]),
        "choices": choices(split, decision),
        "decision": decision,
        "preview": preview(split, decision),
        "wording": draft["text"] if draft else None,
        "reasons": Reason.choices,
    }


def _opinion(split: Split, verdict: Verdict, key: str) -> dict[str, Any]:
    rewritten = preview(split, decision_in(verdict, split.clause)).text
    return {
        "key": key,
        "verdict": verdict,
        "faults": faults(verdict, split.stored_clause),
        "text": None if verdict["verdict"] == REFUSED else verdict["text"] or rewritten,
    }
