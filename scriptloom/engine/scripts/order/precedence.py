"""The order of events, from the order in which the ESDs mention them.

Web processes call this after a correction, so it imports nothing heavier than numpy.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scriptloom.engine.errors import InputError

Pair = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Order:
    """`precedes` is transitive and has no cycle. No group of `any_order` holds two ordered events."""

    precedes: tuple[Pair, ...]
    any_order: tuple[tuple[int, ...], ...]


def derive_order(
    sequences: Iterable[Sequence[int]],
    *,
    fixed: Iterable[Pair] = (),
    hints: Iterable[tuple[int, int, float]] = (),
) -> Order:
    """Order events by the majority of the ESDs.

    `sequences` holds, for each ESD, the event ids of its steps; leave out steps outside the script.
    `fixed` pairs (earlier, later) come before every majority; a cycle among them is an `InputError`.
    `hints` (earlier, later, weight) add to the counts, where one ESD weighs 1. They break a tie
    between ESDs only if they weigh as much as one.
    Pairs that name an event that no ESD mentions are ignored.

    Majorities are taken by falling margin, and one that would close a cycle is skipped.

    >>> derive_order([[1, 2, 3], [1, 3, 2]])
    Order(precedes=((1, 2), (1, 3)), any_order=((2, 3),))
    """
    sequences = list(sequences)
    ids = sorted({event for sequence in sequences for event in sequence})
    index = {event: row for row, event in enumerate(ids)}
    counts = order_counts([[index[event] for event in sequence] for sequence in sequences], len(ids))
    support = counts.copy()
    for earlier, later, weight in hints:
        if earlier in index and later in index and earlier != later:
            support[index[earlier], index[later]] += weight

    reaches = np.zeros(counts.shape, dtype=bool)
    for earlier, later in fixed:
        if earlier in index and later in index and not _add_edge(reaches, index[earlier], index[later]):
            raise InputError("the fixed orders form a cycle; remove one of them")
    still_tied = (counts > 0) & (counts == counts.T) & (abs(support - support.T) < 1)
    for earlier, later in _majorities(np.where(still_tied, 0, support)):
        _add_edge(reaches, earlier, later)

    tied = (counts > 0) & (counts.T > 0) & ~reaches & ~reaches.T
    return Order(
        precedes=tuple((ids[earlier], ids[later]) for earlier, later in np.argwhere(reaches).tolist()),
        any_order=tuple(tuple(ids[row] for row in group) for group in _tied_groups(tied)),
    )


def order_counts(sequences: Iterable[Sequence[int]], event_count: int) -> NDArray[np.float64]:
    """At `[a, b]`, how many ESDs mention event `a` earlier than event `b`. Events count from 0."""
    counts = np.zeros((event_count, event_count))
    for sequence in sequences:
        events = np.asarray(sequence, dtype=np.intp)
        earlier, later = np.triu_indices(len(events), 1)
        # An index that repeats is added to only once, so an ESD has one vote on each pair.
        counts[events[earlier], events[later]] += 1
    np.fill_diagonal(counts, 0)
    return counts


def order_apart_from(pairs: Sequence[Pair], unordered: Iterable[Pair]) -> set[Pair]:
    """The transitive order of `pairs`, taken in turn, less any that would order one of `unordered`."""
    ids = sorted({event for pair in pairs for event in pair})
    index = {event: row for row, event in enumerate(ids)}
    banned = np.zeros((len(ids), len(ids)), dtype=bool)
    for first, second in unordered:
        if first in index and second in index:
            banned[index[first], index[second]] = banned[index[second], index[first]] = True
    reaches = np.zeros_like(banned)
    for earlier, later in pairs:
        if not reaches[index[earlier], index[later]]:
            trial = reaches.copy()
            if _add_edge(trial, index[earlier], index[later]) and not (trial & banned).any():
                reaches = trial
    return {(ids[earlier], ids[later]) for earlier, later in np.argwhere(reaches).tolist()}


def transitive_reduction(precedes: Iterable[Pair]) -> list[Pair]:
    """The pairs of a transitive relation that no third event stands between: the arrows to draw."""
    pairs = sorted(set(precedes))
    later_ones: dict[int, set[int]] = {}
    earlier_ones: dict[int, set[int]] = {}
    for earlier, later in pairs:
        later_ones.setdefault(earlier, set()).add(later)
        earlier_ones.setdefault(later, set()).add(earlier)
    return [(a, b) for a, b in pairs if later_ones[a].isdisjoint(earlier_ones[b])]


def _majorities(support: NDArray[np.float64]) -> list[Pair]:
    """Pairs by falling margin; of equal margins, the less contested comes first."""
    margins = np.round(support - support.T, 6)
    earlier, later = np.nonzero(margins > 0)
    ranking = np.lexsort((support[later, earlier], -margins[earlier, later]))
    return list(zip(earlier[ranking].tolist(), later[ranking].tolist(), strict=True))


def _add_edge(reaches: NDArray[np.bool_], earlier: int, later: int) -> bool:
    """Add an edge and keep the relation transitive. Refuse an edge that would close a cycle."""
    if earlier == later or reaches[later, earlier]:
        return False
    if not reaches[earlier, later]:
        descendants = reaches[later].copy()
        descendants[later] = True
        ancestors = reaches[:, earlier].copy()
        ancestors[earlier] = True
        reaches[ancestors] |= descendants
    return True


def _tied_groups(tied: NDArray[np.bool_]) -> list[tuple[int, ...]]:
    """Groups in which every two events are tied, covering all ties. Ties are not transitive."""
    covered = np.zeros_like(tied)
    groups = []
    for first, second in np.argwhere(np.triu(tied)).tolist():
        if covered[first, second]:
            continue
        group = [first, second]
        for candidate in np.flatnonzero(tied[first] & tied[second]).tolist():
            if tied[candidate, group].all():
                group.append(candidate)
        covered[np.ix_(group, group)] = True
        groups.append(tuple(sorted(group)))
    return sorted(groups)
