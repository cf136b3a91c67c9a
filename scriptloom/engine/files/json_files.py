"""JSON and JSON Lines, within the limits."""

import json
import re
from collections.abc import Iterable, Iterator

from scriptloom.engine.files.limits import MAX_JSON_VALUES, MAX_NESTING, MAX_ROW_LENGTH
from scriptloom.engine.files.records import Cell, Record, Unusable, column_key
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import read_text, unify_line_ends

# The closing quote is optional so that a string left open costs one pass, not one for each quote in it.
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_BRACKET = re.compile(r"[\[\]{}]")


def read_json(file: SourceFile) -> object:
    """The one value of a JSON file."""
    text = read_text(file)
    _check_size(file, text)
    return _parse(file, text, 1)


def read_json_lines(file: SourceFile) -> Iterator[tuple[int, object]]:
    """The value on each line that is not blank, with the line's number."""
    text = read_text(file)
    _check_size(file, text)
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_ROW_LENGTH:
            raise file.error(f"the line is longer than the limit of {MAX_ROW_LENGTH:,} characters", number)
        # Files that were joined end to end may each have brought a byte-order mark.
        if line := line.lstrip("\ufeff").strip():
            yield number, _parse(file, line, number)


def json_records(file: SourceFile) -> Iterator[Record]:
    """The objects of JSON Lines, or of one JSON array, whose objects have no line."""
    values: Iterable[tuple[int | None, object]] = read_json_lines(file)
    if read_text(file).lstrip().startswith("[") and isinstance(array := read_json(file), list):
        values = ((None, value) for value in array)
    for index, (number, value) in enumerate(values, 1):
        if not isinstance(value, dict):
            raise file.error('each record must be a JSON object, such as {"text": "…"}', number)
        cells: dict[str, Cell] = {}
        for name, item in value.items():
            key = column_key(name)
            cells[key] = Unusable("is given twice; remove one") if key in cells else _cell(item)
        yield Record(file.name if number else f"{file.name}, object {index}", number, cells)


def _check_size(file: SourceFile, text: str) -> None:
    if sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise file.error(f"the file has more than the limit of {MAX_JSON_VALUES:,} values; split it")


def _parse(file: SourceFile, text: str, first_line: int) -> object:
    if _too_deep(text):
        raise file.error(f"the JSON is nested deeper than the limit of {MAX_NESTING}", first_line)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg}: column {error.colno})"
        raise file.error(cause, first_line + error.lineno - 1) from None
    except ValueError:
        raise file.error("the JSON holds a number with too many digits", first_line) from None


def _too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= MAX_NESTING:
        return False
    depth = 0
    for bracket in _BRACKET.finditer(_STRING.sub("", text)):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_NESTING:
            return True
    return False


def _cell(value: object) -> Cell:
    if isinstance(value, list | dict):
        return Unusable("must be text or a number, not a list or an object")
    # Data frames write a missing value as NaN, the one value that differs from itself.
    return "" if value is None or value != value else unify_line_ends(str(value))
