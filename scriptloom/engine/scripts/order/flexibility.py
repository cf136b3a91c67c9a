"""Which events people do in either order.

It reads nothing but the events' steps and confidences, so a corrected script needs no model for it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from scriptloom.engine.scripts.order.precedence import Pair, derive_order
from scriptloom.engine.scripts.values import Event

FLEXIBLE_SHARE = 0.2


def count_orders(events: Sequence[Event]) -> tuple[tuple[int, int, int], ...]:
    """`(a, b, n)`: n ESDs mention event `a` before they first mention `b`. No `n` is 0."""
    counts = Counter(pair for sequence in _first_mentions(events) for pair in combinations(sequence, 2))
    return tuple(sorted((*pair, count) for pair, count in counts.items()))


def flexible_pairs(
    events: Sequence[Event], *, fixed: Iterable[Pair] = (), either: Iterable[Pair] = ()
) -> tuple[Pair, ...]:
    """The pairs of ids, the lower first, of events that go in either order.

    A researcher's word comes before the evidence: the `either` pairs are flexible, and the `fixed` pairs
    (earlier, later) and those that follow from them are not.
    """
    counts = {(a, b): count for a, b, count in count_orders(events)}
    found = {
        (a, b)
        for (a, b), count in counts.items()
        if a < b and min(count, other := counts.get((b, a), 0)) >= max(1, FLEXIBLE_SHARE * (count + other))
    }
    ruled_out = {(min(pair), max(pair)) for pair in derive_order(fixed).precedes}
    return tuple(sorted((found - ruled_out) | {(min(pair), max(pair)) for pair in either}))


def _first_mentions(events: Sequence[Event]) -> list[list[int]]:
    steps = sorted(
        (step.key, event.id) for event in events if not event.outside for step in event.descriptions
    )
    sequences: dict[str, dict[int, None]] = defaultdict(dict)
    for key, event in steps:
        sequences[key.esd].setdefault(event)
    return [list(sequence) for sequence in sequences.values()]
