"""Which events people do in either order.

It reads nothing but the events' steps and confidences, so a corrected script needs no model for it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from scriptloom.engine.scripts.order.precedence import Pair, derive_order
from scriptloom.engine.scripts.order.timeline import order_probabilities
from scriptloom.engine.scripts.values import Event

# Slips and misplaced steps reverse up to a tenth of a fixed pair; a quarter is plainly a choice.
FLEXIBLE_SHARE = 0.15
# Where this many ESDs have both events and no more than a tenth reverse them, no estimate overrules that.
ESDS_TO_SETTLE = 10
SLIP_SHARE = 0.1
# The timeline's opinion on a pair weighs as much as this many sure ESDs.
TIMELINE_WEIGHT = 3

# An event's id, and the confidence of the step that mentions it.
Mention = tuple[int, float]


def count_orders(events: Sequence[Event]) -> tuple[tuple[int, int, int], ...]:
    """`(a, b, n)`: n ESDs mention event `a` before they first mention `b`. No `n` is 0."""
    counts = Counter(pair for sequence in first_mentions(events) for pair in combinations(sequence, 2))
    return tuple(sorted((*pair, count) for pair, count in counts.items()))


def flexible_pairs(
    events: Sequence[Event], *, fixed: Iterable[Pair] = (), either: Iterable[Pair] = ()
) -> tuple[Pair, ...]:
    """The pairs of ids, the lower first, of events that go in either order.

    A researcher's word comes before the evidence: the `either` pairs are flexible, and the `fixed` pairs
    (earlier, later) and those that follow from them are not.
    """
    found = _found_flexible(events)
    ruled_out = {(min(pair), max(pair)) for pair in derive_order(fixed).precedes}
    return tuple(sorted((found - ruled_out) | {(min(pair), max(pair)) for pair in either}))


def first_mentions(events: Sequence[Event]) -> list[list[int]]:
    """For each ESD, the ids of its events in the order of their first mention."""
    return [list(dict.fromkeys(event for event, _ in mentions)) for mentions in _mentions(events)]


def _found_flexible(events: Sequence[Event]) -> set[Pair]:
    """Pairs that share an ESD, and whose rarer order is estimated at `FLEXIBLE_SHARE` or more."""
    counts = {(a, b): count for a, b, count in count_orders(events)}
    roaming = {a for a, b in counts if (b, a) in counts}
    if not roaming:
        return set()
    rare = {event.id for event in events if event.rare}

    def attested(a: int, b: int) -> bool:
        """Seen both ways round. A rare event has few chances of that, so it is enough if either one roams."""
        return ((a, b) in counts and (b, a) in counts) or bool(rare & {a, b} and roaming & {a, b})

    def settled(a: int, b: int) -> bool:
        both = counts.get((a, b), 0), counts.get((b, a), 0)
        return sum(both) >= ESDS_TO_SETTLE and min(both) <= SLIP_SHARE * sum(both)

    pairs = sorted({(min(pair), max(pair)) for pair in counts})
    weights = _weighted_counts(events)
    forward, backward = np.array([(weights[a, b], weights[b, a]) for a, b in pairs]).T
    rows = np.unique(pairs, return_inverse=True)[1].reshape(-1, 2)
    expected = order_probabilities(rows, forward, backward)
    shares = (forward + TIMELINE_WEIGHT * expected) / (forward + backward + TIMELINE_WEIGHT)
    return {
        pair
        for pair, share in zip(pairs, shares.tolist(), strict=True)
        if min(share, 1 - share) >= FLEXIBLE_SHARE and attested(*pair) and not settled(*pair)
    }


def _weighted_counts(events: Sequence[Event]) -> dict[Pair, float]:
    """Order counts in which an ESD weighs the square of the probability that it really has that order.

    The square, since a misplaced step is more often out of order than one that is rightly placed.
    """
    weights: dict[Pair, float] = defaultdict(float)
    for mentions in _mentions(events):
        # A step is its event's first mention if it belongs there and no earlier step does.
        unmentioned: dict[int, float] = defaultdict(lambda: 1.0)
        firsts = []
        for event, confidence in mentions:
            firsts.append((event, confidence * unmentioned[event]))
            unmentioned[event] *= 1 - confidence
        orders: dict[Pair, float] = defaultdict(float)
        for (a, a_is_first), (b, b_is_first) in combinations(firsts, 2):
            orders[a, b] += a_is_first * b_is_first
        for pair, probability in orders.items():
            weights[pair] += probability**2
    return weights


def _mentions(events: Sequence[Event]) -> list[list[Mention]]:
    inside = (event for event in events if not event.outside)
    steps = sorted((step.key, event.id, step.confidence) for event in inside for step in event.descriptions)
    by_esd: dict[str, list[Mention]] = defaultdict(list)
    for key, event, confidence in steps:
        by_esd[key.esd].append((event, confidence))
    return list(by_esd.values())
