"""CSV in which no cell becomes a spreadsheet formula, and every cell comes back as it was."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Spreadsheets run a cell that starts with one of these signs, so it gets a leading apostrophe. So does text
# that already has apostrophes before the sign: a reader can then always remove exactly one.
_FORMULA = re.compile(r"['\s]*[=+\-@]")


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that starts like a formula gets a leading apostrophe, which our readers take off again."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(_guard, header))
    writer.writerows(map(_guard, row) for row in rows)
    return output.getvalue()


def csv_bytes(text: str) -> bytes:
    """For a download. Excel needs a byte-order mark to read more than ASCII."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guard(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # The csv module of Python 3.11 would leave a lone \r unquoted, and it would start a row.
    text = cell.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text
