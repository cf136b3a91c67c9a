"""Which orders a picture draws: those that the ESDs bear out, and those that a researcher has fixed."""

from collections import Counter
from collections.abc import Iterable

from scriptloom.engine.scripts.order.precedence import Pair, order_apart_from
from scriptloom.engine.scripts.values import Script

# Among fewer ESDs, a majority of one is all that an order can be asked for.
ESDS_TO_JUDGE_WEAKNESS = 4
# An order is firm if this many ESDs have it, and at most this share of those with both events reverse it.
FIRM_COUNT = 3
FIRM_REVERSED_SHARE = 0.1


def drawn_order(script: Script, ids: set[int]) -> set[Pair]:
    """The transitive order to draw among these events.

    Where a chain of arrows would order a pair that the ESDs show to be flexible, its least attested link
    gives way. A firm or corrected order never does, so some flexible pairs may be in the result.
    """
    counts = order_counter(script)
    flexible = _both_ways(script.flexible)
    corrected = _corrected_order(script)
    # `precedes` also has pairs that no ESD orders so. Another program's script may have no steps to count.
    usual = [
        pair
        for pair in script.precedes
        if ids.issuperset(pair)
        and pair not in flexible
        and (counts[pair] > counts[pair[::-1]] or pair in corrected or not counts)
    ]

    def is_firm(pair: Pair) -> bool:
        forward, backward = counts[pair], counts[pair[::-1]]
        return pair in corrected or (
            forward >= FIRM_COUNT and backward <= FIRM_REVERSED_SHARE * (forward + backward)
        )

    firm = order_apart_from(list(filter(is_firm, usual)), ())
    # Of equally attested pairs, neighbours go first, since they imply the others.
    usual.sort(
        key=lambda pair: (pair not in firm, -counts[pair] - counts[pair[::-1]], abs(pair[1] - pair[0]))
    )
    # Freeing two events says nothing about those between them, so no order gives way to a correction.
    return order_apart_from(usual, flexible - _both_ways([*script.corrected_pairs, *firm]))


def weak_orders(script: Script, drawn: set[Pair]) -> frozenset[Pair]:
    """Those that a single ESD could overturn, unless a researcher has fixed them."""
    if esd_count(script) < ESDS_TO_JUDGE_WEAKNESS:
        return frozenset()
    counts = order_counter(script)
    return frozenset((a, b) for a, b in drawn - _corrected_order(script) if counts[a, b] - counts[b, a] <= 1)


def order_counter(script: Script) -> Counter[Pair]:
    return Counter({(a, b): count for a, b, count in script.order_counts})


def esd_count(script: Script) -> int:
    return len({step.esd for event in script.events for step in event.descriptions})


def _corrected_order(script: Script) -> set[Pair]:
    """The pairs that a researcher has fixed, and those that follow from them."""
    flexible = _both_ways(script.flexible)
    return order_apart_from([pair for pair in script.corrected_pairs if pair not in flexible], ())


def _both_ways(pairs: Iterable[Pair]) -> set[Pair]:
    return {order for pair in pairs for order in (pair, pair[::-1])}
