"""Rewriting a sentence for any set of decisions about its clauses, and edits by other constructions."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scriptloom.engine.clauses.openings import Opening, find_openings
from scriptloom.engine.clauses.rewrite.edits import Aside, Cut, Edit
from scriptloom.engine.clauses.rewrite.located_clause import Placed, UnsplittableError
from scriptloom.engine.clauses.rewrite.marks import capitalised, closed, finished, has_stray_marks
from scriptloom.engine.clauses.rewrite.order import comes_between, goes_first
from scriptloom.engine.clauses.rewrite.removal import Removal, removal
from scriptloom.engine.clauses.rewrite.statement import Piece, statement_pieces
from scriptloom.engine.clauses.values import Analysis, Decision, Span, last_word_before

STRAY_MARKS = "the split would leave stray punctuation"
OVERLAPS = "it lies within words that another split moves"
SEPARATED = "another new sentence would come between it and what it points back to"

_LINE_BREAK = re.compile(r"(?:\r\n|\r|\n)[ \t>]*")


@dataclass(frozen=True, slots=True)
class Rewrite:
    """`text` takes the place of the sentence. `failures` says, by pronoun or marker, what stayed and why."""

    text: str
    sentences: tuple[str, ...]
    failures: Mapping[Span, str]


@dataclass(frozen=True, slots=True)
class _Split:
    placed: Placed
    pieces: list[Piece]
    removal: Removal
    goes_first: bool


def rewrite(
    analysis: Analysis, decisions: Sequence[Decision], edits: Mapping[Span, Edit] | None = None
) -> Rewrite:
    """Make every split that can be made. Whether it should be is for `refusal` to say."""
    edits = edits or {}
    asides = {marker: edit for marker, edit in edits.items() if isinstance(edit, Aside)}
    clauses = [*(Placed.of(analysis, each) for each in decisions), *(each.placed for each in asides.values())]
    clauses.sort(key=lambda each: each.opening.pronoun)
    pronouns_of_joined = {
        _previous(analysis, opening): opening.pronoun
        for opening in find_openings(analysis.words)
        if opening.joined
    }
    failures: dict[Span, str] = {}
    # One clause that stays may hold back another, as the two halves of "who …, and who …" do.
    while True:
        splits, failed = _plan(clauses, pronouns_of_joined, asides)
        if not failed:
            break
        failures |= failed
        clauses = [placed for placed in clauses if placed.decision.pronoun not in failed]
    cuts: list[Cut] = []
    series = {marker: edit for marker, edit in edits.items() if not isinstance(edit, Aside)}
    for marker in sorted(series):
        if conflict := _conflict(series[marker], cuts, splits):
            failures[marker] = conflict
        else:
            cuts = sorted([*cuts, *series[marker]], key=lambda cut: cut.end)
    if splits or cuts:
        sentences = _sentences(analysis, splits, cuts)
        if not has_stray_marks(analysis.text, sentences):
            return Rewrite(_join(analysis.text, sentences), tuple(sentences), failures)
        failures = dict.fromkeys([*(each.pronoun for each in decisions), *edits], STRAY_MARKS) | failures
    return Rewrite(analysis.text, (analysis.text,), failures)


def _previous(analysis: Analysis, opening: Opening) -> int:
    """The word on which a clause just before this one would end, even inside brackets."""
    return last_word_before(analysis.words, opening.before + 1) if opening.joined else opening.before


def _conflict(series: Sequence[Cut], made: list[Cut], splits: list[_Split]) -> str | None:
    for cut in series:
        if any(other.end <= cut.resume and cut.end <= other.resume for other in made):
            return OVERLAPS
        part_start = max((other.resume for other in made if other.end < cut.end), default=0)
        for split in splits:
            start = split.placed.decision.span[0]
            if any(start <= offset < split.placed.end for offset in (cut.end, cut.resume)):
                return OVERLAPS
            if part_start <= start < cut.end and not split.goes_first and comes_between(split.placed, cut):
                return SEPARATED
    return None


def _plan(
    clauses: list[Placed], pronouns_of_joined: Mapping[int, int], asides: Mapping[Span, Aside]
) -> tuple[list[_Split], dict[Span, str]]:
    splits, failed = [], {}
    after = {_previous(placed.analysis, placed.opening): placed for placed in clauses}
    first_of: dict[int, Placed] = {}
    for placed in clauses:
        first = first_of.get(_previous(placed.analysis, placed.opening), placed)
        first_of.setdefault(placed.last, first)
        try:
            if placed.opening.joined and first is placed:
                raise UnsplittableError("the clause is joined to words that stay")
            if (
                placed.last in pronouns_of_joined
                and placed.last not in after
                and not _is_nested_last(placed, clauses)
            ):
                raise UnsplittableError("the clause is joined to one that stays")
            if any(other.holds(placed.opening.start) and other.last < placed.last for other in clauses):
                raise UnsplittableError("the clause runs past the end of the clause that holds it")
            aside = asides.get(placed.decision.pronoun)
            pieces: list[Piece] = (
                [aside.opening, " ", placed.decision.span] if aside else statement_pieces(placed)
            )
            gone = removal(
                placed, first, is_followed=placed.last in after and not _is_nested_last(placed, clauses)
            )
            is_first = goes_first(placed)
            if is_first and not aside:
                pieces = statement_pieces(placed, goes_first=True)
            splits.append(_Split(placed, pieces, gone, is_first))
        except UnsplittableError as error:
            failed[placed.decision.pronoun] = str(error)
    return splits, failed


def _is_nested_last(placed: Placed, clauses: list[Placed]) -> bool:
    return any(other.last == placed.last and other.opening.start < placed.opening.start for other in clauses)


def _sentences(analysis: Analysis, splits: list[_Split], cuts: list[Cut]) -> list[str]:
    """Each part of the main sentence is followed by the sentences that were taken out of it."""
    text = analysis.text
    parts = [[part] for part in _parts(text, cuts, _changes(splits, None))]
    is_bracketed = bool(re.fullmatch(r"\([^()]*[.!]\)", " ".join(part for (part,) in parts)))
    if is_bracketed:
        parts[0][0] = parts[0][0][1:]
        parts[-1][0] = parts[-1][0][:-1]
    before: list[str] = []
    side = before
    for split in splits:
        if not any(_holds(other, split) for other in splits):
            part = bisect_right(cuts, split.placed.decision.span[0], key=lambda cut: cut.end)
            side = before if split.goes_first else parts[part]
        side.append(_statement(text, split, splits))
    sentences = [*before, *(sentence for part in parts for sentence in part)]
    if is_bracketed:
        # An aside in brackets keeps all its sentences inside them.
        sentences[0] = f"({sentences[0]}"
        sentences[-1] += ")"
    return sentences


def _parts(text: str, cuts: list[Cut], changes: dict[int, str]) -> list[str]:
    changes = changes | {offset: "" for cut in cuts for offset in range(*cut.dropped)}
    parts = []
    for cut, following in zip([Cut(0, 0), *cuts], [*cuts, None], strict=True):
        part = _render(text, [cut.opening, (cut.resume, following.end if following else len(text))], changes)
        part = closed(part) if following else finished(part, ".")
        parts.append(capitalised(part) if cut.end or changes.get(0) == "" else part)
    return parts


def _statement(text: str, split: _Split, splits: list[_Split]) -> str:
    changes = _changes(splits, split) | dict.fromkeys(split.removal.displaced, "")
    body = _render(text, split.pieces, changes).rstrip(", ")
    if split.removal.displaced and body[-1] in "\"'”’":
        body = finished(body[:-1], ".") + body[-1]
    ends_later = any(_holds(split, other) and other.placed.last == split.placed.last for other in splits)
    stop, notes = (".", "") if ends_later else (split.removal.stop, split.removal.notes)
    if "’" in text and "'" not in text:
        body = body.replace("'", "’")
    return capitalised(finished(body, stop)) + notes


def _holds(outer: _Split, inner: _Split) -> bool:
    return outer is not inner and outer.placed.holds(inner.placed.opening.start)


def _changes(splits: list[_Split], outer: _Split | None) -> dict[int, str]:
    """What the clauses inside `outer`, or inside the whole sentence, take with them."""
    changes: dict[int, str] = {}
    # Outer clauses come last, so that theirs is the last word on a comma that two clauses share.
    for split in reversed(splits):
        if outer is None or _holds(outer, split):
            changes |= split.removal.changes
    return changes


def _render(text: str, pieces: Sequence[Piece], changes: Mapping[int, str]) -> str:
    return "".join(
        piece if isinstance(piece, str) else "".join(changes.get(at, text[at]) for at in range(*piece))
        for piece in pieces
    )


def _join(text: str, sentences: list[str]) -> str:
    """A line break that left with a comma or a pronoun comes back between the sentences."""
    breaks = _LINE_BREAK.findall(text)
    lost = len(breaks) - sum(len(_LINE_BREAK.findall(sentence)) for sentence in sentences)
    separators = [breaks[0] if number < lost else " " for number in range(len(sentences) - 1)]
    return sentences[0] + "".join(map(str.__add__, separators, sentences[1:]))
