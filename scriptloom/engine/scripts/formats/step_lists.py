"""Taking apart a cell that holds a whole list of steps."""

import ast
import json
import re
import warnings
from contextlib import suppress

# Only with the semicolon: `html.unescape` would also change "cut&copy".
ENTITY = re.compile(r"&(?:amp;)*(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")

_NUMBER_IN_LINE = re.compile(r"(?:^|(?<=[\s,;]))(?:step\s*)?(\d{1,2})[.):](?!\d)", re.IGNORECASE)
# The surest first. MTurk joins the boxes of one name with a bar.
_SIGNS = tuple(map(re.compile, (r"\|", r"(?i)<br ?/?>|\\n", "•", "--?>|→", ";")))
_PUNCTUATION = tuple(map(re.compile, (r"(?<=[a-z]{2}[.!]) +(?=[A-Z])", r",(?!\d)(?![^()]{0,200}\))")))
_STRING = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
# A tuple, R's vector, or numpy's array, which has no commas.
_STRINGS = re.compile(rf"c?[\[(]{_STRING}(?:,?\s*{_STRING})++[\])]")
_LONGEST_LIST = 100_000
_ORDER_KEYS = ("step", "order", "position", "number", "index", "n")
_TEXT_KEYS = ("steps", "events", "text", "description", "step", "event", "action", "instruction", "value")


def split_steps(text: str) -> list[str]:
    """The steps in a cell that is plainly a list: in JSON or Python, on lines, or as "1. … 2. …"."""
    if (items := listed_steps(text)) is not None:
        return items
    if "\n" in text:
        return text.split("\n")
    numbers = list(_NUMBER_IN_LINE.finditer(text))
    starts = [number.start() for number in numbers]
    if starts[1:] and starts[0] == 0 and all(int(found[1]) == n for n, found in enumerate(numbers, 1)):
        return [text[a:b].rstrip(" ,;|") for a, b in zip(starts, [*starts[1:], None], strict=True)]
    return [text]


def split_whole_esd(text: str, *, at_punctuation: bool = True) -> list[str]:
    """For a cell that is known to hold all of an ESD, whose steps may then be between signs of any kind."""
    if (parts := split_steps(text)) != [text]:
        return parts
    # The semicolon of an entity separates nothing.
    masked = ENTITY.sub(lambda entity: "_" * len(entity[0]), text)
    for separator in (*_SIGNS, *_PUNCTUATION) if at_punctuation else _SIGNS:
        if found := list(separator.finditer(masked)):
            starts, ends = [0, *(sign.end() for sign in found)], [*(sign.start() for sign in found), None]
            return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    return [text]


def is_list(text: str) -> bool:
    return split_whole_esd(text, at_punctuation=False) != [text]


def listed_steps(text: str) -> list[str] | None:
    """The items of a list, as JSON or as a data frame prints it. `None` for any other text."""
    if not text.startswith(("[", '{"', "(", "c(")) or len(text) > _LONGEST_LIST:
        return None
    literal = f"[{', '.join(re.findall(_STRING, text))}]" if _STRINGS.fullmatch(text) else text
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            with warnings.catch_warnings(action="ignore"):
                value = parse(literal)
            return _items(value) if isinstance(value, list | dict) else None
    return None


def _in_order(items: list[object]) -> list[object]:
    """By their numbers, if all are objects such as {"step": 2, "text": "Pour"}."""
    fields = [
        {str(k).lower(): v for k, v in item.items()} if isinstance(item, dict) else {} for item in items
    ]
    for key in _ORDER_KEYS:
        numbers = [str(field.get(key)) for field in fields]
        if all(number.isdecimal() and len(number) < 7 for number in numbers):
            return [items[place] for place in sorted(range(len(items)), key=lambda at: int(numbers[at]))]
    return items


def _items(value: object) -> list[str]:
    if isinstance(value, list):
        return [text for item in _in_order(value) for text in _items(item)]
    if not isinstance(value, dict):
        return ["" if value is None else str(value)]
    by_name = {str(name).lower(): item for name, item in value.items()}
    texts = {name: item for name, item in by_name.items() if isinstance(item, str) and not item.isdecimal()}
    lists = {name: item for name, item in by_name.items() if isinstance(item, list)}
    for name in _TEXT_KEYS:
        if name in texts or name in lists:
            return _items(by_name[name])
    # The fields of a form, such as step1 and step2.
    numbers = {name: re.search(r"[0-9]{1,6}$", name) for name in by_name}
    if numbered := sorted((int(found[0]), name) for name, found in numbers.items() if found):
        said = [name for _, name in numbered if "step" in name]
        return _items([by_name[name] for name in said or [name for _, name in numbered]])
    if lists:
        return _items(max(lists.values(), key=len))
    # Beside a step's text stand such things as its id and its picture.
    phrases = [text for text in texts.values() if " " in text]
    return phrases or list(texts.values())
