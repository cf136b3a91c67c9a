"""Sentences, found by rule, so that only those with a relative pronoun need to be parsed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from scriptloom.engine.clauses.punctuation import CITATION, quotations
from scriptloom.engine.clauses.values import Span
from scriptloom.engine.clauses.word_lists import BEFORE_NUMBER, NEVER_FINAL, SENTENCE_OPENERS, SOMETIMES_FINAL

LONGEST_SENTENCE = 20_000
"""Longer runs of text are cut at a space, which bounds the parser's memory."""

_FOLLOWING_LENGTH = 40
_LONGEST_WRAPPED_LINE = 130
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_MARKER = re.compile(r"\s*(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+|\|)")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_END = re.compile(
    rf"(?<![.!?…])([.!?…]+)[\"'”’»)\]*_]*(?: ?{CITATION}|[†‡])*"
    r"(?=(?:\s+|(?<=[a-z]{2}[.!?])(?=[A-Z][a-z]*[\s,’']))(\S{1,12}))"
)
_LAST_WORD = re.compile(r"[\w.]*$")
_PLAIN_WORD_AT_END = re.compile(r"(?<![^\s(])[^\W\d_]+(?:-[^\W\d_]+)*$")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)*[^\W\d_]|Ph\.D")
_WITHOUT_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]+")
_OPENS_SENTENCE = re.compile(rf"[\"“]?(?:{'|'.join(sorted(SENTENCE_OPENERS))})\b(?!\.)")
_TWO_NAMES = re.compile(r"\b([A-Z][^\W\d_]+)(?= (?:[A-Z]\. )?([A-Z][\w-]+))")
# A name within the sentence, not one that is called out. Before "?" it is a title of several words.
_NAME_AT_END = {
    "!": re.compile(r"\w [A-Z][a-z]+$"),
    "?": re.compile(r"\w [A-Z][a-z]+ (?:[a-z]{1,3} )*[A-Z][a-z]+$"),
}
_QUESTION = re.compile(
    r"\W*(?:wh|how|(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|shall|may)(?:\b|n))",
    re.IGNORECASE,
)
# What follows "Sect." or "App.": 4, (4), S2, IV or B.
_LABEL = re.compile(r"[(\[§]?(?:[A-Z]?\.?\d|(?:[IVX]{2,}|[B-HJ-Z])\b|[AI](?:[^\w\s’']|$))")
_AMOUNT = re.compile(r"\s*\d[\d,.]*(?:%| (?:people|men|women|children|per ?cent|more|[a-z]{3,}s)\b)")
_LONGEST_ABBREVIATION = 6
_OPEN_ENDED = re.compile(r"(?:[,;(–—-]|\b(?:an?|the|of|to|in|on|at|by|for|from|with|and|or|who|which))$")


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence, with what it must know of its neighbours."""

    start: int
    text: str
    open_quote: str = ""
    following: str = ""
    is_code: bool = False
    shared_surnames: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def segment(text: str, *, lines: bool = False) -> Iterator[Segment]:
    """The sentences in order. Only white space and list markers lie between them.

    With `lines`, each line is a text of its own; otherwise a sentence may be wrapped over several.
    """
    open_quote, previous_end = "", 0
    shared = _shared_surnames(text)
    for (start, end), is_code in _single_lines(text) if lines else _blocks(text):
        if is_code:
            yield Segment(start, text[start:end], is_code=True)
            continue
        if lines or len(re.findall(r"\r\n|\r|\n", text[previous_end:start])) != 1:
            open_quote = ""
        for first, last in _sentences(text, start, end):
            following = text[last : min(last + _FOLLOWING_LENGTH, end)].lstrip()
            surnames = tuple(name for _, name in _TWO_NAMES.findall(text, first, last) if name in shared)
            yield Segment(first, text[first:last], open_quote, following, shared_surnames=surnames)
            _, open_quote = quotations(text[first:last], open_quote)
            previous_end = last


def _shared_surnames(text: str) -> set[str]:
    """ "Holloway" would not say who is meant in a text about both Ada and Tom Holloway."""
    first_bearer: dict[str, str] = {}
    names = (match.groups() for match in _TWO_NAMES.finditer(text))
    return {
        surname
        for given, surname in names
        if given not in SENTENCE_OPENERS and first_bearer.setdefault(surname, given) != given
    }


def line_spans(text: str) -> Iterator[Span]:
    """Each line without its line break."""
    for match in _LINE.finditer(text):
        if match[0]:
            yield match.start(), match.start() + len(match[0].rstrip("\r\n"))


def _single_lines(text: str) -> Iterator[tuple[Span, bool]]:
    for start, end in line_spans(text):
        yield (_after_marker(text, start, end), end), False


def _blocks(text: str) -> Iterator[tuple[Span, bool]]:
    """Paragraphs, headings and list items; and the lines of fenced code and of tables, which are flagged."""
    paragraph: list[Span] = []
    in_code = False
    for start, end in line_spans(text):
        is_fence = bool(_FENCE.match(text, start, end))
        is_blank = not text[start:end].strip()
        if is_blank or is_fence or in_code or text.startswith("|", start):
            yield from _unwrapped(text, paragraph)
            paragraph = []
            in_code ^= is_fence
            if not is_blank:
                yield (start, end), True
        else:
            paragraph.append((start, end))
    yield from _unwrapped(text, paragraph)


def _unwrapped(text: str, paragraph: list[Span]) -> Iterator[tuple[Span, bool]]:
    if not paragraph:
        return
    width = max(end - start for start, end in paragraph)
    first = paragraph[0][0]
    for (start, end), (next_start, next_end) in pairwise(paragraph):
        if not _wraps(text[start:end].rstrip(), text[next_start:next_end], width):
            yield (_after_marker(text, first, end), end), False
            first = next_start
    end = paragraph[-1][1]
    yield (_after_marker(text, first, end), end), False


def _wraps(line: str, next_line: str, width: int) -> bool:
    if _MARKER.match(next_line) or line.startswith("#"):
        return False
    next_word = next_line.split(maxsplit=1)[0]
    if next_word[0].islower() or line[-1] in ".!?" or _OPEN_ENDED.search(line[-8:]):
        return True
    # A line that had room for the next word was ended on purpose, as a title is.
    return 0.7 * width < len(line) + len(next_word) and len(line) <= _LONGEST_WRAPPED_LINE


def _after_marker(text: str, start: int, end: int) -> int:
    marker = _MARKER.match(text, start, end)
    return marker.end() if marker else start


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    for match in _END.finditer(text, start, end):
        opening = text[start : start + _FOLLOWING_LENGTH].lstrip()
        before = text[max(start, match.start() - 200) : match.start()]
        if _ends_sentence(
            opening, before, match, text[match.end() : min(match.end() + _FOLLOWING_LENGTH, end)]
        ):
            yield from _trimmed(text, start, match.end())
            start = match.end()
    yield from _trimmed(text, start, end)


def _ends_sentence(opening: str, before: str, match: re.Match[str], after: str) -> bool:
    """In doubt the sentence goes on: a new sentence does less harm late than inside another."""
    stop, next_word = match[1], match[2]
    last_word = _LAST_WORD.findall(before[-30:])[0]
    opens_sentence = bool(_OPENS_SENTENCE.match(next_word))
    if before.rfind("(") > before.rfind(")") and ")" not in match[0]:
        return False
    if next_word[0] in ",;:)" or (next_word.lower() in ("who", "which") and next_word.islower()):
        return False
    if not after[0].isspace() and not _lacks_only_a_space(before, after):
        return False
    if stop != ".":
        # "Yahoo! (founded in 1994)" goes on, and so does "Yahoo! Japan".
        is_aside = next_word[0] == "(" and not next_word[1:2].isupper()
        may_be_name = match[0] in ("!", "?") and _NAME_AT_END[stop].search(before[-60:])
        if may_be_name and not opens_sentence and not (stop == "?" and _QUESTION.match(opening)):
            return False
        return not (next_word[0].islower() or next_word[0] in "-–—" or is_aside)
    if last_word.lower() in NEVER_FINAL:
        return False
    if last_word.lower() in BEFORE_NUMBER:
        return next_word[0].isupper() and not _LABEL.match(after.lstrip())
    if (
        last_word.lower() in SOMETIMES_FINAL
        or _DOTTED.fullmatch(last_word)
        or _WITHOUT_VOWEL.fullmatch(last_word)
    ):
        return opens_sentence
    if match[0] == "." and next_word[0].isdigit() and last_word.istitle():
        # "Phil. 2:3" goes on, and "in Leeds. 40 people" does not.
        return len(last_word) > _LONGEST_ABBREVIATION or bool(_AMOUNT.match(after))
    if next_word[0].islower():
        # "on misc. boats" goes on. Before "iPhone", or with a writer who drops capitals, a sentence ends.
        is_careful = not opening[:1].islower() and not _OPENS_SENTENCE.match(next_word.capitalize())
        may_be_short = len(last_word) < _LONGEST_ABBREVIATION and next_word.islower() and is_careful
        return match[0] == "." and last_word.islower() and not may_be_short
    return True


def _lacks_only_a_space(before: str, after: str) -> bool:
    """As "left.Tom" does, but not an address or a name in a program."""
    last_word = _PLAIN_WORD_AT_END.search(before[-40:])
    if not last_word or before.count("`") % 2:
        return False
    is_full_name = after.partition(" ")[2][:1].isupper()
    return last_word[0].islower() or is_full_name or bool(_OPENS_SENTENCE.match(after))


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        cut = end
        if end - start > LONGEST_SENTENCE:
            space = text.rfind(" ", start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE)
            cut = space if space > 0 else start + LONGEST_SENTENCE
        piece = text[start:cut]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = cut
