"""Changing the ids of ESDs in stored runs and corrections, for a scenario that is joined to another."""

from collections.abc import Mapping
from typing import Any

from scriptloom.clustering.models import Run


def give_new_ids(run: Run, ids: Mapping[str, str]) -> None:
    """`ids` has the new ids by the old. The run remembers those that it was made with, and is not saved."""
    original = run.inputs.get("original_ids", {})
    present = (esd for esd, _ in run.inputs["esds"])
    run.inputs["original_ids"] = {ids.get(esd, esd): original.get(esd, esd) for esd in present}
    _rename(run, ids)


def give_original_ids(run: Run) -> None:
    """For repeating it: the methods sort ESDs by id, so other ids can give another script."""
    _rename(run, run.inputs.pop("original_ids", {}))


def with_ids(value: Any, ids: Mapping[str, str]) -> Any:
    """A stored edit, or any nesting of steps and ESDs, with these ids."""
    match value:
        case [str() as esd, int() as step]:
            return [ids.get(esd, esd), step]
        case list():
            return [ids.get(item, item) if isinstance(item, str) else with_ids(item, ids) for item in value]
        case dict():
            return {key: with_ids(item, ids) for key, item in value.items()}
    return value


def _rename(run: Run, ids: Mapping[str, str]) -> None:
    def renamed(esd: str) -> str:
        return ids.get(esd, esd)

    for script in filter(None, (run.result, run.uncorrected)):
        for event in script["events"]:
            for step in event["descriptions"]:
                step["esd"] = renamed(step["esd"])
    for esd in run.inputs["esds"]:
        esd[0] = renamed(esd[0])
    for answer in run.inputs["answers"]:
        answer[0], answer[2] = renamed(answer[0]), renamed(answer[2])
    corrections = run.inputs["corrections"]
    for kind, entries in corrections.items():
        # A choice or a name may read like an id.
        if kind == "verdicts":
            for question, _ in entries:
                question[1], question[3] = renamed(question[1]), renamed(question[3])
        elif kind == "labels":
            corrections[kind] = [[with_ids(step, ids), label] for step, label in entries]
        else:
            corrections[kind] = with_ids(entries, ids)
