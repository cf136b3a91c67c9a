"""The script that a scenario shows everywhere: its current run, with the corrections in force."""

from functools import lru_cache

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.models import Rewording, Run
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.corrections.corrected_script import apply_edits, scenario_of
from scriptloom.engine.scripts.corrections.history import StoredEdit, edits_in_force
from scriptloom.platform.models import Project

# Cached, since every click on a script's page would otherwise apply all the corrections again.
_apply_cached = lru_cache(maxsize=16)(apply_edits)


def current_run(scenario: Scenario) -> Run | None:
    return scenario.runs.filter(is_current=True).defer("inputs").first()


def shown_script(scenario: Scenario) -> values.Script | None:
    """`None` before the first run."""
    run = current_run(scenario)
    return corrected_script(scenario, run) if run else None


def corrected_script(scenario: Scenario, run: Run) -> values.Script:
    script = run.uncorrected_script
    edits = standing_edits(scenario)
    if not edits:
        return script
    return _apply_cached(script, tuple(edits_in_force(edits, scenario_of(script)).values()))


def standing_edits(scenario: Scenario) -> dict[int, StoredEdit]:
    """Those not undone, by the correction's id, oldest first."""
    rows = list(scenario.corrections.filter(undone_at=None).order_by("pk"))
    wordings = Rewording.wordings(scenario) if rows else {}
    return {row.pk: row.stored_edit(wordings) for row in rows}


def count_shown_events(scenario: Scenario) -> None:
    """Call this, under the scenario's lock, whenever its corrections or its current run change."""
    if run := current_run(scenario):
        Run.objects.filter(pk=run.pk).update(shown_event_count=_event_count(scenario, run))


def shown_event_counts(project: Project) -> dict[int, int]:
    """How many events, rare ones aside, each scenario with a run shows, by its id."""
    current = Run.objects.filter(scenario__project=project, is_current=True)
    counts = dict(current.values_list("scenario", "shown_event_count"))
    # Release 0.1.0 stored no such count, and a migration cannot apply corrections.
    if None in counts.values():
        uncounted = current.filter(shown_event_count=None)
        for pk in list(uncounted.values_list("pk", flat=True)):
            run = Run.objects.defer("inputs").get(pk=pk)
            counts[run.scenario_id] = _event_count(run.scenario, run)
            uncounted.filter(pk=pk).update(shown_event_count=counts[run.scenario_id])
    return {scenario: count for scenario, count in counts.items() if count is not None}


def _event_count(scenario: Scenario, run: Run) -> int:
    return sum(not event.rare for event in corrected_script(scenario, run).events)
