"""Copies of a few words of a sentence, with their code spans, links and emphasis whole."""

import re

from scriptloom.engine.clauses.punctuation import (
    CITATION,
    CLOSING_TAG,
    LINK_TARGET,
    OPENING_TAG,
    is_balanced,
    quotations,
)
from scriptloom.engine.clauses.rewrite.names import is_named
from scriptloom.engine.clauses.values import Analysis, Span

_CODE = r"(?P<ticks>`+)[^`].{0,200}?(?P=ticks)"
_LINK = rf"\[[^\[\]]{{1,200}}(?:{LINK_TARGET}|\]\[[^\[\]\d^][^\[\]]{{0,40}}\])"
_EMPHASIS = r"(?P<marks>\*{1,3}|(?<!\w)_{1,3}|~~)(?=[^\s*_]).{1,200}?(?<=[^\s*_])(?P=marks)"
_MARKUP = re.compile(f"{_CODE}|{_LINK}|{_EMPHASIS}", re.DOTALL)
_NOT_COPIED = re.compile(rf"{_CODE}|{_LINK}|(?P<noise>{CITATION}|{OPENING_TAG}|{CLOSING_TAG}|(?<=\n)[> ]*>)")
_BREAKING_SPACE = re.compile(r"[^\S\u00a0\u2007\u202f]\s*")


def on_one_line(text: str) -> str:
    """No-break spaces stay, since the author chose them to hold "Dr. Patel" or "5 kg" together."""
    return _BREAKING_SPACE.sub(" ", text.strip())


def markup_spans(text: str) -> list[Span]:
    """Markdown's outermost code spans, links and emphases."""
    return [match.span() for match in _MARKUP.finditer(text)]


def excerpt(analysis: Analysis, first: int, last: int) -> str:
    """The words on one line, without citations, and without the capital of a sentence's first word."""
    text, words = analysis.text, analysis.words
    start, end = words[first].start, words[last].end
    copy = text[start:end]
    is_plain = not is_named(words, first) or words[first].lower == "the"
    is_title = words[first].entity in ("NORP", "LANGUAGE", "WORK_OF_ART")
    if is_plain and not is_title and words[first].text.istitle() and text[start - 1 : start] != "`":
        copy = copy[0].lower() + copy[1:]
    for left, right in markup_spans(text):
        # A span that reaches beyond these words lends them its marks. Code is copied in full.
        opening, closing = _marks(text[left:right])
        if left < start < right:
            copy = (text[left:start] if text[left] == "`" else opening) + copy
        if left < end < right:
            copy += text[end:right] if text[left] == "`" else closing
    copy = _NOT_COPIED.sub(lambda match: "" if match["noise"] else match[0], copy)
    if not is_balanced(copy):
        copy = re.sub('["“”]', "", copy)
    return on_one_line(copy)


def title_around(analysis: Analysis, head: int, limit: int) -> str:
    """A title in quotation marks or italics, or code, that holds the head and ends before `limit`."""
    words = analysis.words
    text = analysis.text[: next((word.start for word in words[limit:] if not word.is_punctuation), None)]
    for start, end in (*quotations(text, analysis.open_quote)[0], *markup_spans(text)):
        title = text[start:end]
        is_title = title[0] == "`" or (title[-1] in "\"'”’»*_" and title[1:].lstrip("*_")[:1].isupper())
        if start < words[head].start < end and is_title:
            return re.sub(r",(?=[\"'”’»]$)", "", on_one_line(title))
    return ""


def _marks(span: str) -> tuple[str, str]:
    if span[0] == "[":
        return "[", span[span.index("]") :]
    marks = span[: len(span) - len(span.lstrip("*_~"))]
    return marks, marks[::-1]
