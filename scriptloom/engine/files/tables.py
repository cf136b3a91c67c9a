"""Tables from CSV, TSV, .xlsx and JSON Lines. A table is found by the columns that its reader needs."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.csv_output import unguard
from scriptloom.engine.files.json_files import json_records
from scriptloom.engine.files.limits import MAX_COLUMNS, MAX_ROW_LENGTH
from scriptloom.engine.files.records import Cell, Record, Unusable, column_key, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import read_text
from scriptloom.engine.files.workbooks import Line, read_sheets

Columns = Sequence[str]

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".jsonl", ".ndjson", ".json")

DELIMITERS = ",;\t|"
TITLE_LINES = 50
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_TWICE = Unusable("heads two columns; remove or rename one")


class MissingColumnsError(InputError):
    """No row is the header. `found` counts the columns of `layout` in the row that came closest."""

    found = 0
    layout: Columns = ()


@dataclass(frozen=True, slots=True)
class Table:
    """`layout` is the set of columns that was found, and `headings` the whole header as written.

    The records can be read once. Blank rows, and rows that repeat the header, are left out.
    """

    layout: Columns
    headings: tuple[str, ...]
    records: Iterator[Record]


def read_table(file: SourceFile, *layouts: Columns) -> Table:
    """Read the table whose header has all the columns of one layout; of several, the first that fits.

    Columns may come in any order and case, among others, and below a title. Every sheet of a
    workbook that has them is read.
    """
    if is_archive(file):
        return _workbook_table(file, layouts)
    text = read_text(file)
    if is_json(file, text):
        return _json_table(file, layouts)
    return _delimited_table(file, text.split("\n"), layouts)


def is_json(file: SourceFile, text: str) -> bool:
    return file.suffix in (".jsonl", ".ndjson", ".json") or bool(_JSON_START.match(text))


def _json_table(file: SourceFile, layouts: Sequence[Columns]) -> Table:
    records = json_records(file)
    first = next(records, None)
    if first is None:
        raise file.error("the file is empty", 1)
    layout = _fitting_layout((1, list(first.cells)), layouts)
    if layout is None:
        nearest = max(layouts, key=lambda columns: sum(map(first.has, columns)))
        missing = " or ".join(repr(column) for column in nearest if not first.has(column))
        cause = f"the object has no key {missing}; it needs {', '.join(nearest)}"
        error = MissingColumnsError(cause, file=first.file, line=first.line)
        error.found, error.layout = sum(map(first.has, nearest)), nearest
        raise error
    return Table(layout, tuple(first.cells), chain([first], records))


def _delimited_table(file: SourceFile, lines: list[str], layouts: Sequence[Columns]) -> Table:
    # Each line is tried alone, so that a stray quote in a title cannot swallow the header.
    seen: list[Line] = []
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(DELIMITERS + " "))
    for number, line in islice(filled, TITLE_LINES):
        _check_length(file, len(line), number)
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            with suppress(csv.Error):
                header: Line = (
                    number,
                    [*next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))],
                )
                _check_width(file, header)
                if layout := _fitting_layout(header, layouts):
                    # In a table of one column, nobody thinks of quoting commas.
                    delimiter = delimiter if len(header[1]) > 1 else "\x1f"
                    rows = delimited_rows(file, lines, number, delimiter)
                    return Table(layout, _headings(header), _records(file.name, header, rows, delimiter))
                seen.append(header)
    raise _missing_columns(file.name, seen, layouts)


def delimited_rows(file: SourceFile, lines: list[str], header_line: int, delimiter: str) -> Iterator[Line]:
    start, length = header_line + 1, 0

    def feed() -> Iterator[str]:
        nonlocal length
        for line in islice(lines, header_line, None):
            length += len(line)
            _check_length(file, length, start)
            yield line + "\n"

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            row: Line = (start, [*cells])
            _check_width(file, row)
            yield row
            start, length = header_line + reader.line_num + 1, 0
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a quote is open, or a cell is over the limit of {csv.field_size_limit():,} characters"
        else:
            cause = 'a quoted cell does not end with its quote; close it, and write "" for a quote within it'
        raise file.error(cause, start) from None


def _workbook_table(file: SourceFile, layouts: Sequence[Columns]) -> Table:
    sheets = read_sheets(file)
    if not any(sheets.values()):
        raise file.error("the workbook is empty", 1)
    tops = [row for rows in sheets.values() for row in rows[:TITLE_LINES]]
    layout = next(filter(None, (_fitting_layout(row, layouts) for row in tops)), None)
    if layout is None:
        raise _missing_columns(file.name, tops, layouts)
    tables: list[Table] = []
    for title, rows in sheets.items():
        place = f"{file.name}, sheet {quoted(title)}" if len(sheets) > 1 else file.name
        for index, header in enumerate(rows[:TITLE_LINES]):
            if _fitting_layout(header, [layout]):
                tables.append(Table(layout, _headings(header), _records(place, header, rows[index + 1 :])))
                break
        else:
            # Notes are passed over, but a sheet with one misspelt heading must not vanish unnoticed.
            error = _missing_columns(place, rows[:TITLE_LINES], [layout])
            if error.found == len(layout) - 1 > 1:
                raise error
    return Table(layout, tables[0].headings, chain.from_iterable(t.records for t in tables))


def _records(
    place: str, header: Line, rows: Iterable[Line], delimiter: str | None = None
) -> Iterator[Record]:
    keys = _keys(header)
    doubled = {key: _TWICE for key in keys if key and keys.count(key) > 1}
    for number, cells in rows:
        if not any(map(is_filled, cells)):
            continue
        if isinstance(cells[0], str) and column_key(cells[0]) == keys[0] and _keys((number, cells)) == keys:
            continue
        if delimiter:
            refuse_overflow(place, (number, cells), len(keys), delimiter)
        texts = (unguard(cell) if isinstance(cell, str) else cell for cell in cells)
        yield Record(place, number, dict(zip(keys, texts, strict=False)) | doubled)


def refuse_overflow(place: str, row: Line, width: int, delimiter: str) -> None:
    if any(map(is_filled, row[1][width:])):
        cause = f"the row has more cells than the header; put quotes around text that holds {delimiter!r}"
        raise InputError(cause, file=place, line=row[0])


def is_filled(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _headings(header: Line) -> tuple[str, ...]:
    return tuple(unguard(cell).strip() if isinstance(cell, str) else "" for cell in header[1])


def _keys(header: Line) -> list[str]:
    return [column_key(heading[:200]) for heading in _headings(header)]


def _fitting_layout(header: Line, layouts: Sequence[Columns]) -> Columns | None:
    keys = set(_keys(header))
    return next((layout for layout in layouts if keys.issuperset(map(column_key, layout))), None)


def _missing_columns(
    place: str, candidates: Sequence[Line], layouts: Sequence[Columns]
) -> MissingColumnsError:
    """Name what the row that looks most like a header lacks."""
    line, layout, missing = candidates[0][0] if candidates else 1, layouts[0], list(layouts[0])
    for candidate in candidates:
        keys = set(_keys(candidate))
        for columns in layouts:
            lacking = [column for column in columns if column_key(column) not in keys]
            if len(lacking) / len(columns) < len(missing) / len(layout):
                line, layout, missing = candidate[0], columns, lacking
    needed = ", ".join(layout)
    if len(missing) == len(layout):
        cause = f"there is no header row; add one with the column{'s' * (len(layout) > 1)} {needed}"
    else:
        cause = f"the header has no column {' or '.join(map(repr, missing))}; it needs {needed}"
    error = MissingColumnsError(cause, file=place, line=line)
    error.found, error.layout = len(layout) - len(missing), layout
    return error


def _check_length(file: SourceFile, length: int, line: int) -> None:
    if length > MAX_ROW_LENGTH:
        raise file.error(f"the row is longer than the limit of {MAX_ROW_LENGTH:,} characters", line)


def _check_width(file: SourceFile, row: Line) -> None:
    if len(row[1]) > MAX_COLUMNS:
        raise file.error(f"the row has more than the limit of {MAX_COLUMNS:,} columns", row[0])
