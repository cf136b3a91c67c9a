"""Data frames, which are read as the CSV file that they would make. pandas is never imported."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol, runtime_checkable

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.limits import MAX_COLUMNS, MAX_ROWS
from scriptloom.engine.files.records import column_key
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import unify_line_ends

DATA_FRAME = "data frame"

# What `read_csv` calls a column with no heading.
_UNNAMED = re.compile(r"Unnamed: \d+(_level_\d+)?")
_OTHER_LINE = re.compile(r"(?<= on )line (\d+)(?=; [^'\"]*$)")


@runtime_checkable
class Frame(Protocol):
    """A pandas `DataFrame`."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def itertuples(self) -> Any: ...


class FrameFile(SourceFile):
    """Its name is for messages alone, and has no suffix."""

    @property
    def suffix(self) -> str:
        return ".csv"


class Frames:
    """Makes a file of each data frame in one argument, and remembers which row is on which line."""

    def __init__(self) -> None:
        self.labels: dict[str, dict[int, object]] = {}
        """By a frame's name and a line of its file, the index label of the row that starts there."""

    def open(self, frame: Any) -> SourceFile:
        name = f"{DATA_FRAME} {len(self.labels) + 1}" if self.labels else DATA_FRAME
        labels = self.labels[name] = {}
        if len(frame) > MAX_ROWS or len(frame.columns) > MAX_COLUMNS:
            cause = f"it is over the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns; split it"
            raise InputError(cause, file=name)
        output, line = io.StringIO(), 1
        writer = csv.writer(output, lineterminator="\n")
        for label, cells in zip([None, *frame.index], _rows(frame), strict=True):
            if line > 1:
                labels[line] = label
            writer.writerow(cells)
            line += 1 + sum(cell.count("\n") for cell in cells)
        # The byte-order mark leaves nothing to guess about the encoding.
        return FrameFile(name, output.getvalue().encode("utf-8-sig", errors="replace"))


@contextmanager
def reading_frames() -> Iterator[Frames]:
    """An error in one of the frames names the row by its index label, since the user sees no lines."""
    frames = Frames()
    try:
        yield frames
    except InputError as error:
        if (labels := frames.labels.get(error.file or "")) is None:
            raise
        place = f"{error.file}, row {labels[error.line]!r}" if error.line in labels else error.file
        cause = _OTHER_LINE.sub(lambda line: f"row {labels[int(line[1])]!r}", error.cause)
        raise InputError(re.sub("^the file ", "it ", cause), file=place) from None


def _rows(frame: Any) -> Iterator[list[str]]:
    """The header, and then the rows. An index that says more than a row's number comes first."""
    headings = [_heading(label, frame.columns.names) for label in frame.columns]
    taken = set(map(column_key, headings))
    columns = []
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        heading = "id" if name is None and labels.inferred_type == "string" else _heading(name, [None])
        if heading and column_key(heading) not in taken:
            columns.append((heading, labels))
    columns += ((heading, frame.iloc[:, place]) for place, heading in enumerate(headings))
    yield [heading for heading, _ in columns]
    yield from map(list, zip(*(_cells(column) for _, column in columns), strict=True))


def _heading(label: object, level_names: list[object]) -> str:
    """`pivot` leaves numbers as headings, and their meaning as the level's name: 1 becomes "step 1"."""
    parts = label if isinstance(label, tuple) else (label,)
    words = []
    for part, name in zip(parts, [*level_names, *[None] * len(parts)], strict=False):
        if part is not None and not _UNNAMED.fullmatch(text := _text(part)):
            words.append(f"{name} {text}" if name and text.isdecimal() else text)
    return " ".join(words).strip()


def _cells(column: Any) -> Iterator[str]:
    return ("" if missing else _text(cell) for cell, missing in zip(column, column.isna(), strict=True))


def _text(cell: Any) -> str:
    if hasattr(cell, "tolist"):  # A numpy array or number.
        cell = cell.tolist()
    # One missing value makes floats of a column of whole numbers.
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list | tuple):
        return json.dumps([item for item in cell if isinstance(item, str | dict)], default=str)
    return unify_line_ends(str(cell))
