"""The screen on which reviewers and adjudicators judge one split after another."""

from typing import Any

from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.bad_input import posted_number
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.review.kinds import Verdict
from scriptloom.review.models import Case, Review
from scriptloom.review.screens import CaseScreen
from scriptloom.simplification.forms import ChoiceForm, VerdictForm
from scriptloom.simplification.highlights import choices, pieces, surroundings
from scriptloom.simplification.models import Document, Split
from scriptloom.simplification.previews import choose, preview
from scriptloom.simplification.reviews import accept, next_split, refuse, undo
from scriptloom.simplification.verdicts import (
    CORRECTED,
    REFUSED,
    Reason,
    decision_in,
    faults,
    make_verdict,
    reasons_for,
)
from scriptloom.simplification.views.lookups import ready_document


@requires(Role.REVIEWER)
@never_cache
def review(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    return SplitScreen(request, ready_document(project, panel=panel_id)).respond()


@requires(Role.RESEARCHER)
@never_cache
def adjudicate(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    return SplitScreen(request, ready_document(project, panel=panel_id), ruling=True).respond()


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
    return SplitScreen(request, ready_document(project, panel=panel_id)).undo()


class SplitScreen(CaseScreen[Split]):
    template = "simplification/split_screen.html"
    undo_route = "simplification:undo"

    def __init__(self, request: MemberRequest, document: Document, *, ruling: bool = False) -> None:
        super().__init__(request, document.panel, document.get_absolute_url(), ruling=ruling)
        self.document = document

    def next_item(self) -> Split | None:
        return next_split(self.document, self.request.user, ruling=self.ruling)

    def case_of(self, split: Split) -> Case:
        assert split.case, "next_split finds a split by its case"
        return split.case

    def item_context(
        self, split: Split, draft: Verdict | None, opinions: dict[str, Verdict]
    ) -> dict[str, Any]:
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
            # A reason has the same key for every kind of split.
            "reasons": [
                (key, reason)
                for key, reason in enumerate(Reason, 1)
                if reason in reasons_for(is_relative=split.is_relative)
            ],
            "opinions": [_opinion(split, verdict, key) for key, verdict in opinions.items()],
        }

    def record_posted_verdict(self) -> Review:
        split = get_object_or_404(self.document.splits, pk=posted_number(self.request, "split"))
        form = VerdictForm(self.request.POST)
        if not form.is_valid():
            raise RefusedError("That verdict could not be read. Please give it again.")
        given = form.cleaned_data
        if given["reason"]:
            return refuse(split, self.request.user, given["reason"], ruling=self.ruling)
        decision = choose(split, given["antecedent"], given["end"])
        try:
            return accept(split, self.request.user, decision, text=given["text"], ruling=self.ruling)
        except RefusedError:
            self.keep_draft(split.case_id, make_verdict(CORRECTED, decision, text=given["text"]))
            raise

    def delete_review(self, review_id: int) -> Review:
        return undo(self.document, self.request.user, review_id)

    def verdict_label(self, verdict: Verdict) -> str:
        return "corrected" if verdict["verdict"] == CORRECTED else str(verdict["verdict"])


def _opinion(split: Split, verdict: Verdict, key: str) -> dict[str, Any]:
    rewritten = preview(split, decision_in(verdict, split.clause)).text
    return {
        "key": key,
        "verdict": verdict,
        "faults": faults(verdict, split.stored_clause),
        "text": None if verdict["verdict"] == REFUSED else verdict["text"] or rewritten,
    }
