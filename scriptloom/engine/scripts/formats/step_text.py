"""A step's text without what people type around it. Every reader and the workers' page tidy it here."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from scriptloom.engine.files.records import is_spreadsheet_error, quoted, without_controls
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.formats.step_lists import ENTITY, split_steps
from scriptloom.engine.scripts.values import Step

# A number needs its punctuation: "2 eggs", "1.5 cups" and "2-3 minutes" are the start of a step.
_MARKER = re.compile(
    r"""
      (?: step\s*\#?(?P<named>\d{1,3}) (?:\s*[.,:)\-–—](?!\d)|\t|\s(?=(?-i:[A-Z][a-z]))|$)
        | [(\[\#]?(?P<number>\d{1,3}) (?:\.?\)|\]|[.:．](?!\d)|\s+[-–—]\s(?!\d)|[-–—]\s|\t|$)
        | \(?[a-z]\)\s | (?-i:[a-z])\.\s | \(?(?-i:i{2,3}|iv|vi{1,3}|ix|xi{1,3})[.)]\s
        | [-*+–—>](?:\s+\[[ x]\])?(?:\s|$) | [-*](?=[^\W\d_][^*]*$) | [•◦▪▫‣⁃·●○■□☐✓→\uf0b7] | o\t
      ) \s*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BOLD_MARKER = re.compile(r"^(\*\*|__)((?:step\s*)?\d{1,3}[.:)]?)\1", re.IGNORECASE)
# Qualtrics writes -99 for a box that was seen and left empty, and MTurk writes {}.
_FILLER = re.compile(
    r"[(\[<]?(?:n ?[/.\\]? ?a|none|null|nan|nil|not applicable|-99)[)\]>]?\.?|[-–—._/{}\[\] …]+",
    re.IGNORECASE,
)
# These could start a step of any kind, so they count only where they run through a whole list.
_COUNTERS = ([f"{number} " for number in range(1, 100)], [f"{letter}. " for letter in ascii_uppercase])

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
        if (decoded := ENTITY.sub(_character, text)) != text:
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
        kept = list(filter(None, map(self.tidy, texts)))
        for counter in () if self.verbatim else _COUNTERS:
            if 2 < len(kept) <= len(counter) and all(map(str.startswith, kept, counter)):
                self._counts[_MARKERS] += len(kept)
                self._examples.setdefault(_MARKERS, kept[0])
                kept = list(filter(None, (self.tidy(text.partition(" ")[2]) for text in kept)))
        return tuple(Step(number, text) for number, text in enumerate(kept, 1))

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
