"""The page on which a researcher pastes a story and sees its events."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.models import Tagging
from scriptloom.clustering.taggings import is_outdated, request_tags
from scriptloom.clustering.views.picture import chosen_look, picture
from scriptloom.clustering.views.scenario_page import StepRefs, scenario_view, show, url_of
from scriptloom.engine.language.english import looks_foreign
from scriptloom.engine.scripts.stories.display import pieces
from scriptloom.engine.scripts.stories.values import Tag
from scriptloom.platform.access import MemberRequest
from scriptloom.platform.errors import RefusedError


@scenario_view
def stories(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    """A page that shows tags in place, as coverage's stories do, posts with htmx and gets only the tags."""
    if request.method != "POST":
        return _page(request, scenario)
    text, in_place = (
        request.POST.get("text", "").replace("\r\n", "\n").strip(),
        "HX-Request" in request.headers,
    )
    try:
        found = request_tags(scenario, text)
    except RefusedError as error:
        if in_place:
            return render(request, "clustering/parts/story_tags.html", {"refusal": str(error)})
        return _page(request, scenario, text=text, refusal=str(error))
    return _in_place(request, found) if in_place else redirect(found)


@scenario_view
def tagging(request: MemberRequest, scenario: Scenario, tagging_id: int) -> HttpResponse:
    found = get_object_or_404(scenario.taggings, pk=tagging_id)
    if "in_place" in request.GET:
        return _in_place(request, found)
    if "HX-Request" in request.headers:
        is_waiting = found.result is None and not found.error
        return HttpResponse(status=204) if is_waiting else HttpResponseClientRefresh()
    return _page(request, scenario, found, text=found.text)


def _in_place(request: MemberRequest, found: Tagging) -> HttpResponse:
    context = {"tagging": found, "pieces": _pieces(found)}
    return render(request, "clustering/parts/story_tags.html", context)


def _page(
    request: MemberRequest, scenario: Scenario, found: Tagging | None = None, **context: Any
) -> HttpResponse:
    script = shown_script(scenario)
    if found:
        context |= {"tagging": found, "pieces": _pieces(found), "outdated": is_outdated(found, script)}
        context["foreign"] = looks_foreign(found.text)
    if script:
        refs = StepRefs(scenario)
        links = {event.id: url_of("script", scenario, event=refs.of_event(event)) for event in script.events}
        kinds = found.result if found and found.result and not context["outdated"] else {}
        marks = {one["event"]: kind for kind in ("implied", "tags") for one in kinds.get(kind, ())}
        context["picture"] = drawn = picture(script, links, chosen_look(request), marks)
        context["undrawn"] = [event.label for event in drawn.left_out if event.id in marks]
    return show(request, scenario, "stories", "stories", **context)


def _pieces(found: Tagging) -> list[tuple[str, Tag | None]]:
    return list(pieces(found.text, [Tag(**tag) for tag in found.result["tags"]] if found.result else ()))
