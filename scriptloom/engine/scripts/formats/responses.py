"""The rows of a table that are people's responses, less what survey tools and MTurk put among them."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from scriptloom.engine.files.batch_results import is_batch_results, read_batch_results
from scriptloom.engine.files.grids import UNNAMED, Grid, Row, read_grid
from scriptloom.engine.files.personal_columns import without_personal_data
from scriptloom.engine.files.records import column_key
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats.mturk import rejections
from scriptloom.engine.scripts.formats.read_result import counted

ASSIGNMENT, WORKER = "AssignmentId", "WorkerId"

# Qualtrics exports either words or codes.
_PREVIEWS = {"survey preview", "survey test", "preview", "test", "offline survey preview", "1", "2", "17"}
_SPAM = {"spam", "preview spam", "imported spam", "8", "9", "12"}
_FALSE = {"false", "0", "0.0", "no", "falsch", "faux", "falso", "onwaar"}


@dataclass(frozen=True, slots=True)
class Responses:
    """`labels` are the questions that Qualtrics puts below its headings."""

    grid: Grid
    labels: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    from_mturk: bool = False
    # What the header lacks, if it is nearly that of our own format.
    problem: str = ""

    @property
    def signature(self) -> str:
        """The same for tables with the same headings, in any order and letter case."""
        keys = sorted(column_key(heading + self.labels.get(heading, "")) for heading in self.grid.headings)
        return hashlib.sha256(" ".join(keys).encode()).hexdigest()[:16]


def read_responses(file: SourceFile) -> Responses:
    grid = read_grid(file)
    if is_batch_results(grid.headings):
        responses = _assignments(grid)
        return replace(responses, grid=without_personal_data(responses.grid)[0])
    grid = without_personal_data(grid)[0]
    return _survey_monkey(grid) if "collectorid" in map(column_key, grid.headings) else _survey(grid)


def _survey_monkey(grid: Grid) -> Responses:
    """A question heads only its first box, and a second row names each box."""
    collector = next(heading for heading in grid.headings if column_key(heading) == "collectorid")
    if not grid.rows or grid.rows[0].peek(collector):
        return Responses(grid)
    labels, question = {}, ""
    for heading in grid.headings:
        question = question if heading.startswith(UNNAMED) else heading
        if box := grid.rows[0].peek(heading):
            labels[heading] = f"{question} - {box}".removesuffix(" - Open-Ended Response")
    return Responses(replace(grid, rows=grid.rows[1:]), labels)


def _assignments(grid: Grid) -> Responses:
    results = read_batch_results(grid.file)
    headings = (ASSIGNMENT, WORKER, *results.columns)
    rows = [
        Row(row.file, row.line, {heading: row.cells.get(column_key(heading), "") for heading in headings})
        for row in results.rows
    ]
    warnings = tuple(f"{grid.file.name}: {sentence}" for sentence in rejections(results))
    return Responses(replace(grid, headings=headings, rows=rows), warnings=warnings, from_mturk=True)


def _survey(grid: Grid) -> Responses:
    rows = [row for row in grid.rows if not _has_import_ids(row)]
    labels = {}
    if rows and (_has_labels(rows[0]) or any(map(_has_import_ids, grid.rows[1:2]))):
        labels = {heading: rows[0].peek(heading) for heading in grid.headings}
        # Exports that were joined end to end repeat the labels.
        rows = [row for row in rows if row.cells != rows[0].cells]
    by_key = {column_key(label): heading for heading, label in labels.items() if label}
    by_key |= {column_key(heading): heading for heading in grid.headings}
    if not (labels or "responseid" in by_key):
        return Responses(replace(grid, rows=rows))
    reasons = [_reason_to_leave_out(row, by_key) for row in rows]
    warnings = tuple(
        f"{grid.file.name}: left out {counted(count, reason)}"
        for reason, count in Counter(filter(None, reasons)).items()
    )
    kept = [row for row, reason in zip(rows, reasons, strict=True) if not reason]
    return Responses(replace(grid, rows=kept), labels, warnings)


def _has_import_ids(row: Row) -> bool:
    return any(
        str(cell)[:12].lower().startswith(('{"importid"', "{'importid'")) for cell in row.cells.values()
    )


def _has_labels(row: Row) -> bool:
    return any(column_key(row.peek(heading)) in ("responseid", "startdate") for heading in row.cells)


def _reason_to_leave_out(row: Row, by_key: Mapping[str, str]) -> str:
    status, channel, finished = (
        row.peek(by_key.get(key, "")).lower() for key in ("status", "distributionchannel", "finished")
    )
    if status in _PREVIEWS or channel in ("preview", "test"):
        return "survey preview"
    if status in _SPAM:
        return "spam response"
    return "unfinished response" if finished in _FALSE else ""
