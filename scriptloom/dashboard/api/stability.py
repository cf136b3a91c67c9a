"""How far a scenario's script can be trusted."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.stability import (
    judged_script,
    pending_resampling,
    request_stability,
    shown_resampling,
)
from scriptloom.dashboard.api.access import ApiRequest, Id, project_for_researcher
from scriptloom.engine.scripts.formats import script_to_dict

router = Router(tags=["scenarios"])


class StabilityOut(Schema):
    script: dict[str, Any] | None = Field(
        description="With its `stability`, as from `scriptloom induce --stability`. Null until measured."
    )
    run: int | None = Field(description="The number of that script's run.")
    outdated: bool = Field(description="Another run has become the current one since. Post again.")
    progress: float | None = Field(description="From 0 to 1 while the current run is measured, or else null.")
    error: str = Field(description="Why the job failed, if it did.")


@router.post("/projects/{project_id}/scenarios/{scenario_id}/stability", response={202: StabilityOut})
def measure_stability(request: ApiRequest, project_id: Id, scenario_id: Id) -> Status[StabilityOut]:
    """Starts a job, unless the current run has been measured. Read this address until `progress` is null."""
    scenario = get_object_or_404(project_for_researcher(request, project_id).scenarios, pk=scenario_id)
    request_stability(scenario)
    return Status(202, _state(scenario))


@router.get("/projects/{project_id}/scenarios/{scenario_id}/stability", response=StabilityOut)
def stability(request: ApiRequest, project_id: Id, scenario_id: Id) -> StabilityOut:
    return _state(get_object_or_404(project_for_researcher(request, project_id).scenarios, pk=scenario_id))


def _state(scenario: Scenario) -> StabilityOut:
    pending, shown = pending_resampling(scenario), shown_resampling(scenario)
    return StabilityOut(
        script=script_to_dict(judged_script(shown)) if shown else None,
        run=shown.run.number if shown else None,
        outdated=shown is not None and not shown.run.is_current,
        progress=pending.job.progress if pending and pending.job and not pending.error else None,
        error=pending.error if pending else "",
    )
