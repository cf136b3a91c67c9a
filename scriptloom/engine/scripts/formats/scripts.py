"""Scripts as JSON, CSV and text."""

import json
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.files.json_files import read_json
from scriptloom.engine.files.records import clean_name, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats.json_shapes import checked, field, items, share
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.formats.stability import (
    stability_from_dict,
    stability_lines,
    stability_to_dict,
)
from scriptloom.engine.scripts.order.flexibility import count_orders, flexible_pairs
from scriptloom.engine.scripts.values import Description, Event, Script

COLUMNS = ("scenario", "event", "label", "esd", "step", "text", "confidence", "rare")

_EXAMPLES = 3


def script_to_dict(script: Script) -> dict[str, Any]:
    return {
        "scenario": script.scenario,
        "events": [_event_to_dict(event) for event in script.events],
        "precedes": [list(pair) for pair in script.precedes],
        "any_order": [list(group) for group in script.any_order],
        "flexible": [list(pair) for pair in script.flexible],
        "order_counts": [list(count) for count in script.order_counts],
        **({"corrected_pairs": list(map(list, script.corrected_pairs))} if script.corrected_pairs else {}),
        "warnings": list(script.warnings),
        **({"stability": stability_to_dict(script.stability)} if script.stability else {}),
    }


def script_from_dict(data: object) -> Script:
    """The inverse of `script_to_dict`. Another program's script may lack labels, shares and confidences.

    Where `flexible` or `order_counts` is missing, as in scripts of release 0.1.0, it comes from the events.
    """
    scenario = field(data, "scenario", str)
    events = tuple(map(_event_from_dict, field(data, "events", list)))
    given = checked(data, dict, "a script")
    return Script(
        scenario=scenario,
        events=events,
        precedes=_pairs(data, "precedes"),
        any_order=tuple(map(_event_ids, field(data, "any_order", list, []))),
        warnings=tuple(checked(text, str, "a warning") for text in field(data, "warnings", list, [])),
        flexible=_pairs(data, "flexible") if "flexible" in given else flexible_pairs(events),
        order_counts=_order_counts(data) if "order_counts" in given else count_orders(events),
        corrected_pairs=_pairs(data, "corrected_pairs"),
        stability=stability_from_dict(given["stability"]) if given.get("stability") else None,
    )


def read_scripts(file: SourceFile) -> list[Script]:
    """The scripts in the JSON that `induce` writes."""
    try:
        data = read_json(file)
    except InputError as error:
        advice = "scripts are read from what `scriptloom induce --format json` writes"
        raise file.error(f"{error.cause}; {advice}", error.line) from None
    try:
        scripts = [script_from_dict(item) for item in field(data, "scripts", list)]
        for script in scripts:
            _check_references(script)
    except InputError as error:
        raise file.error(f"this is not the JSON of `scriptloom induce`: {error.cause}") from None
    return scripts


def scripts_to_json(scripts: Iterable[Script]) -> str:
    return json.dumps({"scripts": list(map(script_to_dict, scripts))}, ensure_ascii=False, indent=1) + "\n"


def scripts_to_csv(scripts: Iterable[Script]) -> str:
    """A row for each step, with its event's stability if that is known. The order of events is not in it."""
    scripts = list(scripts)
    rows = (
        (s.scenario, e.id, e.label, d.esd, d.step, d.text, round(d.confidence, 3), "yes" if e.rare else "no")
        for s in scripts
        for e in s.events
        for d in e.descriptions
    )
    if not any(script.stability for script in scripts):
        return write_csv(COLUMNS, rows)
    figures = {(s.scenario, e.event): e.stability for s in scripts if s.stability for e in s.stability.events}
    return write_csv((*COLUMNS, "stability"), ((*row, figures.get(row[:2])) for row in rows))


def scripts_to_text(scripts: Iterable[Script]) -> str:
    """For reading: each event with its share of the ESDs and a few of its wordings."""
    return "\n".join("".join(f"{line}\n" for line in _text_lines(script)) for script in scripts)


def _text_lines(script: Script) -> Iterator[str]:
    steps = [step for event in script.events for step in event.descriptions]
    main = [event for event in script.events if not event.rare]
    rare = [event for event in script.events if event.rare]
    sizes = counted(len({step.esd for step in steps}), "ESD"), counted(len(steps), "step")
    yield f"{clean_name(script.scenario)}: {counted(len(main), 'event')} from {' and '.join(sizes)}"
    yield ""
    for event in main:
        yield f"{event.id:3}. {clean_name(event.label)}  ({event.share:.0%} of ESDs)"
        if wordings := _other_wordings(event):
            yield f"       {' | '.join(wordings)}"
    shown = {event.id for event in main}
    groups = [ids for group in script.any_order if len(ids := [str(i) for i in group if i in shown]) > 1]
    if groups:
        yield ""
        yield f"  In any order: {'; '.join(', '.join(group) for group in groups)}"
    tied = {pair for group in script.any_order for pair in combinations(sorted(group), 2)}
    if pairs := [f"{a} and {b}" for a, b in script.flexible if {a, b} <= shown and (a, b) not in tied]:
        yield ""
        yield f"  In either order: {'; '.join(pairs)}"
    if rare:
        yield ""
        yield f"  Rare: {' | '.join(clean_name(event.label) for event in rare)}"
    if script.stability:
        yield ""
        yield from stability_lines(script, script.stability)


def _other_wordings(event: Event) -> list[str]:
    wordings = {clean_name(event.label).casefold().strip(" ."): ""}
    for step in sorted(event.descriptions, key=lambda step: -step.confidence):
        text = clean_name(step.text)
        wordings.setdefault(text.casefold().strip(" ."), text)
    return list(wordings.values())[1 : _EXAMPLES + 1]


def _event_to_dict(event: Event) -> dict[str, Any]:
    return {
        "id": event.id,
        "label": event.label,
        "share": event.share,
        "confidence": event.confidence,
        "rare": event.rare,
        "outside": event.outside,
        "descriptions": [
            {"esd": step.esd, "step": step.step, "text": step.text, "confidence": step.confidence}
            for step in event.descriptions
        ],
    }


def _event_from_dict(data: Any) -> Event:
    return Event(
        id=field(data, "id", int),
        label=field(data, "label", str, ""),
        descriptions=tuple(
            Description(
                field(d, "esd", str), field(d, "step", int), field(d, "text", str, ""), share(d, "confidence")
            )
            for d in field(data, "descriptions", list)
        ),
        share=share(data, "share"),
        confidence=share(data, "confidence"),
        rare=field(data, "rare", bool, False),
        outside=field(data, "outside", bool, False),
    )


def _event_ids(value: object) -> tuple[int, ...]:
    return tuple(checked(item, int, "an event's id") for item in checked(value, list, "a group of events"))


def _pairs(data: object, name: str) -> tuple[tuple[int, int], ...]:
    pairs = (_event_ids(items(pair, 2, f"each pair of '{name}'")) for pair in field(data, name, list, []))
    return tuple((first, second) for first, second in pairs)


def _order_counts(data: object) -> tuple[tuple[int, int, int], ...]:
    rows = (items(row, 3, "each entry of 'order_counts'") for row in field(data, "order_counts", list, []))
    numbers = ([checked(item, int, "a number in 'order_counts'") for item in row] for row in rows)
    return tuple((earlier, later, count) for earlier, later, count in numbers)


def _check_references(script: Script) -> None:
    name = quoted(script.scenario)
    ids = {event.id for event in script.events}
    if len(ids) < len(script.events):
        raise InputError(f"two events of {name} have the same id")
    groups = (
        *script.precedes,
        *script.any_order,
        *script.flexible,
        *script.corrected_pairs,
        *(row[:2] for row in script.order_counts),
    )
    if script.stability:
        groups += tuple((one.event,) for one in script.stability.events)
        groups += tuple((one.first, one.second) for one in script.stability.orders)
    if unknown := {event for group in groups for event in group} - ids:
        raise InputError(f"the order of {name} names event {min(unknown)}, which does not exist")
    seen = set()
    for step in (step for event in script.events for step in event.descriptions):
        if step.key in seen:
            raise InputError(f"step {step.step} of ESD {quoted(step.esd)} is listed twice in {name}")
        seen.add(step.key)
