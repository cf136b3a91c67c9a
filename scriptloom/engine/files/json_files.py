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
_WRAPPERS = ("esds", "scripts", "data", "responses", "lists", "items", "results")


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


def json_objects(file: SourceFile) -> Iterator[tuple[str, int | None, dict[str, object]]]:
    """The objects of JSON Lines or of one JSON array, each after its place and its line, if it has one."""
    for index, (number, value) in enumerate(_values(file), 1):
        if not isinstance(value, dict):
            raise file.error('each record must be a JSON object, such as {"text": "…"}', number)
        yield file.name if number else f"{file.name}, object {index}", number, value


def unfolded(value: dict[str, object]) -> Iterator[dict[str, object]]:
    """The object itself or, if it holds several lists of steps, an object for each.

    Such as {"scenario": "tea", "esds": [{"steps": …}, …]}, {"tea": [[…], […]]} or {"ann": {"steps": …}}.
    """
    nested = {name: item for name, item in value.items() if _has_steps(item) or _holds_esds(item)}
    if not nested or not {"steps", "text"}.isdisjoint(map(column_key, value)):
        yield value
        return
    shared = {name: item for name, item in value.items() if name not in nested}
    for name, item in nested.items():
        if isinstance(item, dict):
            yield shared | ({} if shared else {"esd": name}) | item
        elif isinstance(item, list):
            named = {} if shared or column_key(name) in _WRAPPERS else {"scenario": name}
            yield from (shared | named | (one if isinstance(one, dict) else {"steps": one}) for one in item)


def _has_steps(value: object) -> bool:
    return isinstance(value, dict) and "steps" in map(column_key, value)


def _holds_esds(value: object) -> bool:
    items = value if isinstance(value, list) else []
    return bool(items) and all(isinstance(item, list) or _has_steps(item) for item in items)


def json_records(file: SourceFile) -> Iterator[Record]:
    for place, number, value in json_objects(file):
        cells: dict[str, Cell] = {}
        for name, item in value.items():
            key = column_key(name)
            cells[key] = Unusable("is given twice; remove one") if key in cells else to_cell(item)
        yield Record(place, number, cells)


def _values(file: SourceFile) -> Iterable[tuple[int | None, object]]:
    text = read_text(file).strip()
    # An object may fill the file: indented over several lines, or as the wrapper of a list.
    is_one_object = text.startswith("{") and not text.partition("\n")[0].rstrip().endswith("}")
    if file.suffix in (".jsonl", ".ndjson") or "\n" not in text:
        is_one_object = file.suffix == ".json" and "\n" not in text
    if not (text.startswith("[") or is_one_object):
        return read_json_lines(file)
    value = read_json(file)
    if isinstance(value, dict) and "steps" not in map(column_key, value):
        lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(lists) == 1:
            shared = {name: item for name, item in value.items() if column_key(name) == "scenario"}
            value = [shared | item if isinstance(item, dict) else item for item in lists[0]]
    return [(None, item) for item in value] if isinstance(value, list) else [(1, value)]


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


def to_cell(value: object, *, lists: bool = False) -> Cell:
    """With `lists`, a list or an object stays JSON, as it would in a cell of a CSV file."""
    if isinstance(value, list | dict):
        if lists:
            return json.dumps(value)
        return Unusable("must be text or a number, not a list or an object")
    # Data frames write a missing value as NaN, the one value that differs from itself.
    return "" if value is None or value != value else unify_line_ends(str(value))
