"""ESDs from tables, corpus XML and lists, and to CSV."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath

from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.files.frames import FrameFile
from scriptloom.engine.files.records import Record, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import MissingColumnsError, read_table
from scriptloom.engine.files.xml_files import Element, is_xml, read_xml
from scriptloom.engine.scripts.formats import descript
from scriptloom.engine.scripts.formats.column_guesses import guess_columns
from scriptloom.engine.scripts.formats.columns import Columns, ColumnsNeededError, has_steps
from scriptloom.engine.scripts.formats.esd_tables import (
    EsdFile,
    StepRow,
    complete_columns,
    from_responses,
    from_step_rows,
)
from scriptloom.engine.scripts.formats.joined_scenarios import join_scenarios
from scriptloom.engine.scripts.formats.lists import list_esds
from scriptloom.engine.scripts.formats.read_result import Reading
from scriptloom.engine.scripts.formats.responses import Responses, read_responses
from scriptloom.engine.scripts.formats.step_text import Tidier
from scriptloom.engine.scripts.values import Esd, Scenario, Step

COLUMNS = ("scenario", "esd", "step", "text")


def read_esds(files: Iterable[SourceFile], columns: Columns | None = None) -> Reading[list[Scenario]]:
    """The scenarios of all the files, in order of first mention. Files of one scenario are joined."""
    given = columns or Columns()
    parts, warnings = [], list[str]()
    for file in files:
        read = read_esd_file(file, lambda table: fitting_columns(table, given), verbatim=given.verbatim)
        parts += [(PurePath(file.name).stem, scenario) for scenario in read.scenarios]
        warnings += read.warnings
        if isinstance(file, FrameFile) and any(scenario.name == file.name for scenario in read.scenarios):
            warnings.append(f"the scenario has no name, and is called {file.name!r}; add a column scenario")
    joined = join_scenarios(parts)
    return Reading(joined.value, (*warnings, *joined.warnings))


def read_esd_file(
    file: SourceFile, choose: Callable[[Responses], Columns], *, verbatim: bool = False
) -> EsdFile:
    """`choose` gives the columns of a table with headings of its own, or raises `ColumnsNeededError`."""
    tidier = Tidier(verbatim=verbatim)
    read = _read_file(file, choose, tidier)
    read.scenarios = [scenario for scenario in read.scenarios if scenario.esds]
    if not read.scenarios:
        raise file.error("the file has no steps", 1)
    read.warnings += tidier.warnings(file.name)
    return read


def is_word_file(file: SourceFile) -> bool:
    # An archive lists its parts' names uncompressed.
    return is_archive(file) and (file.suffix == ".docx" or b"word/document" in file.content)


def esds_to_csv(scenarios: Iterable[Scenario]) -> str:
    rows = (
        (s.name, esd.id, step.number, step.text) for s in scenarios for esd in s.esds for step in esd.steps
    )
    return write_csv(COLUMNS, rows)


def fitting_columns(table: Responses, given: Columns) -> Columns:
    """One choice serves several files, so it is not forced on one whose own headings say enough."""
    try:
        return complete_columns(table, given)
    except ColumnsNeededError:
        if given.steps and guess_columns(table)[1] and not has_steps(table.grid, given):
            return complete_columns(table, Columns())
        raise


def _read_file(file: SourceFile, choose: Callable[[Responses], Columns], tidier: Tidier) -> EsdFile:
    if is_xml(file):
        return _from_xml(file, read_xml(file), tidier)
    if not is_word_file(file):
        try:
            table = read_table(file, COLUMNS)
        except MissingColumnsError as error:
            responses = read_responses(file)
            if responses.grid.tabular:
                is_near = error.found == len(COLUMNS) - 1
                responses = replace(responses, problem=error.cause if is_near else "")
                return from_responses(responses, choose(responses), tidier)
        else:
            return from_step_rows(_step_rows(table.records, tidier), tidier, file.name)
    reading = list_esds(file, tidier)
    scenario = Scenario(descript.scenario_of(file), tuple(reading.value))
    return EsdFile([scenario], list(reading.warnings), is_list=True)


def _step_rows(records: Iterable[Record], tidier: Tidier) -> Iterator[StepRow]:
    for record in records:
        scenario, esd, number = record.name("scenario"), record.name("esd"), record.number("step")
        yield StepRow(record, scenario, esd, number, record.text("text", verbatim=tidier.verbatim))


def _from_xml(file: SourceFile, root: Element, tidier: Tidier) -> EsdFile:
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
        esds[name] = Esd(name, tidier.numbered(steps))
    kept = tuple(esd for esd in esds.values() if esd.steps)
    return EsdFile([Scenario(descript.scenario_of(file, root), kept)], warnings)


def _step(item: Element) -> Step:
    if item.children:
        raise item.children[0].record.error("an <item> cannot hold other elements; close it first")
    record = item.record
    return Step(record.number("slot"), record.text("original" if record.has("original") else "text"))
