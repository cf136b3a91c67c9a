"""A step's text without what people type around it. Every reader and the workers' page tidy it here."""

import ast
import html
import json
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from scriptloom.engine.files.records import is_spreadsheet_error, quoted, without_controls
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.values import Step

# A number needs its punctuation: "2 eggs", "1.5 cups" and "2-3 minutes" are the start of a step.
_MARKER = re.compile(
    r"""
      (?: step\s*\#?(?P<named>\d{1,3}) (?:\s*[.,:)\-–—](?!\d)|\t|\s(?=(?-i:[A-Z][a-z]))|$)
        | [(\[\#]?(?P<number>\d{1,3}) (?:\.?\)|\]|[.:．](?!\d)|\s+[-–—]\s(?!\d)|[-–—]\s|\t|$)
        | \(?[a-z]\)\s | (?-i:[a-z])\.\s
        | [-*+–—>](?:\s+\[[ x]\])?(?:\s|$) | [-*](?=[^\W\d_][^*]*$) | [•◦▪▫‣⁃·●○■□☐✓→\uf0b7] | o\t
      ) \s*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BOLD_MARKER = re.compile(r"^(\*\*|__)((?:step\s*)?\d{1,3}[.:)]?)\1", re.IGNORECASE)
# Only with the semicolon: `html.unescape` would also change "cut&copy".
_ENTITY = re.compile(r"&(?:amp;)*(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
# Qualtrics writes -99 for a box that was seen and left empty, and MTurk writes {}.
_FILLER = re.compile(
    r"[(\[<]?(?:n ?[/.\\]? ?a|none|null|nan|nil|not applicable|-99)[)\]>]?\.?|[-–—._/{}\[\] …]+",
    re.IGNORECASE,
)
_NUMBER_IN_LINE = re.compile(r"(?:^|(?<=[\s,;]))(?:step\s*)?(\d{1,2})[.):](?!\d)", re.IGNORECASE)
_LONGEST_LIST = 100_000
_ORDER_KEYS = ("step", "order", "position", "number", "index", "n")

_MARKERS, _ENTITIES, _FILLERS = "markers", "entities", "fillers"


class ListItem(NamedTuple):
    text: str
    marked: bool
    number: int | None


def without_marker(text: str) -> ListItem:
    plain = _BOLD_MARKER.sub(r"\2", text)
    marker = _MARKER.match(plain)
    if not marker or text.isdecimal():
        return ListItem(text, False, None)
    number = marker["named"] or marker["number"]
    return ListItem(plain[marker.end() :], True, int(number) if number else None)


def tidy_step(text: str) -> str:
    """Without its list number or bullet, and with entities decoded. A filler such as N/A gives "".

    Tidying a second time changes nothing, so an export reads back as it was.
    """
    return _tidied(text)[0]


def is_untidy(texts: Sequence[str]) -> bool:
    """Whether an ESD of these steps would be changed by reading it from a table."""
    is_whole_list = len(texts) == 1 and len(split_steps(texts[0])) > 1
    return is_whole_list or any(tidy_step(text) != text or is_spreadsheet_error(text) for text in texts)


def _tidied(text: str) -> tuple[str, set[str]]:
    changes = set()
    while text := unicodedata.normalize("NFC", text).strip():
        if _FILLER.fullmatch(text):
            break
        if (decoded := _ENTITY.sub(_character, text)) != text:
            text = decoded
            changes.add(_ENTITIES)
        elif (item := without_marker(text)).marked:
            text = item.text
            changes.add(_MARKERS)
        else:
            return text, changes
    return "", {_FILLERS}


def _character(entity: re.Match[str]) -> str:
    return without_controls(html.unescape(entity[0])).replace("\xa0", " ")


class Tidier:
    """Tidies the steps of one file, and counts what it changed."""

    def __init__(self, *, verbatim: bool = False) -> None:
        self.verbatim = verbatim
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def tidy(self, text: str) -> str:
        if self.verbatim or not text:
            return text
        tidied, changes = _tidied(text)
        for change in changes:
            self._counts[change] += 1
            self._examples.setdefault(change, text)
        return tidied

    def steps(self, texts: Iterable[str]) -> tuple[Step, ...]:
        """Counted from 1."""
        return tuple(Step(number, text) for number, text in enumerate(filter(None, map(self.tidy, texts)), 1))

    def numbered(self, steps: Iterable[Step]) -> tuple[Step, ...]:
        """The numbers stay, since answers and gold events name them."""
        return tuple(Step(step.number, text) for step in steps if (text := self.tidy(step.text)))

    def warnings(self, file: str) -> list[str]:
        sentences = {
            _MARKERS: ("took a typed number or bullet off {}", "step"),
            _ENTITIES: ("decoded HTML entities in {}", "step"),
            _FILLERS: ("left out {}", "filler"),
        }
        return [
            f"{file}: {sentence.format(counted(count, noun))}, such as {quoted(self._examples[change])}"
            for change, (sentence, noun) in sentences.items()
            if (count := self._counts[change])
        ]


def split_steps(text: str, separators: str = "") -> list[str]:
    """The steps in one cell: a JSON or Python list, lines, "1. … 2. …", or parts between separators."""
    if (items := listed_steps(text)) is not None:
        return items
    if "\n" in text:
        return text.split("\n")
    numbers = list(_NUMBER_IN_LINE.finditer(text))
    starts = [number.start() for number in numbers]
    if starts[1:] and starts[0] == 0 and all(int(found[1]) == n for n, found in enumerate(numbers, 1)):
        return [text[a:b].rstrip(" ,;|") for a, b in zip(starts, [*starts[1:], None], strict=True)]
    # The semicolon of an entity separates nothing.
    masked = _ENTITY.sub(lambda entity: " " * len(entity[0]), text)
    for separator in separators:
        if ends := [place for place, sign in enumerate(masked) if sign == separator]:
            return [text[a + 1 : b] for a, b in zip([-1, *ends], [*ends, None], strict=True)]
    return [text]


def listed_steps(text: str) -> list[str] | None:
    """The items of a list, as JSON or as a data frame prints it. `None` for any other text."""
    if not text.startswith(("[", '{"')) or len(text) > _LONGEST_LIST:
        return None
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            with warnings.catch_warnings(action="ignore"):
                value = parse(text)
            return _items(value) if isinstance(value, list | dict) else None
    return None


def _in_order(items: list[object]) -> list[object]:
    """By their numbers, if all are objects such as {"step": 2, "text": "Pour"}."""
    fields = [
        {str(k).lower(): v for k, v in item.items()} if isinstance(item, dict) else {} for item in items
    ]
    for key in _ORDER_KEYS:
        if all(isinstance(field.get(key), int) for field in fields):
            return [items[place] for place in sorted(range(len(items)), key=lambda at: fields[at][key])]
    return items


def _items(value: object) -> list[str]:
    if isinstance(value, list):
        return [text for item in _in_order(value) for text in _items(item)]
    if not isinstance(value, dict):
        return ["" if value is None else str(value)]
    by_name = {str(name).lower(): item for name, item in value.items()}
    for name in ("steps", "text", "description", "step", "event", "value"):
        if isinstance(by_name.get(name), str | list):
            return _items(by_name[name])
    # The fields of a form, such as step1 and step2.
    numbers = {name: re.search(r"[0-9]{1,6}$", name) for name in by_name}
    if numbered := sorted((int(found[0]), name) for name, found in numbers.items() if found):
        return _items([by_name[name] for _, name in numbered])
    return _items([item for item in by_name.values() if isinstance(item, str | list)])
