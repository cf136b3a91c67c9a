"""Scenarios, with their ESDs and scripts."""

from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from pydantic import ConfigDict

from scriptloom.annotation.models import Esd, Scenario
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR
from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.withdrawal import script_without, withdrawn_esds
from scriptloom.dashboard.api.access import ApiRequest, Id, project_for_researcher
from scriptloom.dashboard.api.pagination import paged
from scriptloom.engine.scripts.formats import script_to_dict
from scriptloom.platform.models import Project

router = Router(tags=["scenarios"])


class ScenarioOut(Schema):
    id: int
    name: str
    esd_count: int = Field(description="Excluded ESDs aside.")
    created_at: datetime


class StepOut(Schema):
    step: int
    text: str


class EsdOut(Schema):
    id: int
    scenario_id: int
    name: str
    steps: list[StepOut]
    author: str | None = Field(None, validation_alias="author.pseudonym", description="A pseudonym.")
    excluded: bool

    @staticmethod
    def resolve_steps(esd: Esd) -> list[dict[str, object]]:
        return [{"step": number, "text": text} for number, text in esd.steps]


class ScriptOut(Schema):
    """One script of `scriptloom induce --format json`, with all its fields."""

    model_config = ConfigDict(extra="allow")

    scenario: str
    events: list[dict[str, Any]]
    precedes: list[tuple[int, int]]
    any_order: list[list[int]]
    flexible: list[tuple[int, int]] = Field(description="Pairs of events that people do in either order.")
    order_counts: list[tuple[int, int, int]] = Field(description="[a, b, n]: n ESDs have a before b.")


@router.get("/projects/{project_id}/scenarios", response=list[ScenarioOut])
@paged
def scenarios(request: ApiRequest, project_id: Id) -> QuerySet[Scenario]:
    return _counted(project_for_researcher(request, project_id)).order_by("pk")


@router.get("/projects/{project_id}/scenarios/{scenario_id}", response=ScenarioOut)
def scenario(request: ApiRequest, project_id: Id, scenario_id: Id) -> Scenario:
    return get_object_or_404(_counted(project_for_researcher(request, project_id)), pk=scenario_id)


@router.get("/projects/{project_id}/scenarios/{scenario_id}/script", response=ScriptOut)
def script(request: ApiRequest, project_id: Id, scenario_id: Id) -> JsonResponse:
    """The current run, with the researchers' corrections."""
    chosen = project_for_researcher(request, project_id).scenarios.filter(pk=scenario_id)
    shown = shown_script(get_object_or_404(chosen))
    if shown is None:
        raise HttpError(404, "This scenario has no script yet.")
    # Not passed through `ScriptOut`, which would drop the fields that it does not name.
    return JsonResponse(script_to_dict(script_without(shown, withdrawn_esds(chosen)[scenario_id])))


@router.get("/projects/{project_id}/esds", response=list[EsdOut])
@paged
def esds(request: ApiRequest, project_id: Id, scenario_id: Id | None = None) -> QuerySet[Esd]:
    project = project_for_researcher(request, project_id)
    rows = (
        Esd.objects.filter(~BY_WITHDRAWN_AUTHOR, scenario__project=project)
        .select_related("author")
        .order_by("pk")
    )
    if scenario_id is not None:
        rows = rows.filter(scenario=get_object_or_404(project.scenarios, pk=scenario_id))
    return rows


def _counted(project: Project) -> QuerySet[Scenario]:
    in_use = Q(esds__excluded=False, esds__staged_by=None)
    return project.scenarios.annotate(esd_count=Count("esds", filter=in_use))
