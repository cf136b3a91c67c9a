"""The cells of an .xlsx workbook, as text."""

import datetime
from collections.abc import Iterator
from itertools import islice
from typing import Any

from scriptloom.engine.files.archives import open_archive
from scriptloom.engine.files.limits import MAX_COLUMNS, MAX_ROWS, MAX_WORKBOOK_TAGS
from scriptloom.engine.files.records import DATE, NO_VALUE, Cell, spreadsheet_error
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import unify_line_ends

Line = tuple[int, list[Cell]]

# Excel's last row. A sheet may be formatted all the way down and still hold little.
_LAST_ROW = 2**20
_MAX_CELLS = 20 * MAX_ROWS


def read_sheets(file: SourceFile, *, most_rows: int | None = None) -> dict[str, list[Line]]:
    """The rows of each visible sheet, or its first ones, with their numbers. Blank rows are left out."""
    import openpyxl  # Slow to import, and most processes never meet a workbook.

    with open_archive(file, "an .xlsx workbook", MAX_WORKBOOK_TAGS) as stream:
        workbook = openpyxl.load_workbook(stream, read_only=True, keep_links=False)
        sheets: dict[str, list[Line]] = {}
        rows = cells = 0
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            lines = sheets[sheet.title] = []
            for number, row in _rows(file, sheet):
                cells += len(row) or 1
                if any(cell.value is not None for cell in row):
                    rows += 1
                    lines.append((number, [_cell(cell) for cell in row]))
                if rows > MAX_ROWS or cells > _MAX_CELLS:
                    limit = f"{MAX_ROWS:,} rows or {_MAX_CELLS:,} cells"
                    raise file.error(f"the workbook has more than the limit of {limit}; split it", number)
                if len(lines) == most_rows:
                    break
        # openpyxl gives either the formulas or their stored values, so those take a second reading.
        if titles := [title for title, lines in sheets.items() if any(map(_has_formula, lines))]:
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            for title in titles:
                _fill_in_values(sheets[title], _rows(file, workbook[title]))
        return sheets


def _has_formula(line: Line) -> bool:
    return any(cell is NO_VALUE for cell in line[1])


def _fill_in_values(lines: list[Line], stored: Iterator[tuple[int, tuple[Any, ...]]]) -> None:
    by_number = dict(filter(_has_formula, lines))
    for number, row in islice(stored, max(by_number)):
        cells = by_number.get(number, [])
        for place, (cell, value) in enumerate(zip(cells, row, strict=False)):
            # A formula whose value is empty text has the type "str".
            if cell is NO_VALUE and (value.value is not None or value.data_type == "str"):
                cells[place] = _cell(value)


def _rows(file: SourceFile, sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    # The size that a sheet states may be wrong in either direction.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(), 1):
        if len(values) > MAX_COLUMNS:
            raise file.error(f"the row has more than the limit of {MAX_COLUMNS:,} columns", number)
        if number > _LAST_ROW:
            raise file.error(f"the sheet has more than the limit of {MAX_ROWS:,} rows; split it")
        yield number, values


def _cell(cell: Any) -> Cell:
    if cell.data_type == "f":
        return NO_VALUE
    if cell.value is None:
        return ""
    if isinstance(cell.value, datetime.date | datetime.time | datetime.timedelta):
        return DATE
    if cell.data_type == "e":
        return spreadsheet_error(str(cell.value))
    # Excel stores a carriage return within a cell under this name.
    return unify_line_ends(str(cell.value).replace("_x000D_", "\r"))
