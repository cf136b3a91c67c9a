"""ESDs from tables, corpus XML and plain text, and to CSV."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import PurePath

from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.files.records import Record, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import MissingColumnsError, read_table
from scriptloom.engine.files.xml_files import Element, is_xml, read_xml
from scriptloom.engine.scripts.formats import descript
from scriptloom.engine.scripts.formats.joined_scenarios import join_scenarios
from scriptloom.engine.scripts.formats.plain_text import plain_text_esds
from scriptloom.engine.scripts.formats.read_result import Reading
from scriptloom.engine.scripts.values import Esd, Scenario, Step

COLUMNS = ("scenario", "esd", "step", "text")

_PLAIN_SUFFIXES = ("", ".txt", ".text", ".md")


def read_esds(files: Iterable[SourceFile]) -> Reading[list[Scenario]]:
    """The scenarios of all the files, in order of first mention. Files of one scenario are joined."""
    parts, warnings = [], list[str]()
    for file in files:
        reading = _read_file(file)
        if not any(scenario.esds for scenario in reading.value):
            raise file.error("the file has no steps", 1)
        parts += [(PurePath(file.name).stem, scenario) for scenario in reading.value]
        warnings += reading.warnings
    joined = join_scenarios(parts)
    return Reading(joined.value, (*warnings, *joined.warnings))


def esds_to_csv(scenarios: Iterable[Scenario]) -> str:
    rows = (
        (s.name, esd.id, step.number, step.text) for s in scenarios for esd in s.esds for step in esd.steps
    )
    return write_csv(COLUMNS, rows)


def is_plain_text(file: SourceFile, error: MissingColumnsError) -> bool:
    """Whether a file without a header is meant as plain text. Excel saves tables as .txt too."""
    return file.suffix in _PLAIN_SUFFIXES and error.found < 2 and not is_archive(file)


def _read_file(file: SourceFile) -> Reading[list[Scenario]]:
    if is_xml(file):
        return _from_xml(file, read_xml(file))
    try:
        table = read_table(file, COLUMNS)
    except MissingColumnsError as error:
        if not is_plain_text(file, error):
            raise
    else:
        return Reading(_from_records(table.records))
    reading = plain_text_esds(file)
    return Reading([Scenario(descript.scenario_of(file), tuple(reading.value))], reading.warnings)


def _from_records(records: Iterable[Record]) -> list[Scenario]:
    scenarios: dict[str, dict[str, dict[int, tuple[str, int | None]]]] = {}
    for record in records:
        scenario, esd = record.name("scenario"), record.name("esd")
        number, text = record.number("step"), record.text("text")
        steps = scenarios.setdefault(scenario, {}).setdefault(esd, {})
        earlier, line = steps.setdefault(number, (text, record.line))
        if earlier != text:
            raise record.error(
                f"step {number} of ESD {quoted(esd)} has two texts: {quoted(text)} here and "
                f"{quoted(earlier)} on line {line}; renumber or remove one"
            )
    return [
        Scenario(
            name,
            tuple(
                Esd(esd, tuple(Step(n, steps[n][0]) for n in sorted(steps))) for esd, steps in esds.items()
            ),
        )
        for name, esds in scenarios.items()
    ]


def _from_xml(file: SourceFile, root: Element) -> Reading[list[Scenario]]:
    if root.children and root.children[0].tag == "label":
        raise root.children[0].record.error("this file holds gold events, not ESDs")
    esds: dict[str, Esd] = {}
    warnings = []
    for script in descript.children(root, "script"):
        name = descript.esd_id(script.record, "id")
        if name in esds:
            raise script.record.error(f"two ESDs have the id {quoted(name)}; give each its own")
        steps = [_step(item) for item in descript.children(script, "item")]
        place = f"{file.name}, line {script.record.line}: ESD {quoted(name)}"
        if not steps:
            warnings.append(f"{place} has no steps and was left out")
            continue
        if any(earlier.number >= later.number for earlier, later in pairwise(steps)):
            warnings.append(
                f"{place} repeats a slot or has one out of order; its steps were renumbered from 1"
            )
            steps = [Step(number, step.text) for number, step in enumerate(steps, 1)]
        esds[name] = Esd(name, tuple(steps))
    return Reading([Scenario(descript.scenario_of(file, root), tuple(esds.values()))], tuple(warnings))


def _step(item: Element) -> Step:
    if item.children:
        raise item.children[0].record.error("an <item> cannot hold other elements; close it first")
    record = item.record
    return Step(record.number("slot"), record.text("original" if record.has("original") else "text"))
