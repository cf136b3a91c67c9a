"""The screen on which annotators and adjudicators mark one story after another."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from scriptloom.coverage import annotations
from scriptloom.coverage.forms import posted_ids, posted_verdict
from scriptloom.coverage.models import Sample, Story
from scriptloom.coverage.samples import samples_of
from scriptloom.coverage.verdicts import CENTRAL, MISSING, TOUCHED, in_words, label_in, make_verdict
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.review.kinds import Verdict
from scriptloom.review.verdicts import last_review, undo_review, verdicts_on
from scriptloom.review.waiting_work import work_for

# In the session: a verdict that was undone or refused, to show again so that no marks are lost.
_DRAFT = "story_draft"
_ADOPTING_KEYS = "xyz"


@requires(Role.REVIEWER)
@never_cache
def annotate(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    return _screen(request, _sample(project, panel_id), ruling=False)


@requires(Role.RESEARCHER)
@never_cache
def adjudicate(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    return _screen(request, _sample(project, panel_id), ruling=True)


@requires(Role.REVIEWER)
@require_POST
def undo(request: MemberRequest, project: Project, panel_id: int) -> HttpResponse:
    panel, route = _sample(project, panel_id).panel, "coverage:annotate"
    try:
        undone = undo_review(panel, request.user, _posted_id(request, "review"))
    except RefusedError as error:
        messages.error(request, str(error))
    else:
        request.session[_DRAFT] = [undone.case_id, undone.verdict]
        route = "coverage:adjudicate" if undone.is_ruling else route
    return redirect(route, project.pk, panel_id)


def _sample(project: Project, panel_id: int) -> Sample:
    return get_object_or_404(samples_of(project), panel=panel_id, state=Sample.State.READY)


def _posted_id(request: MemberRequest, name: str) -> int:
    if not (ids := posted_ids(request.POST.getlist(name))):
        raise Http404
    return ids[0]


def _screen(request: MemberRequest, sample: Sample, *, ruling: bool) -> HttpResponse:
    if request.method == "POST":
        _judge(request, get_object_or_404(sample.stories, pk=_posted_id(request, "story")), ruling)
        return redirect(request.path)
    story = annotations.next_story(sample, request.user, ruling=ruling)
    work = work_for(request.membership, panel=sample.panel)[0]
    context = {
        "section": "review",
        "sample": sample,
        "ruling": ruling,
        "work": work,
        "left": work.to_adjudicate if ruling else work.to_review,
        "last": last_review(sample.panel, request.user, ruling=ruling),
    }
    if story is None:
        return render(request, "coverage/finished.html", context)
    case_id, draft = request.session.pop(_DRAFT, (None, None))
    opinions = verdicts_on(story.case) if ruling else []
    if case_id != story.case_id:
        draft = make_verdict(missing=(name for verdict in opinions for name in verdict[MISSING]))
    return render(request, "coverage/annotate.html", context | _about(story, draft, opinions))


def _judge(request: MemberRequest, story: Story, ruling: bool) -> None:
    verdict = posted_verdict(request.POST)
    try:
        # A stray Enter must not pass for a verdict.
        if not any(verdict.values()) and "none" not in request.POST:
            raise RefusedError("Mark a scenario, name a missing one, or choose “None of them”.")
        stored = annotations.annotate(story, request.user, verdict, ruling=ruling)
    except RefusedError as error:
        request.session[_DRAFT] = [story.case_id, verdict]
        messages.error(request, str(error))
    else:
        if not stored.counts:
            messages.warning(
                request, "While you were away, that story went to someone else. Their verdict counts."
            )


def _about(story: Story, draft: Verdict, opinions: list[Verdict]) -> dict[str, Any]:
    sample = story.sample
    entries = {entry["ids"][0]: entry["names"] for entry in sample.scenarios}
    marked = [each for verdict in (draft, *opinions) for each in verdict[CENTRAL] + verdict[TOUCHED]]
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
            {"key": key, "verdict": verdict, "words": in_words(verdict, sample.names)}
            for verdict, key in zip(opinions, _ADOPTING_KEYS, strict=False)
        ],
    }
