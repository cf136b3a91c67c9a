"""Tagging a story with a scenario's script."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from scriptloom.annotation.withdrawal import withdrawn_words
from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.models import Tagging
from scriptloom.clustering.taggings import is_outdated, request_tags
from scriptloom.dashboard.api.access import ApiRequest, Id, project_for_researcher
from scriptloom.engine.language.english import text_warnings

router = Router(tags=["scenarios"])


class StoryIn(Schema):
    text: str


class TaggingOut(Schema):
    id: int
    text: str
    result: dict[str, list[dict[str, Any]]] | None = Field(
        description="`tags`, `implied` and `next`, as from `scriptloom tag`. Null until the job has run."
    )
    error: str = Field(description="Why the job failed, if it did.")
    outdated: bool = Field(description="The script has changed since. Post the story again.")
    warnings: list[str] = Field(description="Such as that the story does not look like English.")

    @staticmethod
    def resolve_result(tagging: Tagging) -> Any:
        return withdrawn_words(tagging.scenario).apply(tagging.result)

    @staticmethod
    def resolve_outdated(tagging: Tagging) -> bool:
        return is_outdated(tagging, shown_script(tagging.scenario))

    @staticmethod
    def resolve_warnings(tagging: Tagging) -> list[str]:
        return text_warnings(tagging.text)


@router.post("/projects/{project_id}/scenarios/{scenario_id}/taggings", response={202: TaggingOut})
def tag_story(request: ApiRequest, project_id: Id, scenario_id: Id, story: StoryIn) -> Status[Tagging]:
    """Starts a job. Read the tagging until it has a `result` or an `error`."""
    scenario = get_object_or_404(project_for_researcher(request, project_id).scenarios, pk=scenario_id)
    return Status(202, request_tags(scenario, story.text))


@router.get("/projects/{project_id}/scenarios/{scenario_id}/taggings/{tagging_id}", response=TaggingOut)
def tagging(request: ApiRequest, project_id: Id, scenario_id: Id, tagging_id: Id) -> Tagging:
    scenario = get_object_or_404(project_for_researcher(request, project_id).scenarios, pk=scenario_id)
    return get_object_or_404(scenario.taggings, pk=tagging_id)
