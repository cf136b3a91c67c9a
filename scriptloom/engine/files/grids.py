"""Tables whose headings are not known beforehand, such as a survey tool's export."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median_high
from typing import NamedTuple

from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.csv_output import unguard
from scriptloom.engine.files.json_files import json_objects, to_cell, unfolded
from scriptloom.engine.files.limits import MAX_COLUMNS, MAX_ROW_LENGTH, MAX_STEP_LENGTH
from scriptloom.engine.files.records import Cell, Record, clean_name, column_key, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import (
    DELIMITERS,
    TITLE_LINES,
    delimited_rows,
    is_filled,
    is_json,
    refuse_overflow,
)
from scriptloom.engine.files.text import read_text
from scriptloom.engine.files.workbooks import Line, read_sheets

# How the heading starts that a column without one is given.
UNNAMED = "(column"

_SAMPLE_ROWS = 20
_SAMPLE_LINES = 400
_NUMBER = re.compile(r"([0-9]{1,6})")
_LAST_NUMBER = re.compile(r"[0-9]{1,6}(?=[^0-9]*$)")
# Two of these in one row make it a header, whatever stands above it.
_USUAL_HEADING = re.compile(
    r"scenario|activity|task|esd|participant(id)?|author|worker(id)?|respondent(id)?|subject|name|id|email"
    r"|order|position|text|event|answer|description|steps?\d*|(q|event)\d+|timestamp|start(date|time)"
    r"|(response|assignment|collector)id|finished|who|what(todo|happens)?"
)
_LIST_ITEM = re.compile(r" *([-*+]|\d{1,3}[.)]|step \d{1,3}:?) ", re.IGNORECASE)
_LIST_MARKER = re.compile(r"\W*(step ?)?(\d{1,3}|[a-z])?\W*", re.IGNORECASE)


class Row(NamedTuple):
    place: str
    line: int | None
    cells: dict[str, Cell]

    def peek(self, heading: str) -> str:
        """The cell as it looks, for guessing and showing. It never raises."""
        cell = self.cells.get(heading, "")
        return cell.strip() if isinstance(cell, str) else cell.stand_in

    def record(self, heading: str) -> Record:
        """The one cell, since two headings such as Q1_11 and Q11_1 would share a key in a record."""
        return Record(self.place, self.line, {column_key(heading): self.cells.get(heading, "")})

    def text(self, heading: str, *, limit: int = MAX_STEP_LENGTH) -> str:
        return self.record(heading).optional(heading, limit=limit)


@dataclass(frozen=True, slots=True)
class Grid:
    """No two headings are alike. `tabular` is false for text that may as well be a list."""

    file: SourceFile
    line: int
    headings: tuple[str, ...]
    rows: Sequence[Row]
    tabular: bool = True


def read_grid(file: SourceFile, *, top_only: bool = False) -> Grid:
    """The header is found by its usual words, or else as the first row that spans those below it."""
    most = TITLE_LINES + _SAMPLE_ROWS if top_only else None
    if is_archive(file):
        return _workbook_grid(file, most)
    text = read_text(file)
    return _json_grid(file, most) if is_json(file, text) else _delimited_grid(file, text.split("\n"), most)


def series_of(headings: Iterable[str]) -> dict[str, dict[int, str]]:
    """Headings that differ only in a number, in its order, by a name with `*` for it: `Step *`."""
    found: dict[str, dict[int, str]] = {}
    names: dict[str, str] = {}
    for heading in headings:
        if number := _LAST_NUMBER.search(heading):
            name = _LAST_NUMBER.sub("*", heading)
            name = names.setdefault("*".join(map(column_key, name.split("*"))), name)
            found.setdefault(name, {}).setdefault(int(number[0]), heading)
    return {name: dict(sorted(members.items())) for name, members in _join_twice_numbered(found).items()}


def _join_twice_numbered(series: dict[str, dict[int, str]]) -> dict[str, dict[int, str]]:
    """Headings with two numbers that rise together are a series too: `Q4. Step 1`, `Q5. Step 2`."""
    lone = {name: next(iter(members.items())) for name, members in series.items() if len(members) == 1}
    alike: dict[tuple[str, ...], list[str]] = {}
    for name, (_, heading) in lone.items():
        alike.setdefault(tuple(map(column_key, _NUMBER.split(heading)[::2])), []).append(name)
    joined: dict[str, tuple[str, dict[int, str]]] = {}
    for names in alike.values():
        members = dict(lone[name] for name in names)
        if not 1 < len(members) == len(names):
            continue
        rows = [_NUMBER.split(heading) for heading in members.values()]
        pieces = rows[0].copy()
        for place in range(1, len(pieces), 2):
            if len({int(row[place]) - number for row, number in zip(rows, members, strict=True)}) == 1:
                pieces[place] = "*"
        if pieces.count("*") > 1:
            joined |= dict.fromkeys(names, ("".join(pieces), members))
    return dict(joined.get(name, (name, members)) for name, members in series.items())


def _json_grid(file: SourceFile, most: int | None) -> Grid:
    rows = []
    headings: dict[str, str] = {}
    objects = ((place, line, one) for place, line, value in json_objects(file) for one in unfolded(value))
    for place, line, value in islice(objects, most):
        names = (headings.setdefault(clean_name(name).casefold(), clean_name(name)) for name in value)
        cells = (to_cell(item, lists=True) for item in value.values())
        rows.append(Row(place, line, dict(zip(names, cells, strict=True))))
        if len(headings) > MAX_COLUMNS:
            raise file.error(f"the objects have more than the limit of {MAX_COLUMNS:,} keys", line)
    return Grid(file, 1, tuple(headings.values()), rows)


def _workbook_grid(file: SourceFile, most: int | None) -> Grid:
    tables = []
    sheets = read_sheets(file, most_rows=most)
    for title, lines in sheets.items():
        if lines:
            below = [lines[index + 1 : index + _SAMPLE_ROWS] for index in range(min(len(lines), TITLE_LINES))]
            fits = [_fit(line, rows) for line, rows in zip(lines, below, strict=False)]
            index = fits.index(max(fits))
            place = f"{file.name}, sheet {quoted(title)}" if len(sheets) > 1 else file.name
            headings = _headings(lines[index])
            rows = list(_rows(place, lines[index], lines[index + 1 :]))
            tables.append(((fits[index], len(headings)), lines[index][0], headings, rows))
    if not tables:
        raise file.error("the workbook is empty", 1)
    _, line, headings, _ = max(tables, key=lambda table: table[0])
    spellings = {heading.casefold(): heading for heading in headings}
    rows = []
    for _, _, own, some in tables:
        # A sheet that shares most headings goes on with the table. Others are notes.
        if 2 * sum(heading.casefold() in spellings for heading in own) > len(own) > min(1, len(headings) - 1):
            names = {heading: spellings.setdefault(heading.casefold(), heading) for heading in own}
            rows += (row._replace(cells={names[h]: cell for h, cell in row.cells.items()}) for row in some)
    return Grid(file, line, tuple(spellings.values()), rows)


def _delimited_grid(file: SourceFile, lines: list[str], most: int | None) -> Grid:
    filled = (index for index, line in enumerate(lines) if line.strip(DELIMITERS + ' "'))
    starts = list(islice(filled, TITLE_LINES)) or [0]
    # One column, unless a line looks more like the header of several.
    best, start, delimiter, tabular = 0, starts[0], "\x1f", False
    for index in starts:
        line = lines[index]
        if len(line) > MAX_ROW_LENGTH:
            break
        # A heading may hold a line break, so the delimiter can first show up on the next line.
        near = line + "".join(lines[index + 1 : index + 2]) if line.count('"') % 2 else line
        for sign in sorted(filter(near.count, DELIMITERS), key=near.count, reverse=True):
            header, *below = _sample(lines, index, sign) or [(0, [])]
            if (fit := _fit(header, below)) > best:
                best, start, delimiter = fit, index, sign
                tabular = fit > 1 or (index in starts[:4] and _is_regular(line, sign, header, below))
        if best > 1:
            break
    if file.suffix in (".md", ".markdown") and sum(bool(_LIST_ITEM.match(line)) for line in lines) > 1:
        # A table beside a list holds such things as ingredients.
        tabular = tabular and delimiter != "|"
    if file.suffix in (".txt", ".text", ".md", ".markdown", "") and not tabular:
        _refuse_spaced_table(file, [(index, lines[index]) for index in starts])
        return Grid(file, 1, (), [], tabular=False)
    rest = delimited_rows(file, lines, start, delimiter)
    header = next(rest)
    rows = _rows(file.name, header, islice(rest, most), delimiter)
    return Grid(file, header[0], _headings(header), list(rows))


def _refuse_spaced_table(file: SourceFile, lines: Sequence[tuple[int, str]]) -> None:
    """As R and pandas print one. A step has spaces too, so its columns cannot be told apart for certain."""
    for (index, line), (_, below) in pairwise(lines[:5]):
        words = line[:1000].split()
        usual = sum(bool(_USUAL_HEADING.fullmatch(column_key(word))) for word in words)
        is_spaced = all("  " in text.strip() or '"' in text for text in (line, below))
        if 2 * usual > len(words) and not _LIST_ITEM.match(line) and usual > (1 if is_spaced else 2):
            cause = "this is a table with only spaces between its columns; save it with commas or tabs"
            raise file.error(cause, index + 1)


def _sample(lines: list[str], start: int, delimiter: str) -> list[Line]:
    rows: list[Line] = []
    some = (line[:MAX_ROW_LENGTH] + "\n" for line in lines[start : start + _SAMPLE_LINES])
    with suppress(csv.Error):
        for cells in csv.reader(some, delimiter=delimiter, skipinitialspace=True, strict=True):
            if any(map(is_filled, cells)):
                rows.append((0, [*cells[: MAX_COLUMNS + 1]]))
            if len(rows) == _SAMPLE_ROWS:
                break
    return rows


def _fit(header: Line, below: Sequence[Line]) -> int:
    """2 for a row with usual headings, 1 for one that only has a header's shape, else 0."""
    texts = [cell for cell in header[1] if isinstance(cell, str) and cell.strip()]
    if sum(bool(_USUAL_HEADING.fullmatch(column_key(text))) for text in texts) > 1:
        return 2
    spans = bool(below) and _extent(header) >= median_high(map(_extent, below)) > 1
    return int(spans and len(texts) > 1)


def _extent(line: Line) -> int:
    return max((place for place, cell in enumerate(line[1], 1) if is_filled(cell)), default=0)


def _is_regular(line: str, delimiter: str, header: Line, below: Sequence[Line]) -> bool:
    """Whether text is a table, and no list whose steps happen to hold commas, or tabs after their numbers."""
    texts = [str(cell) for cell in header[1] if is_filled(cell)]
    if len(texts) == 2 and _LIST_MARKER.fullmatch(texts[0]):
        return False
    if delimiter == "\t":
        return True
    alike = all(len(cells) == len(header[1]) for _, cells in below)
    unspaced = f"{delimiter} " not in line
    return (unspaced and (alike or len(texts) > 2)) or (alike and len(texts) > 2 and len(below) > 1)


def _headings(header: Line) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    headings = []
    # SurveyMonkey heads only the first box of a question, so its header can end in blanks.
    width = len(header[1]) if "collectorid" in map(column_key, map(str, header[1])) else _extent(header)
    for place, cell in enumerate(header[1][:width], 1):
        name = (clean_name(unguard(cell)) if isinstance(cell, str) else "") or f"{UNNAMED} {place})"
        seen[name.casefold()] += 1
        count = seen[name.casefold()]
        # Forms repeat "Step 1" for each scenario. The mark stands first, so that each is a series of its own.
        headings.append(name if count == 1 else f"({count}) {name}")
    return tuple(headings)


def _rows(place: str, header: Line, lines: Iterable[Line], delimiter: str = "") -> Iterator[Row]:
    headings = _headings(header)
    written = _as_written(header)
    for line in lines:
        number, cells = line
        texts = _as_written(line)
        # A Markdown table has a row of dashes below its header.
        if not texts or texts == written or all("---" in text and not text.strip("-:") for text in texts):
            continue
        if delimiter:
            refuse_overflow(place, line, len(headings), delimiter)
        plain = (unguard(cell) if isinstance(cell, str) else cell for cell in cells)
        yield Row(place, number, dict(zip(headings, plain, strict=False)))


def _as_written(line: Line) -> list[str]:
    return [str(cell).strip(" \ufeff").casefold() for cell in line[1] if is_filled(cell)]
