"""ESDs from a table: with a row for each step, or with a row for each person."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scriptloom.engine.files.grids import Row
from scriptloom.engine.files.limits import MAX_ROW_LENGTH
from scriptloom.engine.files.records import Record, clean_name, column_key, quoted
from scriptloom.engine.scripts.formats import descript
from scriptloom.engine.scripts.formats.column_guesses import guess_columns
from scriptloom.engine.scripts.formats.columns import (
    ROLES,
    Columns,
    columns_needed,
    find_column,
    step_columns,
    step_number,
)
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.formats.responses import WORKER, Responses
from scriptloom.engine.scripts.formats.step_lists import is_list, split_steps, split_whole_esd
from scriptloom.engine.scripts.formats.step_text import Tidier
from scriptloom.engine.scripts.values import Esd, Scenario, Step

_PROVIDERS = {"prolificpid": "prolific", "prolificid": "prolific", "mturkid": "mturk", "workerid": "mturk"}
_AT_PUNCTUATION = "took the commas or full stops in {} for the ends of steps"
_ONE_STEP = "found just one step in {}"


class Author(NamedTuple):
    provider: str
    id: str


@dataclass(slots=True)
class EsdFile:
    """What one file holds. `authors` are by scenario and ESD id, where they are a provider's workers."""

    scenarios: list[Scenario]
    warnings: list[str] = field(default_factory=list)
    authors: dict[tuple[str, str], Author] = field(default_factory=dict)
    is_list: bool = False


class StepRow(NamedTuple):
    record: Record
    scenario: str
    esd: str
    number: int
    text: str


def from_step_rows(rows: Iterable[StepRow], tidier: Tidier, file: str) -> EsdFile:
    scenarios: dict[str, dict[str, dict[int, tuple[str, int | None]]]] = {}
    for record, scenario, esd, number, text in rows:
        steps = scenarios.setdefault(scenario, {}).setdefault(esd, {})
        earlier, line = steps.setdefault(number, (text, record.line))
        if earlier != text:
            raise record.error(
                f"step {number} of ESD {quoted(esd)} has two texts: {quoted(text)} here and "
                f"{quoted(earlier)} on line {line}; renumber or remove one"
            )
    found = []
    for name, esds in scenarios.items():
        read = (Esd(esd, _numbered(steps, tidier)) for esd, steps in esds.items())
        found.append(Scenario(name, tuple(esd for esd in read if esd.steps)))
    broken = [s.text for scenario in found for esd in scenario.esds for s in esd.steps if "\n" in s.text]
    warning = f"{file}: kept {counted(len(broken), 'cell')} of several lines as one step each, such as "
    return EsdFile(found, [warning + quoted(broken[0])] if broken and not tidier.verbatim else [])


def _numbered(steps: dict[int, tuple[str, int | None]], tidier: Tidier) -> tuple[Step, ...]:
    first = steps[min(steps)][0]
    # No other row's number is in the way, so a whole list in the only cell can be taken apart.
    if len(steps) == 1 and not tidier.verbatim and len(parts := split_steps(first)) > 1:
        return tidier.steps(map(clean_name, parts))
    return tidier.numbered(Step(number, steps[number][0]) for number in sorted(steps))


def complete_columns(responses: Responses, given: Columns) -> Columns:
    """The given choice, with a guess for what it leaves open. Steps are guessed only where beyond doubt."""
    if not responses.grid.rows:
        cause = responses.problem or "the file has no steps"
        raise responses.grid.file.error(cause + _left_out(responses), responses.grid.line)
    guess, settled = guess_columns(responses)
    if not given.steps and not settled:
        raise columns_needed(responses.grid, guess, responses.problem)
    steps = given.steps or guess.steps
    taken = {h for headings in step_columns(responses.grid, steps, {}).values() for h in headings}
    roles = {}
    for role in ROLES:
        if (name := getattr(given, role)) is None:
            name = getattr(guess, role)
            name = "" if name in taken or (role == "order" and len(taken) > 1) else name
        roles[role] = name and find_column(responses.grid, name)
    return Columns(steps, roles["author"], roles["scenario"], roles["order"])


def from_responses(responses: Responses, columns: Columns, tidier: Tidier) -> EsdFile:
    """`columns` must be complete."""
    grid = responses.grid
    groups = step_columns(grid, columns.steps, responses.labels)
    headings = [heading for some in groups.values() for heading in some]
    if columns.order and columns.author and len(headings) > 1:
        raise grid.file.error("a table with a row for each step needs just one column of steps")
    if columns.order or (len(headings) == 1 and _has_row_for_each_step(responses, columns, headings[0])):
        rows = (
            # Where several columns hold steps, each is one person's.
            row._replace(esd=heading) if headings[1:] else row
            for name, some in groups.items()
            for heading in some
            for row in _step_rows(responses, columns, name, heading)
        )
        read = from_step_rows(rows, tidier, grid.file.name)
        if provider := _PROVIDERS.get(column_key(columns.author or "")):
            read.authors = {(s.name, e.id): Author(provider, e.id) for s in read.scenarios for e in s.esds}
    else:
        read = _from_person_rows(responses, columns, groups, tidier)
    read.warnings[:0] = responses.warnings
    if not any(scenario.esds for scenario in read.scenarios):
        raise grid.file.error(f"no row has a step in {quoted(headings[0])}{_left_out(responses)}", grid.line)
    return read


def _left_out(responses: Responses) -> str:
    return "".join(f"; {text.removeprefix(responses.grid.file.name + ': ')}" for text in responses.warnings)


def _has_row_for_each_step(responses: Responses, columns: Columns, heading: str) -> bool:
    rows = responses.grid.rows
    owners = {(row.peek(columns.author or ""), row.peek(columns.scenario or "")) for row in rows}
    if not columns.author or len(owners) == len(rows):
        return False
    return 2 * sum(is_list(row.peek(heading)) for row in rows) < len(rows)


def _step_rows(responses: Responses, columns: Columns, name: str, heading: str) -> Iterator[StepRow]:
    """With no column of authors, a new ESD starts where the steps' numbers start again."""
    seen: Counter[tuple[str, str]] = Counter()
    esds: Counter[str] = Counter()
    last: dict[str, int] = {}
    for row in responses.grid.rows:
        if not (text := row.text(heading)):
            continue
        scenario = _scenario(responses, columns, name, row)
        author = row.record(columns.author).name(columns.author) if columns.author else ""
        seen[scenario, author] += 1
        number = _number(row, columns.order) if columns.order else seen[scenario, author]
        esds[scenario] += number <= last.get(scenario, number)
        last[scenario] = number
        yield StepRow(row.record(heading), scenario, author or str(esds[scenario]), number, text)


def _number(row: Row, heading: str) -> int:
    number = step_number(row.text(heading))
    return row.record(heading).number(heading) if number is None else number


def _from_person_rows(
    responses: Responses, columns: Columns, groups: dict[str, list[str]], tidier: Tidier
) -> EsdFile:
    grid, read = responses.grid, EsdFile([])
    scenarios: dict[str, dict[str, Esd]] = defaultdict(dict)
    notes: Counter[str] = Counter()
    uses: Counter[tuple[str, str]] = Counter()
    for index, row in enumerate(grid.rows, 1):
        lists = {name: tidier.steps(_texts(row, groups[name])) for name in groups}
        notes["left out {} with no steps"] += not any(lists.values())
        for name, steps in lists.items():
            if not steps:
                continue
            scenario = _scenario(responses, columns, name, row)
            esd = given = _id(row, columns.author or "") or (f"row {index}" if columns.author else str(index))
            while esd in scenarios[scenario]:
                uses[scenario, given] += 1
                esd = f"{given[:190]} ({uses[scenario, given] + 1})"
            notes["added a number to the id of {} whose author had one already"] += esd != given
            if len(groups[name]) == 1 and not is_list(row.peek(groups[name][0])):
                notes[_AT_PUNCTUATION if len(steps) > 1 else _ONE_STEP] += 1
            scenarios[scenario][esd] = Esd(esd, steps)
            if author := _author(responses, columns, row):
                read.authors[scenario, esd] = author
    read.scenarios = [Scenario(name, tuple(esds.values())) for name, esds in scenarios.items()]
    if all(len(esd.steps) == 1 for esds in scenarios.values() for esd in esds.values()):
        notes[_ONE_STEP], notes["every ESD has just one step; check the choice of columns"] = 0, 1
    read.warnings = [f"{grid.file.name}: {note.format(counted(n, 'row'))}" for note, n in notes.items() if n]
    return read


def _texts(row: Row, headings: Sequence[str]) -> Iterator[str]:
    split = split_steps if len(headings) > 1 else split_whole_esd
    for heading in headings:
        for part in split(row.text(heading, limit=MAX_ROW_LENGTH)):
            yield " ".join(Record(row.place, row.line, {"astep": part}).optional("a step").split("\n"))


def _id(row: Row, heading: str) -> str:
    return row.record(heading).name(heading) if heading and clean_name(row.text(heading)) else ""


def _scenario(responses: Responses, columns: Columns, name: str, row: Row) -> str:
    """`name` is what stands before the `=` of the steps' columns."""
    if name.startswith("{") and name.endswith("}"):
        heading = (
            name[1:-1] if name[1:-1] in responses.grid.headings else find_column(responses.grid, name[1:-1])
        )
        return row.record(heading).name(heading)
    if name:
        return name
    if columns.scenario:
        return row.record(columns.scenario).name(columns.scenario)
    return descript.scenario_of(responses.grid.file)


def _author(responses: Responses, columns: Columns, row: Row) -> Author | None:
    for heading in [WORKER] if responses.from_mturk else [columns.author or "", *responses.grid.headings]:
        if (provider := _PROVIDERS.get(column_key(heading))) and (worker := _id(row, heading)):
            return Author(provider, worker)
    return None
