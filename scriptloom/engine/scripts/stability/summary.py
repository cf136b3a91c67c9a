"""The part of a script's stability that a reader is shown first."""

from collections import Counter
from collections.abc import Iterable
from typing import get_args

from scriptloom.engine.scripts.order.precedence import transitive_reduction
from scriptloom.engine.scripts.picture.arrows import drawn_order
from scriptloom.engine.scripts.stability.resamples import main_ids
from scriptloom.engine.scripts.stability.values import EventStability, Grade, OrderStability, Stability, grade
from scriptloom.engine.scripts.values import Script


def main_events(script: Script, stability: Stability) -> list[EventStability]:
    main = main_ids(script)
    return [one for one in stability.events if one.event in main]


def direct_orders(script: Script, stability: Stability) -> list[OrderStability]:
    """The flexible pairs, and the orders that the picture's arrows stand for. The least stable come first."""
    main = main_ids(script)
    direct = set(transitive_reduction(drawn_order(script, main)))
    chosen = (one for one in stability.orders if one.flexible or (one.first, one.second) in direct)
    return sorted(chosen, key=lambda one: one.stability or 0)


def count_grades(items: Iterable[EventStability | OrderStability]) -> str:
    """As in "9 stable, 2 doubtful"."""
    counts = Counter(grade(one.stability) for one in items)
    names = (name for name in get_args(Grade) if name in counts)
    return ", ".join(f"{counts[name]} {name}" for name in names) or "none"
