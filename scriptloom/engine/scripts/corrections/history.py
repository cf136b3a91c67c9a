"""Edits over time: ESDs are replaced after an edit was made, and earlier edits are undone."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.corrections.bindings import Bindings
from scriptloom.engine.scripts.corrections.corrected_script import scenario_of
from scriptloom.engine.scripts.values import Edit, Scenario, Script, StepKey


class StoredEdit(NamedTuple):
    """An edit, and for each ESD that the script had when it was made, a checksum of each of its wordings."""

    edit: Edit
    checksums: Mapping[str, Collection[int]]


def esd_checksums(scenario: Scenario) -> dict[str, int]:
    return {
        esd.id: crc32(json.dumps([[step.number, step.text] for step in esd.steps]).encode())
        for esd in scenario.esds
    }


def edits_in_force(stored: Mapping[int, StoredEdit], scenario: Scenario) -> dict[int, Edit]:
    """The edits, oldest first, as they apply to these ESDs. An ESD whose text has changed counts as new.

    An undo can make two edits contradict, as when it joins two events that were put in order. The later one
    is then left out.
    """
    present = esd_checksums(scenario)
    bindings = Bindings()
    in_force = {}
    for number, (edit, checksums) in stored.items():
        unchanged = {esd for esd, known in checksums.items() if esd not in present or present[esd] in known}
        *events, steps = (
            tuple(step for step in steps if step.esd in unchanged) for steps in (*edit.events, edit.steps)
        )
        applying = replace(edit, events=tuple(events), steps=steps, esds=tuple(sorted(unchanged)))
        try:
            bindings.add(applying)
        except InputError:
            continue
        in_force[number] = applying
    return in_force


def rebind(edit: Edit, uncorrected: Script, earlier: Mapping[int, StoredEdit]) -> Edit:
    """The edit as it would be, had it been made on this script after only the `earlier` ones.

    A name given to a merged event binds the steps of both parts. Without this, undoing the merge would
    leave them together. Each event becomes the one that now has most of its steps.
    """
    keys = _events_after(earlier, uncorrected)
    home = {step: index for index, steps in enumerate(keys) for step in steps}

    def located(seen: tuple[StepKey, ...]) -> tuple[StepKey, ...]:
        index = usual_home([step for step in seen if step not in edit.steps] or seen, home)
        if index is None:
            return seen
        shared = tuple(step for step in seen if home.get(step) == index)
        # Steps that were split off and then merged elsewhere must not take their old event along.
        return shared if edit.kind == "merge" and 2 * len(shared) <= len(keys[index]) else keys[index]

    events = tuple(map(located, edit.events))
    if edit.kind == "merge" and set(events[0]) & set(events[1]):
        events = (max(events, key=len),) * 2
    return replace(edit, events=events)


def _events_after(stored: Mapping[int, StoredEdit], uncorrected: Script) -> list[tuple[StepKey, ...]]:
    """The steps of each event once the edits are made, without those that they put outside the script."""
    bindings = Bindings(edits_in_force(stored, scenario_of(uncorrected)).values())
    groups = bindings.regroup(event.descriptions for event in uncorrected.events)
    return [
        tuple(sorted(step.key for step in group)) for group in groups if group[0].key not in bindings.outside
    ]


def usual_home(steps: Iterable[StepKey], home: Mapping[StepKey, int]) -> int | None:
    """The event that has most of these steps; `None` if they are all gone."""
    counts = Counter(home[step] for step in steps if step in home)
    return counts.most_common(1)[0][0] if counts else None
