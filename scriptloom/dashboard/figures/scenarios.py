"""Where each of a project's scenarios stands."""

from dataclasses import dataclass

from django.db.models import Count

from scriptloom.annotation.models import Esd, Scenario, Track
from scriptloom.clustering.models import Run
from scriptloom.dashboard.figures.costs import Cost, alignment_shares, costs_by_scenario
from scriptloom.dashboard.figures.tracks import Stage, TrackProgress, track_progress
from scriptloom.platform.models import Project


@dataclass(frozen=True, slots=True)
class ScenarioRow:
    scenario: Scenario
    esds: int
    # Of the current run, if there is one.
    events: int | None
    b_cubed: float | None
    # Of its unfinished study, or else its latest.
    progress: TrackProgress | None
    esd_cost: Cost
    alignment_cost: Cost

    @property
    def under_way(self) -> bool:
        return self.progress is not None and not self.progress.finished

    @property
    def stage(self) -> Stage:
        if self.progress:
            return self.progress.stage
        if not self.esds:
            return Stage("No ESDs")
        return Stage("Not clustered yet") if self.events is None else Stage("Has a script")


def esd_counts(project: Project) -> dict[int, int]:
    esds = Esd.objects.filter(scenario__project=project, excluded=False)
    return dict(esds.values_list("scenario").annotate(Count("pk")))


def scenario_rows(project: Project) -> list[ScenarioRow]:
    """Those with work under way come first, then those that had a study."""
    tracks = track_progress(
        Track.objects.filter(scenario__project=project).prefetch_related("study__pool").order_by("pk")
    )
    latest = {each.track.scenario_id: each for each in sorted(tracks, key=lambda each: not each.finished)}
    current = Run.objects.filter(scenario__project=project, is_current=True)
    runs = {
        key: (events, score)
        for key, events, score in current.values_list("scenario", "event_count", "b_cubed")
    }
    esds = esd_counts(project)
    alignment_costs = costs_by_scenario(project, alignment_shares(project, tracks))
    rows = [
        ScenarioRow(
            scenario,
            esds.get(scenario.pk, 0),
            *runs.get(scenario.pk, (None, None)),
            progress=latest.get(scenario.pk),
            esd_cost=Cost(),
            alignment_cost=alignment_costs.get(scenario.pk, Cost()),
        )
        for scenario in project.scenarios.all()
    ]
    return sorted(rows, key=lambda row: (not row.under_way, not row.progress, row.scenario.name.casefold()))
