"""What scripts are scored against: gold events and labelled pairs."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal

from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.files.records import Record, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import read_table
from scriptloom.engine.files.xml_files import is_xml, read_xml
from scriptloom.engine.scripts.formats import descript
from scriptloom.engine.scripts.formats.read_result import Reading
from scriptloom.engine.scripts.values import GoldStep, LabelledPair, StepKey

COLUMNS = ("scenario", "esd", "step", "event")
PAIR_COLUMNS = ("scenario", "first_esd", "first_step", "second_esd", "second_step", "relation", "holds")

_RELATIONS: dict[str, Literal["paraphrase", "precedes"]] = {
    "paraphrase": "paraphrase",
    "precedes": "precedes",
}
_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "t", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0"), False),
}


def read_gold(files: Iterable[SourceFile]) -> Reading[list[GoldStep]]:
    """The gold event of each step, from tables or DeScript's XML. A step in two events is an error."""
    steps: dict[tuple[str, str, int], GoldStep] = {}
    for file in files:
        found = _from_xml(file) if is_xml(file) else _from_table(file)
        first = next(found, None)
        if first is None:
            raise file.error("the file has no gold events", 1)
        for record, step in chain([first], found):
            earlier = steps.setdefault((step.scenario, step.esd, step.step), step)
            if earlier != step:
                events = " and ".join(
                    quoted(s.event) if s.event else "outside the script" for s in (earlier, step)
                )
                raise record.error(
                    f"step {step.step} of ESD {quoted(step.esd)} is placed twice: {events}; keep one"
                )
    return Reading(list(steps.values()))


def read_pairs(files: Iterable[SourceFile]) -> Reading[list[LabelledPair]]:
    pairs = []
    for file in files:
        found = [_pair(record) for record in read_table(file, PAIR_COLUMNS).records]
        if not found:
            raise file.error("the file has no pairs", 1)
        pairs += found
    return Reading(pairs)


def gold_to_csv(gold: Iterable[GoldStep]) -> str:
    return write_csv(COLUMNS, ((step.scenario, step.esd, step.step, step.event) for step in gold))


def _from_table(file: SourceFile) -> Iterator[tuple[Record, GoldStep]]:
    for record in read_table(file, COLUMNS).records:
        event = record.name("event") if record.optional("event") else None
        yield record, GoldStep(record.name("scenario"), record.name("esd"), record.number("step"), event)


def _from_xml(file: SourceFile) -> Iterator[tuple[Record, GoldStep]]:
    root = read_xml(file)
    if root.children and root.children[0].tag == "script":
        raise root.children[0].record.error("this file holds ESDs, not gold events")
    scenario = descript.scenario_of(file, root)
    for label in descript.children(root, "label"):
        event = descript.gold_event(label.record)
        for item in descript.children(label, "item"):
            record = item.record
            yield record, GoldStep(scenario, descript.esd_id(record, "script"), record.number("slot"), event)


def _pair(record: Record) -> LabelledPair:
    relation, holds = record.text("relation"), record.name("holds")
    if relation.lower() not in _RELATIONS:
        raise record.error(f"relation must be paraphrase or precedes, not {quoted(relation)}")
    if holds.lower() not in _TRUTH:
        raise record.error(f"holds must be yes or no, not {quoted(holds)}")
    return LabelledPair(
        record.name("scenario"),
        StepKey(record.name("first_esd"), record.number("first_step")),
        StepKey(record.name("second_esd"), record.number("second_step")),
        _RELATIONS[relation.lower()],
        _TRUTH[holds.lower()],
    )
