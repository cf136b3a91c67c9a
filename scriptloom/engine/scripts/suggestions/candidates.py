"""What may be wrong in a script, and the signs of it. It reads nothing but the script."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scriptloom.engine.scripts.corrections import edits
from scriptloom.engine.scripts.values import Description, Edit, Event, Script, StepKey

Floats = NDArray[np.float64]

PARTNERS = 3
SEED_WORDS = 8
DOUBTFUL_STEPS = 10
# Words beyond these, the commonest, are left out. It bounds the memory that a large scenario takes.
MOST_WORDS = 2000
# Comparing only the first letters of words ignores endings and many typing errors.
STEM_LENGTH = 4
ARTICLES = frozenset({"a", "an", "the"})


@dataclass(frozen=True, slots=True)
class Candidate:
    """A `merge` of `event` and `other`, a `split` of `steps` off `event`, or a `move` of one step to `other`.

    `stake` grows with the steps that it would put right.
    """

    kind: str
    event: Event
    other: Event | None
    steps: tuple[Description, ...]
    signs: dict[str, float]
    stake: float

    @property
    def edit(self) -> Edit:
        keys = [step.key for step in self.steps]
        if self.other is None:
            return edits.split_event(self.event, keys)
        if self.kind == "merge":
            return edits.merge_events(self.event, self.other)
        return edits.move_steps(keys, source=self.event, target=self.other)


# Cached, since a dismissal changes the list but not the script.
@lru_cache(maxsize=16)
def find_candidates(script: Script) -> tuple[Candidate, ...]:
    profiles = _Profiles([event for event in script.events if not event.outside])
    if not profiles.events:
        return ()
    return (*_merges(profiles), *_splits(profiles), *_moves(profiles))


class _Profiles:
    """Each event's words, the events before and after it, its ESDs and its place in them."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.events = events
        self.home = {step.key: index for index, event in enumerate(events) for step in event.descriptions}
        self.stems = {step.key: _stems(step.text) for event in events for step in event.descriptions}
        uses = Counter(stem for key in sorted(self.stems) for stem in sorted(self.stems[key]))
        self._columns = {stem: column for column, (stem, _) in enumerate(uses.most_common(MOST_WORDS))}
        self._rarity = np.array([math.log(1 + len(self.stems) / uses[stem]) for stem in self._columns])

        esds = defaultdict(list)
        for key in sorted(self.home):
            esds[key.esd].append(key)
        self.esd_count = len(esds)
        self.places: dict[StepKey, float] = {}
        # The events before and after each step. The start and the end of an ESD count as one more.
        self._before = dict.fromkeys(self.home, len(events))
        self._after = dict(self._before)
        for keys in esds.values():
            self.places |= {key: (index + 0.5) / len(keys) for index, key in enumerate(keys)}
            for earlier, later in pairwise(keys):
                self._before[later], self._after[earlier] = self.home[earlier], self.home[later]

        self.word_sums = np.array([self.words(event.descriptions).sum(axis=0) for event in events])
        self.neighbour_sums = np.array([self.neighbours(event.descriptions).sum(axis=0) for event in events])
        self.mean_places = np.array([self.place(event.descriptions) for event in events])
        self.esds = [Counter(step.esd for step in event.descriptions) for event in events]

    def words(self, steps: Sequence[Description]) -> Floats:
        rows = np.zeros((len(steps), len(self._columns)))
        for row, step in zip(rows, steps, strict=True):
            row[[self._columns[stem] for stem in self.stems[step.key] if stem in self._columns]] = 1
        return _unit(rows * self._rarity)

    def neighbours(self, steps: Sequence[Description]) -> Floats:
        size = len(self.events) + 1
        rows = np.zeros((len(steps), 2 * size))
        for row, step in zip(rows, steps, strict=True):
            row[[self._before[step.key], size + self._after[step.key]]] = 1
        return rows

    def place(self, steps: Sequence[Description]) -> float:
        return sum(self.places[step.key] for step in steps) / len(steps)


def _merges(profiles: _Profiles) -> Iterator[Candidate]:
    words, neighbours = (
        _unit(sums) @ _unit(sums).T for sums in (profiles.word_sums, profiles.neighbour_sums)
    )
    gaps = abs(profiles.mean_places[:, None] - profiles.mean_places)
    likeness = words + neighbours / 2 - gaps
    np.fill_diagonal(likeness, -np.inf)
    partners = np.argsort(-likeness, axis=1, kind="stable")[:, :PARTNERS].tolist()
    pairs = {(min(a, b), max(a, b)) for a, row in enumerate(partners) for b in row if a != b}
    for a, b in sorted(pairs):
        first, second = profiles.events[a], profiles.events[b]
        signs = {"words": words[a, b], "neighbours": neighbours[a, b], "gap": gaps[a, b]}
        signs |= _signs_of_parts(first.descriptions, second.descriptions, profiles.esd_count)
        yield Candidate("merge", first, second, (), signs, _stake(first.descriptions, second.descriptions))


def _splits(profiles: _Profiles) -> Iterator[Candidate]:
    for event in profiles.events:
        steps = event.descriptions
        words, neighbours = profiles.words(steps), profiles.neighbours(steps)
        for chosen in _divisions(profiles, steps, np.hstack([words, neighbours / 3])):
            part, rest = (tuple(steps[row] for row in np.flatnonzero(side)) for side in (chosen, ~chosen))
            signs = {
                "words": _cosine(words[chosen].sum(axis=0), words[~chosen].sum(axis=0)),
                "neighbours": _cosine(neighbours[chosen].sum(axis=0), neighbours[~chosen].sum(axis=0)),
                "gap": abs(profiles.place(part) - profiles.place(rest)),
                **_signs_of_parts(part, rest, profiles.esd_count),
            }
            yield Candidate("split", event, None, part, signs, _stake(part, rest))


def _divisions(profiles: _Profiles, steps: Sequence[Description], vectors: Floats) -> list[NDArray[np.bool_]]:
    """Ways to part the steps, by a common word and then the nearer mean. Each marks its smaller side."""
    uses = Counter(stem for step in steps for stem in sorted(profiles.stems[step.key]))
    divisions = {}
    for stem, count in uses.most_common(SEED_WORDS):
        if not 1 < count < len(steps):
            continue
        chosen = np.array([stem in profiles.stems[step.key] for step in steps])
        chosen = vectors @ (_unit(vectors[chosen].sum(axis=0)) - _unit(vectors[~chosen].sum(axis=0))) > 0
        smaller = ~chosen if 2 * chosen.sum() + chosen[0] > len(steps) else chosen
        if smaller.sum() > 1:
            divisions[smaller.tobytes()] = smaller
    return list(divisions.values())


def _moves(profiles: _Profiles) -> Iterator[Candidate]:
    event_words, event_neighbours = _unit(profiles.word_sums), _unit(profiles.neighbour_sums)
    for own, event in enumerate(profiles.events):
        if len(event.descriptions) == 1 or len(profiles.events) == 1:
            continue
        steps = event.descriptions[-DOUBTFUL_STEPS:]
        for step, words, neighbours in zip(
            steps, profiles.words(steps), profiles.neighbours(steps), strict=True
        ):
            by_words, by_neighbours = event_words @ words, event_neighbours @ _unit(neighbours)
            gaps = abs(profiles.mean_places - profiles.places[step.key])
            fits = by_words + by_neighbours / 2 - gaps
            fits[own] = -np.inf
            best = int(fits.argmax())
            signs = {
                "confidence": step.confidence,
                "words_here": _cosine(profiles.word_sums[own] - words, words),
                "words_there": by_words[best],
                "neighbours_here": _cosine(profiles.neighbour_sums[own] - neighbours, neighbours),
                "neighbours_there": by_neighbours[best],
                "gap_there": gaps[best],
                "esd_repeats_here": float(profiles.esds[own][step.esd] > 1),
                "esd_is_there": float(step.esd in profiles.esds[best]),
            }
            other = profiles.events[best]
            stake = _stake([step], event.descriptions[1:]) + _stake([step], other.descriptions)
            yield Candidate("move", event, other, (step,), signs, stake)


def _signs_of_parts(
    first: Sequence[Description], second: Sequence[Description], esd_count: int
) -> dict[str, float]:
    """One ESD has two events as often as chance would have it, and one event twice hardly ever."""
    esds, other_esds = ({step.esd for step in part} for part in (first, second))
    both, by_chance = len(esds & other_esds), len(esds) * len(other_esds) / esd_count
    confidences = [sum(step.confidence for step in part) / len(part) for part in (first, second)]
    return {
        "listed_together": (both + 0.5) / (by_chance + 1),
        "smaller_share": math.log(min(len(esds), len(other_esds)) / esd_count),
        "larger_share": math.log(max(len(esds), len(other_esds)) / esd_count),
        "lower_confidence": min(confidences),
        "higher_confidence": max(confidences),
    }


def _stake(first: Sequence[Description], second: Sequence[Description]) -> float:
    """The B-Cubed that the steps lose in all if two pure groups are wrongly together, or apart."""
    return 2 * len(first) * len(second) / (len(first) + len(second))


def _stems(text: str) -> set[str]:
    return {word[:STEM_LENGTH] for word in re.findall(r"\w+", text.casefold()) if word not in ARTICLES}


def _unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def _cosine(first: Floats, second: Floats) -> float:
    return float(_unit(first) @ _unit(second))
