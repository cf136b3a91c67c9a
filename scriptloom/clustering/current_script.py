"""The script that a scenario shows everywhere: its current run, with the corrections in force."""

from functools import lru_cache

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.models import Run
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.corrections.corrected_script import apply_edits, scenario_of
from scriptloom.engine.scripts.corrections.history import StoredEdit, edits_in_force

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
    return {row.pk: row.stored_edit for row in scenario.corrections.filter(undone_at=None).order_by("pk")}


def count_shown_events(scenario: Scenario) -> None:
    """Call this, under the scenario's lock, whenever its corrections or its current run change."""
    if run := current_run(scenario):
        count = sum(not event.rare for event in corrected_script(scenario, run).events)
        Run.objects.filter(pk=run.pk).update(shown_event_count=count)
