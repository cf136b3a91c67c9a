"""A researcher's corrections as JSON. A step is `[esd, step]`."""

import json
from collections.abc import Mapping
from dataclasses import astuple, fields
from typing import Any

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.json_files import read_json
from scriptloom.engine.files.records import Record, clean_name, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats.choice_cells import read_choice
from scriptloom.engine.scripts.formats.json_shapes import checked, field, items
from scriptloom.engine.scripts.values import Corrections, Edit, Question, StepKey

_PAIRS = ("together", "apart", "precedes", "moves", "either_order")
# Release 0.1.0 wrote all of these for each scenario, and later ones write more.
_FIRST_RELEASE_KINDS = {"together", "apart", "precedes", "moves", "outside", "labels", "verdicts"}


def corrections_to_dict(corrections: Corrections) -> dict[str, Any]:
    return {
        **{kind: [[list(a), list(b)] for a, b in getattr(corrections, kind)] for kind in _PAIRS},
        "outside": [list(step) for step in corrections.outside],
        "labels": [[list(step), label] for step, label in corrections.labels],
        "verdicts": [[list(astuple(question)), choice] for question, choice in corrections.verdicts],
        "edits": list(map(edit_to_dict, corrections.edits)),
    }


def edit_to_dict(edit: Edit) -> dict[str, Any]:
    optional = {"steps": list(map(list, edit.steps)), "label": edit.label, "esds": list(edit.esds)}
    return {
        "kind": edit.kind,
        "events": [list(map(list, steps)) for steps in edit.events],
        **{key: value for key, value in optional.items() if value},
    }


def edit_from_dict(data: object) -> Edit:
    keys = [key.name for key in fields(Edit)]
    for key in checked(data, dict, "each entry of 'edits'"):
        if key not in keys:
            raise InputError(f"an edit has no {quoted(key)}; it may have {', '.join(keys)}")
    events = (checked(steps, list, "each event of an edit") for steps in field(data, "events", list))
    label = field(data, "label", str, "")
    return Edit(
        kind=field(data, "kind", str),
        events=tuple(tuple(map(_step, steps)) for steps in events),
        steps=tuple(map(_step, field(data, "steps", list, []))),
        label=label and _text(label, "label").text("label"),
        esds=tuple(checked(esd, str, "an ESD's id") for esd in field(data, "esds", list, [])),
    )


def corrections_from_dict(data: object) -> Corrections:
    """The inverse of `corrections_to_dict`. Any kind may be missing."""
    kinds = [kind.name for kind in fields(Corrections)]
    for key in checked(data, dict, "a scenario's corrections"):
        if key not in kinds:
            raise InputError(f"{quoted(key)} is no kind of correction; the kinds are {', '.join(kinds)}")

    def pairs(kind: str) -> list[list[Any]]:
        return [items(pair, 2, f"each entry of {kind!r}") for pair in field(data, kind, list, [])]

    def step_pairs(kind: str) -> tuple[tuple[StepKey, StepKey], ...]:
        return tuple((_step(first), _step(second)) for first, second in pairs(kind))

    return Corrections(
        together=step_pairs("together"),
        apart=step_pairs("apart"),
        precedes=step_pairs("precedes"),
        moves=step_pairs("moves"),
        either_order=step_pairs("either_order"),
        edits=tuple(map(edit_from_dict, field(data, "edits", list, []))),
        outside=tuple(map(_step, field(data, "outside", list, []))),
        labels=tuple((_step(step), _text(label, "label").text("label")) for step, label in pairs("labels")),
        verdicts=tuple(
            (_question(question), read_choice(_text(choice, "verdict"), "verdict"))
            for question, choice in pairs("verdicts")
        ),
    )


def corrections_to_json(corrections: Mapping[str, Corrections]) -> str:
    """Corrections by the name of their scenario."""
    data = {scenario: corrections_to_dict(value) for scenario, value in corrections.items()}
    return json.dumps({"corrections": data}, ensure_ascii=False) + "\n"


def read_corrections(file: SourceFile) -> dict[str, Corrections]:
    data = read_json(file)
    try:
        return {
            clean_name(name): corrections_from_dict(value)
            for name, value in field(data, "corrections", dict).items()
        }
    except InputError as error:
        raise file.error(f"this is not a file of corrections: {error.cause}") from None


def is_from_first_release(file: SourceFile) -> bool:
    """Whether release 0.1.0 wrote these corrections, as it did for a run's export."""
    data = read_json(file)
    scenarios = data.get("corrections") if isinstance(data, dict) else None
    return isinstance(scenarios, dict) and any(
        isinstance(kinds, dict) and kinds.keys() == _FIRST_RELEASE_KINDS for kinds in scenarios.values()
    )


def _text(value: object, what: str) -> Record:
    return Record("", None, {what: checked(value, str, f"a {what}")})


def _step(value: object) -> StepKey:
    esd, step = items(value, 2, "a step, [esd, step],")
    return StepKey(checked(esd, str, "an ESD's id"), checked(step, int, "a step's number"))


def _question(value: object) -> Question:
    scenario, esd, step, target = items(
        value, 4, "a question, [scenario, source_esd, source_step, target_esd],"
    )
    return Question(
        clean_name(checked(scenario, str, "a scenario")),
        *_step([esd, step]),
        checked(target, str, "an ESD's id"),
    )
