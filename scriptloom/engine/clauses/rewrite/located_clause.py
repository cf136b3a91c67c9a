"""A decision, located among the words and marks of its sentence."""

import re
from dataclasses import dataclass
from typing import Self

from scriptloom.engine.clauses.openings import Opening, open_at
from scriptloom.engine.clauses.punctuation import (
    CITATION,
    CLOSING_TAG,
    EMOJI,
    LINK_TARGET,
    SIGNS,
    is_balanced,
)
from scriptloom.engine.clauses.values import Analysis, Decision, Span, index_at, last_word_before, word_at

_TRAILING = re.compile(
    rf"\s?(?:{CITATION}|{EMOJI}+)|{LINK_TARGET}|{CLOSING_TAG}"
    r"|\s?(?:--+|[–—―])|\s-(?=\s)|\s?[,.;:!?…)]|[\]\"'”’»*_`]"
)

# As in "Lego®" or "Yahoo!," these belong to the word and not to the sentence.
_OWN_MARK = re.compile(rf"{SIGNS}|!(?=,)")


class UnsplittableError(Exception):
    """The message says why a clause cannot become a sentence."""


@dataclass(frozen=True, slots=True)
class Placed:
    """`head` and `last` are indices of words."""

    analysis: Analysis
    decision: Decision
    opening: Opening
    head: int | None
    last: int

    @classmethod
    def of(cls, analysis: Analysis, decision: Decision) -> Self:
        words = analysis.words
        opening = open_at(words, index_at(words, decision.pronoun[0]))
        head = index_at(words, decision.antecedent[1] - 1) if decision.antecedent else None
        last = last_word_before(words, index_at(words, decision.span[1] - 1) + 1)
        return cls(analysis, decision, opening, head, last)

    @property
    def end(self) -> int:
        return clause_end(self.analysis, self.opening, self.last)

    @property
    def following(self) -> int | None:
        """The next word of the sentence, other than punctuation."""
        words = self.analysis.words
        return next(
            (index for index in range(self.last + 1, len(words)) if not words[index].is_punctuation), None
        )

    def holds(self, index: int | None) -> bool:
        return index is not None and self.opening.start <= index <= self.last


def clause_end(analysis: Analysis, opening: Opening, last: int) -> int:
    """The offset after the last word, and after the marks that close what the clause has opened."""
    words = analysis.words
    start, end = words[opening.start].start, words[last + (word_at(words, last + 1).tag == "POS")].end
    if own := _OWN_MARK.match(analysis.text, end):
        end = own.end()
    for candidate in (end, *(after for _, after in trailing_marks(analysis.text, end))):
        if is_balanced(analysis.text[start:candidate]):
            return candidate
    return end


def trailing_marks(text: str, offset: int) -> list[Span]:
    """The punctuation, citations and emoji that follow on from this offset."""
    marks = []
    while match := _TRAILING.match(text, offset):
        marks.append(match.span())
        offset = match.end()
    return marks
