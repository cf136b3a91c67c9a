"""The cells of an .xlsx workbook, as text."""

import datetime
from collections.abc import Iterator
from typing import Any

from scriptloom.engine.files.archives import open_archive
from scriptloom.engine.files.limits import MAX_COLUMNS, MAX_ROWS, MAX_WORKBOOK_TAGS
from scriptloom.engine.files.records import Cell, Unusable
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import unify_line_ends

Line = tuple[int, list[Cell]]

# Excel's last row. A sheet may be formatted all the way down and still hold little.
_LAST_ROW = 2**20
_MAX_CELLS = 20 * MAX_ROWS
_DATE = Unusable("was turned into a date by the spreadsheet; format the column as text and type it again")
_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!"}


def read_sheets(file: SourceFile) -> dict[str, list[Line]]:
    """The rows of each visible sheet, with their numbers. Blank rows are left out."""
    import openpyxl  # Slow to import, and most processes never meet a workbook.

    with open_archive(file, "an .xlsx workbook", MAX_WORKBOOK_TAGS) as stream:
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        sheets: dict[str, list[Line]] = {}
        rows = cells = 0
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            lines = sheets[sheet.title] = []
            for number, values in _rows(file, sheet):
                cells += len(values) or 1
                if any(value is not None for value in values):
                    rows += 1
                    lines.append((number, [_cell(value) for value in values]))
                if rows > MAX_ROWS or cells > _MAX_CELLS:
                    limit = f"{MAX_ROWS:,} rows or {_MAX_CELLS:,} cells"
                    raise file.error(f"the workbook has more than the limit of {limit}; split it", number)
        return sheets


def _rows(file: SourceFile, sheet: Any) -> Iterator[tuple[int, tuple[object, ...]]]:
    # The size that a sheet states may be wrong in either direction.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if len(values) > MAX_COLUMNS:
            raise file.error(f"the row has more than the limit of {MAX_COLUMNS:,} columns", number)
        if number > _LAST_ROW:
            raise file.error(f"the sheet has more than the limit of {MAX_ROWS:,} rows; split it")
        yield number, values


def _cell(value: object) -> Cell:
    if value is None:
        return ""
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return _DATE
    if value in _ERRORS:
        return Unusable(f"holds the spreadsheet error {value}; format the column as text and type it again")
    # Excel stores a carriage return within a cell under this name.
    return unify_line_ends(str(value).replace("_x000D_", "\r"))
