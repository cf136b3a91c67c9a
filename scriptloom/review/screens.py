"""What every screen for judging cases does: show the next case, take a verdict, undo one, and finish."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from scriptloom.platform.access import MemberRequest
from scriptloom.platform.bad_input import posted_number
from scriptloom.platform.errors import RefusedError
from scriptloom.review.kinds import REVIEW_KINDS, Verdict
from scriptloom.review.models import Case, Panel, Review
from scriptloom.review.verdicts import last_review, undo_review, verdicts_on
from scriptloom.review.waiting_work import work_for

# What is judged: a split, a story.
Item = TypeVar("Item")
# The keys with which an adjudicator adopts the first, second or third reviewer's verdict.
_AGREE_KEYS = "xyz"


class CaseScreen(ABC, Generic[Item]):
    """One request to a panel's screen. With `ruling=True` the member acts as its adjudicator."""

    # It extends review/case_screen.html.
    template: ClassVar[str]
    # The route of the view that calls `undo`. It takes a project's id and a panel's.
    undo_route: ClassVar[str]
    # What the pages call the work.
    verb: ClassVar[str] = "Review"
    past_verb: ClassVar[str] = "reviewed"

    def __init__(self, request: MemberRequest, panel: Panel, result_url: str, *, ruling: bool) -> None:
        self.request = request
        self.panel = panel
        self.result_url = result_url
        self.ruling = ruling
        self.kind = REVIEW_KINDS[panel.kind]
        self._draft_key = f"{self.kind.noun}_draft"

    @abstractmethod
    def next_item(self) -> Item | None:
        """What the member should judge next, leased to them."""

    @abstractmethod
    def case_of(self, item: Item) -> Case: ...

    @abstractmethod
    def item_context(self, item: Item, draft: Verdict | None, opinions: dict[str, Verdict]) -> dict[str, Any]:
        """Values for `template`. In a dispute, `opinions` has each verdict under the key that adopts it."""

    @abstractmethod
    def record_posted_verdict(self) -> Review:
        """Raises `RefusedError`, after calling `keep_draft` if the member would otherwise lose work."""

    def delete_review(self, review_id: int) -> Review:
        return undo_review(self.panel, self.request.user, review_id)

    def verdict_label(self, verdict: Verdict) -> str:
        """A word to show beside the Undo button, if one word can sum the verdict up."""
        return ""

    def keep_draft(self, case_id: int | None, verdict: Verdict) -> None:
        """Have the screen start from this verdict, if that case is the next one shown."""
        self.request.session[self._draft_key] = [case_id, verdict]

    def respond(self) -> HttpResponse:
        """Take a posted verdict, or else show the next case."""
        if self.request.method == "POST":
            self._take_verdict()
            return redirect(self.request.path)
        item = self.next_item()
        context = self._shared_context()
        if item is None:
            return render(self.request, "review/finished.html", context)
        case = self.case_of(item)
        drafted_case_id, draft = self.request.session.pop(self._draft_key, (None, None))
        opinions = dict(zip(_AGREE_KEYS, verdicts_on(case), strict=False)) if self.ruling else {}
        context |= self.item_context(item, draft if drafted_case_id == case.pk else None, opinions)
        return render(self.request, self.template, context)

    def undo(self) -> HttpResponse:
        """Take back the posted review, and return to its case with the verdict filled in."""
        route = self.kind.review_route
        try:
            undone = self.delete_review(posted_number(self.request, "review"))
        except RefusedError as error:
            messages.error(self.request, str(error))
        else:
            self.keep_draft(undone.case_id, undone.verdict)
            if undone.is_ruling:
                route = self.kind.adjudication_route
        return redirect(route, self.panel.project_id, self.panel.pk)

    def _take_verdict(self) -> None:
        try:
            review = self.record_posted_verdict()
        except RefusedError as error:
            messages.error(self.request, str(error))
            return
        if not review.counts:
            messages.warning(
                self.request,
                f"While you were away, that {self.kind.noun} went to someone else. Their verdict counts.",
            )

    def _shared_context(self) -> dict[str, Any]:
        work = work_for(self.request.membership, panel=self.panel)[0]
        last = last_review(self.panel, self.request.user, ruling=self.ruling)
        return {
            "section": "review",
            "screen": self,
            "panel": self.panel,
            "ruling": self.ruling,
            "work": work,
            "left": work.to_adjudicate if self.ruling else work.to_review,
            "last": last,
            "last_label": self.verdict_label(last.verdict) if last else "",
        }
