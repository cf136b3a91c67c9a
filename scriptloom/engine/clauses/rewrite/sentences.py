"""Rewriting a sentence for any set of decisions about its clauses."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scriptloom.engine.clauses.openings import find_openings
from scriptloom.engine.clauses.punctuation import CLOSING_TAG, OPENING_TAG
from scriptloom.engine.clauses.rewrite.located_clause import Placed, UnsplittableError
from scriptloom.engine.clauses.rewrite.order import goes_first
from scriptloom.engine.clauses.rewrite.removal import Removal, removal
from scriptloom.engine.clauses.rewrite.statement import Piece, statement_pieces
from scriptloom.engine.clauses.values import Analysis, Decision, Span

_LINE_BREAK = re.compile(r"(?:\r\n|\r|\n)[ \t>]*")
_FIRST_WORD = re.compile(rf"(?:{OPENING_TAG})*(\w+)")
_STOPPED = re.compile(
    rf"[.!?…](?:[\"'”’»)*_]|{CLOSING_TAG})*"
    r"(?:\s?\[[^\]]{1,40}\]|\s?[^\w\s.,;:)\]\"'”’%$*_`]+)*$"
)


@dataclass(frozen=True, slots=True)
class Rewrite:
    """`text` takes the place of the sentence. `failures` says, by pronoun, why a clause stayed in it."""

    text: str
    sentences: tuple[str, ...]
    failures: Mapping[Span, str]


@dataclass(frozen=True, slots=True)
class _Split:
    placed: Placed
    pieces: list[Piece]
    removal: Removal
    goes_first: bool


def rewrite(analysis: Analysis, decisions: Sequence[Decision]) -> Rewrite:
    """Split every clause that can be made a sentence. Whether it should be is for `refusal` to say."""
    clauses = sorted((Placed.of(analysis, each) for each in decisions), key=lambda each: each.opening.pronoun)
    pronouns_of_joined = {
        opening.before: opening.pronoun for opening in find_openings(analysis.words) if opening.joined
    }
    failures: dict[Span, str] = {}
    # One clause that stays may hold back another, as the two halves of "who …, and who …" do.
    while True:
        splits, failed = _plan(clauses, pronouns_of_joined)
        if not failed:
            break
        failures |= failed
        clauses = [placed for placed in clauses if placed.decision.pronoun not in failed]
    if not splits:
        return Rewrite(analysis.text, (analysis.text,), failures)
    sentences = _sentences(analysis, splits)
    return Rewrite(_join(analysis.text, sentences, splits), tuple(sentences), failures)


def _plan(
    clauses: list[Placed], pronouns_of_joined: Mapping[int, int]
) -> tuple[list[_Split], dict[Span, str]]:
    splits, failed = [], {}
    after = {placed.opening.before: placed for placed in clauses}
    first_of: dict[int, Placed] = {}
    for placed in clauses:
        first = first_of.get(placed.opening.before, placed)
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
            pieces = statement_pieces(placed)
            gone = removal(
                placed, first, is_followed=placed.last in after and not _is_nested_last(placed, clauses)
            )
            if is_first := goes_first(placed):
                pieces = statement_pieces(placed, goes_first=True)
            splits.append(_Split(placed, pieces, gone, is_first))
        except UnsplittableError as error:
            failed[placed.decision.pronoun] = str(error)
    return splits, failed


def _is_nested_last(placed: Placed, clauses: list[Placed]) -> bool:
    return any(other.last == placed.last and other.opening.start < placed.opening.start for other in clauses)


def _sentences(analysis: Analysis, splits: list[_Split]) -> list[str]:
    text = analysis.text
    main = _finish(_render(text, [(0, len(text))], _changes(splits, None)), ".")
    before: list[str] = []
    after: list[str] = []
    side = after
    for split in splits:
        if not any(_holds(other, split) for other in splits):
            side = before if split.goes_first else after
        changes = _changes(splits, split) | dict.fromkeys(split.removal.displaced, "")
        body = _render(text, split.pieces, changes).rstrip(", ")
        if split.removal.displaced and body[-1] in "\"'”’":
            body = _finish(body[:-1], ".") + body[-1]
        ends_later = any(_holds(split, other) and other.placed.last == split.placed.last for other in splits)
        stop, notes = (".", "") if ends_later else (split.removal.stop, split.removal.notes)
        if "’" in text and "'" not in text:
            body = body.replace("'", "’")
        side.append(_capitalised(_finish(body, stop)) + notes)
    sentences = [*before, main, *after]
    if re.fullmatch(r"\([^()]*[.!]\)", main):
        # An aside in brackets keeps all its sentences inside them.
        sentences[len(before)] = main[1:-1]
        sentences[0] = f"({sentences[0]}"
        sentences[-1] += ")"
    return sentences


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


def _finish(sentence: str, stop: str) -> str:
    # An abbreviation's full stop ends the sentence too.
    sentence = re.sub(r"(?<=\w\.)\.$", "", sentence)
    if _STOPPED.search(sentence[-200:]) or sentence[-1] in ":;,":
        return sentence
    return sentence + stop


def _capitalised(sentence: str) -> str:
    first_word = _FIRST_WORD.search(sentence)
    if not first_word or not first_word[1].islower() or sentence[0] == "`":
        return sentence  # "iPhone" keeps its spelling.
    start = first_word.start(1)
    return sentence[:start] + sentence[start].upper() + sentence[start + 1 :]


def _join(text: str, sentences: list[str], splits: list[_Split]) -> str:
    """A line break that left with a comma or a pronoun comes back between the sentences."""
    breaks = _LINE_BREAK.findall(text)
    lost = len(breaks) - sum(len(_LINE_BREAK.findall(sentence)) for sentence in sentences)
    separators = [breaks[0] if number < lost else " " for number in range(len(splits))]
    return sentences[0] + "".join(map(str.__add__, separators, sentences[1:]))
