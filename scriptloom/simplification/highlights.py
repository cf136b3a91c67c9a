"""Texts cut into pieces that a page can mark."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from scriptloom.engine.clauses.alternatives import alternatives
from scriptloom.engine.clauses.phrases import chunk_at
from scriptloom.engine.clauses.values import Decision, Span, index_at
from scriptloom.engine.files.changes import Alignment
from scriptloom.simplification.models import Paragraph, Split

_BEFORE, _AFTER = 400, 200


@dataclass(frozen=True, slots=True)
class Piece:
    """`subject` is what a marked piece stands for, and None between the marks."""

    text: str
    subject: Any = None


def pieces(text: str, marks: Iterable[tuple[Span, Any]]) -> Iterator[Piece]:
    """The marks must be in order and apart."""
    position = 0
    for (start, end), subject in marks:
        yield Piece(text[position:start])
        yield Piece(text[start:end], subject)
        position = end
    yield Piece(text[position:])


def difference(old: str, new: str) -> tuple[list[Piece], list[Piece]]:
    """Both wordings, with what was deleted and what was inserted marked."""
    edits = Alignment(old, new).edits()
    deleted = [((each.start, each.end), each) for each in edits if each.start < each.end]
    inserted = [((each.new_start, each.new_end), each) for each in edits if each.new_start < each.new_end]
    return list(pieces(old, deleted)), list(pieces(new, inserted))


def surroundings(paragraph: Paragraph, span: Span) -> tuple[str, str]:
    """The paragraph before and after a sentence, cut short enough to leave the rewrite on the screen."""
    before, after = paragraph.text[: span[0]].lstrip(), paragraph.text[span[1] :].rstrip()
    if len(before) > _BEFORE:
        before = "… " + before[-_BEFORE:].split(" ", 1)[-1]
    if len(after) > _AFTER:
        after = after[:_AFTER].rsplit(" ", 1)[0] + " …"
    return before, after


def choices(split: Split, decision: Decision) -> dict[str, Any]:
    """What the review screen's script needs to mark any antecedent and end. Words go by their index."""
    analysis, clause = split.sentence.analysis, split.clause
    words = analysis.words
    if not split.is_relative:
        return _fixed_marks(split)
    offered = alternatives(analysis, clause.decision)
    first, pronoun = index_at(words, clause.span[0]), index_at(words, clause.pronoun[0])

    def head_of(each: Decision) -> int | None:
        return each.antecedent and index_at(words, each.antecedent[0])

    def last_of(end: int) -> int:
        last = index_at(words, end - 1)
        return next((index for index in range(last, pronoun, -1) if not words[index].is_punctuation), last)

    verb = next((index for index in range(pronoun, len(words)) if words[index].is_verb), pronoun)
    # The engine weighs ends that no reader would stop at: before the clause's verb, or on "and".
    likely_lasts = {last for last in map(last_of, offered.ends) if last >= verb and words[last].tag != "CC"}
    return {
        "spans": [word.span for word in words],
        "phraseStarts": [chunk_at(words, index).start for index in range(first)],
        "first": first,
        "heads": [index for index in range(first) if not words[index].is_punctuation],
        "lasts": [index for index in range(pronoun + 1, len(words)) if not words[index].is_punctuation],
        "likelyHeads": [index_at(words, start) for start, _ in offered.antecedents],
        "likelyLasts": sorted({*likely_lasts, last_of(clause.span[1])}),
        "proposed": {"head": head_of(clause.decision), "last": last_of(clause.span[1])},
        "chosen": {"head": head_of(decision), "last": last_of(decision.span[1])},
    }


def _fixed_marks(split: Split) -> dict[str, Any]:
    """Only a relative clause has an antecedent and an end to move."""
    words, (start, end) = split.sentence.analysis.words, split.clause.span
    marks = {"head": None, "last": index_at(words, end - 1)}
    return {
        "fixed": True,
        "spans": [word.span for word in words],
        "first": index_at(words, start),
        "heads": [],
        "lasts": [],
        "proposed": marks,
        "chosen": marks,
    }
