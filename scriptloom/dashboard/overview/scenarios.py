"""Where each of a project's scenarios stands."""

from dataclasses import dataclass

from scriptloom.annotation.figures.costs import Cost, costs_by_scenario, esd_shares
from scriptloom.annotation.figures.stage import Stage
from scriptloom.annotation.figures.targets import TargetProgress, esd_counts, target_progress
from scriptloom.annotation.models import Scenario, Track
from scriptloom.clustering.current_script import shown_event_counts
from scriptloom.clustering.figures.tracks import TrackProgress, alignment_shares, track_progress
from scriptloom.clustering.models import Run
from scriptloom.crowd.models import Pool
from scriptloom.platform.models import Project


@dataclass(frozen=True, slots=True)
class ScenarioRow:
    scenario: Scenario
    esds: int
    # Of the current run, if there is one.
    events: int | None
    b_cubed: float | None
    # Only while ESDs are missing.
    collecting: TargetProgress | None
    # Of its unfinished study, or else its latest.
    progress: TrackProgress | None
    esd_cost: Cost
    alignment_cost: Cost

    @property
    def aligning(self) -> bool:
        return bool(
            self.progress and self.progress.track.state in (Track.State.ASKING, Track.State.CLUSTERING)
        )

    @property
    def stage(self) -> Stage:
        if self.collecting and not self.aligning:
            paused = self.collecting.target.collection.pool.state == Pool.State.PAUSED
            return Stage("Collecting paused", "warn") if paused else Stage("Collecting ESDs", "active")
        if self.progress:
            return self.progress.stage
        if not self.esds:
            return Stage("No ESDs")
        return Stage("Not clustered yet") if self.events is None else Stage("Has a script")


def scenario_rows(project: Project) -> list[ScenarioRow]:
    """Scenarios with work under way come first, then those with a study."""
    tracks = track_progress(
        Track.objects.filter(scenario__project=project).prefetch_related("study__pool").order_by("pk")
    )
    latest = {each.track.scenario_id: each for each in sorted(tracks, key=lambda each: not each.finished)}
    current = Run.objects.filter(scenario__project=project, is_current=True)
    events = shown_event_counts(project)
    scores = dict(current.values_list("scenario", "b_cubed"))
    esds = esd_counts(project)
    targets = target_progress(project, esds)
    collecting = {each.target.scenario_id: each for each in targets if each.missing}
    esd_costs = costs_by_scenario(project, esd_shares(project, targets))
    alignment_costs = costs_by_scenario(project, alignment_shares(project, tracks))
    rows = [
        ScenarioRow(
            scenario,
            esds=esds.get(scenario.pk, 0),
            events=events.get(scenario.pk),
            b_cubed=scores.get(scenario.pk),
            collecting=collecting.get(scenario.pk),
            progress=latest.get(scenario.pk),
            esd_cost=esd_costs.get(scenario.pk, Cost()),
            alignment_cost=alignment_costs.get(scenario.pk, Cost()),
        )
        for scenario in project.scenarios.all()
    ]
    return sorted(
        rows,
        key=lambda row: (
            not (row.aligning or row.collecting),
            not row.progress,
            row.scenario.name.casefold(),
        ),
    )
