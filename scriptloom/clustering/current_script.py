"""The script that a scenario shows everywhere: its current run, with the corrections in force."""

from collections.abc import Sequence
from functools import lru_cache

from scriptloom.annotation.models import Scenario
from scriptloom.annotation.scenarios import scenario_value
from scriptloom.clustering.models import Correction, Run
from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.corrections.anchors import reanchor
from scriptloom.engine.scripts.corrections.corrected_script import apply_corrections, check_corrections
from scriptloom.engine.scripts.corrections.edits import combine
from scriptloom.engine.scripts.formats import corrections_from_dict

# Cached, since every click on a script's page would otherwise apply all the corrections again.
_apply_cached = lru_cache(maxsize=16)(apply_corrections)


def current_run(scenario: Scenario) -> Run | None:
    return scenario.runs.filter(is_current=True).defer("inputs").first()


def shown_script(scenario: Scenario) -> values.Script | None:
    """`None` before the first run."""
    run = current_run(scenario)
    return corrected_script(scenario, run) if run else None


def corrected_script(scenario: Scenario, run: Run) -> values.Script:
    rows = standing_corrections(scenario)
    if not rows:
        return run.script
    esds = scenario_value(scenario)
    return _apply_cached(run.script, esds, combine(edits_in_force(rows, esds).values()))


def standing_corrections(scenario: Scenario) -> list[Correction]:
    return list(scenario.corrections.filter(undone_at=None).order_by("pk"))


def edits_in_force(rows: Sequence[Correction], esds: values.Scenario) -> dict[int, values.Corrections]:
    """By the correction's id, oldest first. Excluding ESDs can leave one out, until they are used again."""
    edits = anchored_edits(rows, esds)
    if _can_hold(list(edits.values()), esds):
        return edits
    # A correction that named a step of an excluded ESD now names another step in its place, and conflicts
    # with a second correction. The older one holds.
    kept: dict[int, values.Corrections] = {}
    for pk, edit in edits.items():
        if _can_hold([*kept.values(), edit], esds):
            kept[pk] = edit
    return kept


def anchored_edits(rows: Sequence[Correction], esds: values.Scenario) -> dict[int, values.Corrections]:
    names = {esd.id for esd in esds.esds}
    edits = {}
    moved_later: set[values.StepKey] = set()
    for row in reversed(rows):
        keys = ([values.StepKey(*step) for step in steps] for steps in row.stand_ins)
        stand_ins = {anchor: others for anchor, *others in keys}
        edit = reanchor(corrections_from_dict(row.edit), stand_ins, esds=names, avoiding=moved_later)
        if edit != values.Corrections():
            edits[row.pk] = edit
        moved_later.update(step for step, _ in edit.moves)
    return dict(reversed(edits.items()))


def _can_hold(edits: Sequence[values.Corrections], esds: values.Scenario) -> bool:
    try:
        check_corrections(esds, combine(edits))
    except InputError:
        return False
    return True
