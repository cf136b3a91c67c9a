"""What the files of one upload hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from scriptloom.annotation.imports.tables import ANY_TABLE, Choices, describe_table
from scriptloom.engine.errors import InputError
from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.batch_results import is_batch_results
from scriptloom.engine.files.grids import read_grid
from scriptloom.engine.files.limits import MAX_ROWS
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.language.english import scenario_warnings
from scriptloom.engine.scripts import formats, values
from scriptloom.engine.scripts.formats.column_guesses import guess_columns
from scriptloom.engine.scripts.formats.columns import Columns
from scriptloom.engine.scripts.formats.esd_tables import Author, EsdFile
from scriptloom.engine.scripts.formats.esds import fitting_columns, read_esd_file
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.formats.responses import Responses

MAX_SCENARIOS = 500
MAX_UPLOAD_ROWS = 2 * MAX_ROWS

_MOST_ERRORS = 10


class BadFilesError(InputError):
    """One line for each file that cannot be used, so that all can be corrected in one go."""

    def __init__(self, errors: Sequence[InputError]) -> None:
        super().__init__(errors[0].cause, file=errors[0].file, line=errors[0].line)
        self.args = ("\n".join(map(str, errors)),)


@dataclass(frozen=True, slots=True)
class Part:
    """One scenario of one file. `prefix` is for those of its ESD ids that turn out to be taken."""

    prefix: str
    scenario: values.Scenario
    # By ESD id.
    authors: dict[str, Author]
    # The file, if it is a list in plain text or Markdown.
    list_file: SourceFile | None


@dataclass(slots=True)
class Contents:
    parts: list[Part] = field(default_factory=list)
    answers: list[values.Answer] = field(default_factory=list)
    # The workers whose answers came in MTurk's own file.
    mturk_workers: set[str] = field(default_factory=set)
    # The tables that have headings of their own, by signature. One that is not `chosen` was not read.
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    gold: list[values.GoldStep] = field(default_factory=list)
    # The name, kind and number of ESDs, answers or gold steps of each file.
    files: list[tuple[str, formats.Kind, int]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def scenario_names(self) -> list[str]:
        names = {part.scenario.name for part in self.parts}
        names |= {answer.question.scenario for answer in self.answers} | {step.scenario for step in self.gold}
        return sorted(names, key=lambda name: (name.casefold(), name))


def read_contents(
    files: Sequence[SourceFile], choices: Choices, report: Callable[[float, str], None] | None = None
) -> Contents:
    """`report` is told the share that has been read, and a note."""
    contents = Contents()
    errors: list[InputError] = []
    rows = 0
    done, size = 0, sum(len(file.content) for file in files) or 1
    gold_files = []
    for file in files:
        if report:
            report(done / size, f"Reading {file.name}")
        done += len(file.content)
        try:
            kind = formats.detect_kind(file)
            rows += _add_file(contents, file, kind, choices)
            gold_files += [file] * (kind == "gold")
        except InputError as error:
            errors.append(error)
        if rows > MAX_UPLOAD_ROWS:
            raise InputError(
                f"The files have more than the limit of {MAX_UPLOAD_ROWS:,} rows; upload them in parts."
            )
        if len(errors) == _MOST_ERRORS:
            break
    if errors:
        raise BadFilesError(errors)
    if len(gold_files) > 1:
        # Read together, files that contradict each other are refused with the line.
        contents.gold = formats.read_gold(gold_files).value
    if (count := len(contents.scenario_names)) > MAX_SCENARIOS:
        raise InputError(
            f"The files name {counted(count, 'scenario')}, and the limit for one upload is {MAX_SCENARIOS}. "
            "Check the scenario column, or upload them in parts."
        )
    contents.warnings += scenario_warnings(part.scenario for part in contents.parts)
    return contents


def _read_esds(contents: Contents, file: SourceFile, choices: Choices) -> EsdFile | None:
    """`None` for a table whose columns must be chosen first, or chosen again."""
    table: Responses | None = None
    columns: Columns | None = None

    def choose(found: Responses) -> Columns:
        nonlocal table, columns
        table, columns = found, _choice_for(found, choices)
        columns = fitting_columns(found, columns or Columns())
        return columns

    try:
        read = read_esd_file(file, choose)
    except InputError as error:
        if table is None or not table.grid.rows:
            raise
        (guess, settled), chosen = guess_columns(table), _choice_for(table, choices)
        # Where the headings leave no doubt, the fault is in a cell, and no other choice would help.
        if settled and chosen in (None, guess):
            raise
        described = describe_table(table, columns or guess, chosen=False)
        contents.tables[table.signature] = described | {"refusal": str(error), "was_tried": bool(chosen)}
        return None
    if table and columns:
        contents.tables.setdefault(table.signature, describe_table(table, columns, chosen=True))
    return read


def _choice_for(table: Responses, choices: Choices) -> Columns | None:
    choice = choices.get(ANY_TABLE) or choices.get(table.signature)
    return Columns(**choice) if choice else None


def _add_file(contents: Contents, file: SourceFile, kind: formats.Kind, choices: Choices) -> int:
    """Say how many rows that was."""
    if kind == "esds":
        read = _read_esds(contents, file, choices)
        if read is None:
            return 0
        list_file = file if read.is_list and not is_archive(file) else None
        prefix = PurePath(file.name).stem
        for scenario in read.scenarios:
            keys = ((scenario.name, esd.id) for esd in scenario.esds)
            authors = {key[1]: read.authors[key] for key in keys if key in read.authors}
            contents.parts.append(Part(prefix, scenario, authors, list_file))
        contents.warnings += read.warnings
        esds = [esd for scenario in read.scenarios for esd in scenario.esds]
        contents.files.append((file.name, kind, len(esds)))
        return sum(len(esd.steps) for esd in esds)
    if kind == "answers":
        reading = formats.read_answers([file])
        answers = reading.value
        if not answers:
            raise file.error("the file has no answers", 1)
        contents.answers += answers
        contents.warnings += reading.warnings
        if is_batch_results(read_grid(file, top_only=True).headings):
            contents.mturk_workers.update(answer.worker for answer in answers)
        count = len(answers)
    else:
        gold = formats.read_gold([file]).value
        contents.gold += gold
        count = len(gold)
    contents.files.append((file.name, kind, count))
    return count
