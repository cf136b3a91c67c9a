"""The batch-results file of MTurk's requester site: a row for each assignment."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from scriptloom.engine.files.grids import series_of
from scriptloom.engine.files.limits import MAX_COLUMNS, MAX_ROW_LENGTH
from scriptloom.engine.files.records import Record, column_key, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import read_table

# Newer task templates put all of a form's fields into this one column, as JSON.
_PACKED = "Answer.taskAnswers"
_ZONES = {"PST": "-0800", "PDT": "-0700", "UTC": "+0000", "GMT": "+0000"}
_TIME_FORMATS = ("%a %b %d %H:%M:%S %z %Y", "%Y-%m-%d %H:%M:%S %z")
MTURK_COLUMNS = ("AssignmentId", "WorkerId", "AssignmentStatus")


@dataclass(frozen=True, slots=True)
class BatchResults:
    """`columns` are those of the task's inputs and answers. `rows` are in the order of submission."""

    file: SourceFile
    columns: tuple[str, ...]
    rows: tuple[Record, ...]
    rejected: int
    # Not yet rejected on MTurk, but with a reason in the column Reject.
    marked: int

    def series(self) -> dict[str, dict[int, str]]:
        """Columns that differ only in a number, by a name with `*` for it: `Answer.step*`."""
        return series_of(self.columns)

    def require(self, name: str) -> dict[int, str] | str:
        """The series or the single column of this name."""
        if name in self.columns:
            return name
        if members := self.series().get(name):
            return members
        raise self.file.error(f"there is no column {quoted(name)}", 1)


def is_batch_results(headings: Iterable[str]) -> bool:
    return set(map(column_key, headings)).issuperset(map(column_key, MTURK_COLUMNS))


def read_batch_results(file: SourceFile) -> BatchResults:
    """Work that is rejected, or marked to be, is left out. Of rows for one assignment, the last holds."""
    table = read_table(file, MTURK_COLUMNS)
    columns = dict.fromkeys(name for name in table.headings if re.match(r"(?i)(input|answer)\W", name))
    rows = {}
    for record in table.records:
        packed = dict(_packed_fields(record))
        columns |= dict.fromkeys(packed)
        if len(columns) > MAX_COLUMNS:
            raise record.error(f"the answers have more than the limit of {MAX_COLUMNS:,} fields")
        # An empty text box comes as {}.
        cells = {key: "" if cell == "{}" else cell for key, cell in record.cells.items()}
        cells |= {column_key(name): text for name, text in packed.items()}
        rows[record.name("AssignmentId")] = Record(record.file, record.line, cells)
    if not rows:
        raise file.error("the file has no assignments", 1)
    standing = [row for row in rows.values() if row.text("AssignmentStatus").lower() != "rejected"]
    kept = [row for row in standing if not row.optional("Reject")]
    # Where a spreadsheet has rewritten the times, the file's own order is the best that is known.
    with suppress(ValueError):
        kept = sorted(kept, key=lambda row: _time(row.optional("SubmitTime")))
    names = tuple(name for name in columns if column_key(name) != column_key(_PACKED))
    return BatchResults(file, names, tuple(kept), len(rows) - len(standing), len(standing) - len(kept))


def _time(text: str) -> datetime:
    """Python reads a zone's name only if it is the machine's own, so we give the offset."""
    text = " ".join(_ZONES.get(word, word) for word in text.split())
    with suppress(ValueError):
        return datetime.strptime(text, _TIME_FORMATS[0])
    return datetime.strptime(text, _TIME_FORMATS[1])


def _packed_fields(record: Record) -> Iterator[tuple[str, str]]:
    try:
        forms = json.loads(record.optional(_PACKED, limit=MAX_ROW_LENGTH) or "[]")
    except (ValueError, RecursionError):
        raise record.error(f"{_PACKED} is not valid JSON") from None
    forms = forms if isinstance(forms, list) else [forms]
    if not all(isinstance(form, dict) for form in forms) or (forms[1:] and forms[0].keys() & forms[1].keys()):
        # The task's own script has sent a bare list, with a text or an object for each step.
        yield "Answer.steps", json.dumps(forms)
        return
    for form in forms:
        for name, value in form.items():
            if isinstance(value, dict) and all(isinstance(chosen, bool) for chosen in value.values()):
                # A group of radio buttons lists every option, with true for the chosen one.
                value = "|".join(option for option, chosen in value.items() if chosen is True)
            elif isinstance(value, list | dict):
                value = json.dumps(value)
            yield f"Answer.{name}", "" if value is None else str(value)
