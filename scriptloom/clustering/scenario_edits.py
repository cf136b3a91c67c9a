"""Keeping runs and corrections with a scenario that is renamed or joined, or whose steps are reworded.

`apps.py` connects these functions to the annotation app's signals.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import F

from scriptloom.annotation.imports.esd_plan import is_rewording
from scriptloom.annotation.models import Scenario
from scriptloom.clustering.current_script import count_shown_events
from scriptloom.clustering.models import Run
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.corrections.history import esd_checksums, wordings
from scriptloom.platform.errors import RefusedError


def follow_rewording(
    scenario: Scenario, before: Sequence[values.Esd], after: Sequence[values.Esd], **_: object
) -> None:
    """A correction holds for both wordings, since earlier runs keep the old one."""
    old, new = (esd_checksums(values.Scenario(scenario.name, tuple(esds))) for esds in (before, after))
    for correction in scenario.corrections.all():
        for esd, checksum in old.items():
            if checksum in (known := wordings(correction.checksums.get(esd, []))):
                correction.checksums[esd] = sorted({*known, new[esd]})
        correction.save(update_fields=["checksums"])


def checksums_of_wordings(scenario: Scenario, seen: values.Scenario) -> dict[str, int | list[int]]:
    """For a new correction about the `seen` ESDs, which later or earlier runs may word otherwise."""
    checksums: dict[str, int | list[int]] = dict(esd_checksums(seen))
    esds = {esd.id: esd for esd in seen.esds}
    for row in scenario.esds.all():
        if esd := esds.get(row.name):
            typed = tuple(values.Step(*step) for step in row.uncorrected or row.steps)
            stored = {row.as_value(), values.Esd(row.name, typed)}
            if stored != {esd} and (esd in stored or is_rewording(row, esd)):
                each = (esd_checksums(values.Scenario(seen.name, (one,))) for one in {esd, *stored})
                checksums[row.name] = sorted(found[row.name] for found in each)
    return checksums


def rename_runs(scenario: Scenario, **_: object) -> None:
    """Scores and exports find a run's gold events and answers by the scenario's name."""
    for pk in list(scenario.runs.values_list("pk", flat=True)):
        run = Run.objects.only("inputs", "result", "uncorrected").get(pk=pk)
        for stored in filter(None, (run.inputs, run.result, run.uncorrected)):
            stored["scenario"] = scenario.name
        for question, _answer in run.inputs["corrections"].get("verdicts", ()):
            question[0] = scenario.name
        run.save(update_fields=["inputs", "result", "uncorrected"])


def move_to_target(source: Scenario, target: Scenario, ids: Mapping[str, str], **_: object) -> None:
    """The source's runs are numbered on from the target's, and none of them becomes its current one."""
    if source.gold_drafts.exists():
        raise RefusedError(
            f"Someone is sorting gold events for “{source.name}”. Finish or discard that first."
        )
    count = target.runs.count()
    for correction in source.corrections.all():
        correction.scenario, correction.run_number = target, correction.run_number + count
        correction.seen_edit = _with_ids(correction.seen_edit, ids)
        correction.rebound_edit = _with_ids(correction.rebound_edit, ids)
        correction.checksums = {ids.get(esd, esd): value for esd, value in correction.checksums.items()}
        correction.save()
    for dismissal in source.dismissals.all():
        dismissal.scenario, dismissal.edit = target, _with_ids(dismissal.edit, ids)
        dismissal.save()
    source.runs.update(
        scenario=target,
        is_current=False,
        number=F("number") + count,
        previous_number=F("previous_number") + count,
    )
    rename_runs(target)
    count_shown_events(target)


def _with_ids(value: Any, ids: Mapping[str, str]) -> Any:
    """A stored edit, or a part of one, with these ids for its ESDs."""
    match value:
        case [str() as esd, int() as step]:
            return [ids.get(esd, esd), step]
        case list():
            return [ids.get(item, item) if isinstance(item, str) else _with_ids(item, ids) for item in value]
        case dict():
            return {key: _with_ids(item, ids) for key, item in value.items()}
    return value
