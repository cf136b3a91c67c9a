"""The screen on which annotators and adjudicators mark one story after another."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from scriptloom.coverage import annotations
from scriptloom.coverage.forms import posted_verdict
from scriptloom.coverage.models import Sample, Story
from scriptloom.coverage.samples import samples_of
from scriptloom.coverage.verdicts import CENTRAL, MISSING, TOUCHED, in_words, label_in, make_verdict
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.bad_input import posted_number
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.review.kinds import Verdict
from scriptloom.review.models import Case, Review
from scriptloom.review.screens import CaseScreen


@requires(Role.REVIEWER)
@never_cache
def annotate(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    return StoryScreen(request, _sample(project, panel_id)).respond()


@requires(Role.RESEARCHER)
@never_cache
def adjudicate(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    return StoryScreen(request, _sample(project, panel_id), ruling=True).respond()


@requires(Role.REVIEWER)
@require_POST
def undo(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    return StoryScreen(request, _sample(project, panel_id)).undo()


def _sample(project: Project, panel_id: int) -> Sample:
    return get_object_or_404(samples_of(project), panel=panel_id, state=Sample.State.READY)


class StoryScreen(CaseScreen[Story]):
    template = "coverage/story_screen.html"
    undo_route = "coverage:undo"
    verb = "Annotate"
    past_verb = "annotated"

    def __init__(self, request: MemberRequest, sample: Sample, *, ruling: bool = False) -> None:
        super().__init__(request, sample.panel, sample.get_absolute_url(), ruling=ruling)
        self.sample = sample

    def next_item(self) -> Story | None:
        return annotations.next_story(self.sample, self.request.user, ruling=self.ruling)

    def case_of(self, story: Story) -> Case:
        return story.case

    def item_context(
        self, story: Story, draft: Verdict | None, opinions: dict[str, Verdict]
    ) -> dict[str, Any]:
        if draft is None:
            draft = make_verdict(missing=(name for verdict in opinions.values() for name in verdict[MISSING]))
        entries = {entry["ids"][0]: entry["names"] for entry in self.sample.scenarios}
        marked = [
            each for verdict in (draft, *opinions.values()) for each in verdict[CENTRAL] + verdict[TOUCHED]
        ]
        return {
            "story": story,
            "rows": [
                {"id": each, "names": entries[each], "label": label_in(draft, each)}
                for each in dict.fromkeys([*story.suggestions, *marked])
                if each in entries
            ],
            "missing": "; ".join(draft[MISSING]),
            "everything": list(entries.items()),
            "opinions": [
                {"key": key, "verdict": verdict, "words": in_words(verdict, self.sample.names)}
                for key, verdict in opinions.items()
            ],
        }

    def record_posted_verdict(self) -> Review:
        story = get_object_or_404(self.sample.stories, pk=posted_number(self.request, "story"))
        verdict = posted_verdict(self.request.POST)
        try:
            # Enter sends the form even when nothing is marked, so "no scenario" needs its own button.
            if not any(verdict.values()) and "none" not in self.request.POST:
                raise RefusedError("Mark a scenario, name a missing one, or choose “None of them”.")
            return annotations.annotate(story, self.request.user, verdict, ruling=self.ruling)
        except RefusedError:
            self.keep_draft(story.case_id, verdict)
            raise
