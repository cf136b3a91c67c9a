"""A sentence's new wording, and where each of its words comes from.

This is worked out from the two texts alone, so that a reviewer's own wording keeps its formatting too.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

HEADING = "the sentence is a heading"

_TOKEN = re.compile(r"\[(?:\^[^\]\s]+|equation|picture|object|symbol|markup)\]|\w+|\S")
_SPACE_OR_STOP = re.compile(r"[\s.,;:!?]")
# Met a second time, these say nothing about where they come from.
_FILLER = re.compile(r"\W|an?|the|th[ie]se?|that|those|it|they|and|but|so|of|is|are|was|were|s")


@dataclass(frozen=True, slots=True)
class Change:
    """`text` takes the place of a sentence, from `start` to `end` of the document's text."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Token:
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Edit:
    """The old text from `start` to `end` gives way to the new text from `new_start` to `new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int


class BlockedError(Exception):
    """The file cannot take a change without damage. The message says why."""


def changed_text(text: str, changes: Iterable[Change]) -> Iterator[str]:
    """In pieces. The changes must be in order and apart."""
    position = 0
    for change in changes:
        yield text[position : change.start] + change.text
        position = change.end
    yield text[position:]


class Alignment:
    """Words are matched whatever their case, longest runs first. An old word may be used twice."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self._old_tokens, self._new_tokens = _tokens(old), _tokens(new)
        self._matches = _matches(_keys(self._old_tokens), _keys(self._new_tokens))
        self.sources = self._sources()
        """For each character of the new text, its offset in the old one, if it has one."""
        used = set(self._matches.values())
        self._dropped = [token for index, token in enumerate(self._old_tokens) if index not in used]

    def model_for(self, offset: int) -> int:
        """The old character whose formatting suits a new one: for new words, a word that was dropped."""
        if (source := self.sources[offset]) is not None:
            return source
        near = next((each for each in reversed(self.sources[:offset]) if each is not None), 0)
        words = [token.start for token in self._dropped if token.text.isalpha()]
        return min(words, key=lambda start: abs(start - near), default=near)

    def edits(self, pinned: Sequence[tuple[int, int]] = ()) -> list[Edit]:
        """Few and small ones that make the new text. They spare the `pinned` spans if any edits can."""
        edits, start, new_start = [], 0, 0
        ends = Token(len(self.old), 0, ""), Token(len(self.new), 0, "")
        for old, new in [*self._kept(pinned), ends]:
            end, new_end = old.start, new.start
            tail = _shared_length(self.old[start:end][::-1], self.new[new_start:new_end][::-1])
            end, new_end = end - tail, new_end - tail
            head = _shared_length(self.old[start:end], self.new[new_start:new_end])
            start, new_start = start + head, new_start + head
            if start < end or new_start < new_end:
                edits.append(Edit(start, end, new_start, new_end))
            start, new_start = old.end, new.end
        return edits

    def _sources(self) -> list[int | None]:
        sources: list[int | None] = [None] * len(self.new)
        for new_index, old_index in self._matches.items():
            old, new = self._old_tokens[old_index], self._new_tokens[new_index]
            if len(old.text) != len(new.text):
                continue
            sources[new.start : new.end] = range(old.start, old.end)
            if self._matches.get(new_index + 1) == old_index + 1:
                old_end, new_end = (
                    self._old_tokens[old_index + 1].start,
                    self._new_tokens[new_index + 1].start,
                )
                if self.old[old.end : old_end] == self.new[new.end : new_end]:
                    sources[new.end : new_end] = range(old.end, old_end)
        return sources

    def _kept(self, pinned: Sequence[tuple[int, int]]) -> list[tuple[Token, Token]]:
        """The heaviest chain of matches that are in the same order in both texts."""
        pairs = [
            (old, new)
            for new, old in sorted(self._matches.items())
            if self._old_tokens[old].text == self._new_tokens[new].text
        ]
        weights: list[int] = []
        previous: list[int | None] = []
        for index, (old, new) in enumerate(pairs):
            # Neighbours that stay together count extra, so that a name is kept in one piece.
            before = [
                (weights[each] + 2 * (pairs[each] == (old - 1, new - 1)), -each)
                for each in range(index)
                if pairs[each][0] < old
            ]
            weight, link = max(before, default=(2 * (old == new == 0), None))
            token = self._old_tokens[old]
            is_pinned = any(start < token.end and token.start < end for start, end in pinned)
            weights.append(weight + (len(self.old) * 10 if is_pinned else 2))
            previous.append(None if link is None else -link)
        kept = []
        last = max(range(len(pairs)), key=weights.__getitem__, default=None)
        while last is not None:
            kept.append((self._old_tokens[pairs[last][0]], self._new_tokens[pairs[last][1]]))
            last = previous[last]
        return kept[::-1]


def _shared_length(old: str, new: str) -> int:
    """How many spaces and stops both begin with."""
    pairs = zip(old, new, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1] and _SPACE_OR_STOP.match(pair[0]), pairs)))


def _tokens(text: str) -> list[Token]:
    return [Token(*match.span(), match[0]) for match in _TOKEN.finditer(text)]


def _keys(tokens: list[Token]) -> list[str]:
    return [token.text.lower().replace("’", "'") for token in tokens]


def _matches(old: list[str], new: list[str]) -> dict[int, int]:
    """From new tokens to old ones. Of two runs of one length, the one that is not yet used wins."""
    runs = [(-length, 0, new_at, old_at) for length, new_at, old_at in _common_runs(old, new)]
    heapq.heapify(runs)
    matches: dict[int, int] = {}
    used: set[int] = set()
    while runs:
        negative_length, known_used, new_at, old_at = heapq.heappop(runs)
        length = -negative_length
        taken = next((step for step in range(length) if new_at + step in matches), None)
        now_used = len(used.intersection(range(old_at, old_at + length)))
        if taken is not None:
            for step, rest in ((0, taken), (taken + 1, length - taken - 1)):
                if rest:
                    heapq.heappush(runs, (-rest, 0, new_at + step, old_at + step))
        elif now_used > known_used:
            heapq.heappush(runs, (negative_length, now_used, new_at, old_at))
        elif now_used < length or not all(map(_FILLER.fullmatch, new[new_at : new_at + length])):
            matches |= {new_at + step: old_at + step for step in range(length)}
            used.update(range(old_at, old_at + length))
    return matches


def _common_runs(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int]]:
    places = defaultdict(list)
    for old_at, key in enumerate(old):
        places[key].append(old_at)
    for new_at, key in enumerate(new):
        for old_at in places[key]:
            if old_at and new_at and old[old_at - 1] == new[new_at - 1]:
                continue
            most = min(len(old) - old_at, len(new) - new_at)
            length = next((step for step in range(most) if old[old_at + step] != new[new_at + step]), most)
            yield length, new_at, old_at
