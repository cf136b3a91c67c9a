"""What the picture of a script holds: its main events, any-order boxes, arrows and columns."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, product

from scriptloom.engine.scripts.order.precedence import Pair, transitive_reduction
from scriptloom.engine.scripts.values import Event, Script

ROWS_OF_ONE_COLUMN = 6
# A picture has about the shape of a slide if it has this many times more rows than columns.
ROWS_PER_COLUMN_COUNT = 2.0
# An arrow between columns is as bad as a column this many rows too long or too short.
ROWS_PER_CROSSING = 1.5

# The ids of an any-order box, or of one event.
Block = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Outline:
    """An arrow from or to a box holds for every event in it. No event is in two boxes."""

    events: tuple[Event, ...]
    boxes: tuple[Block, ...]
    arrows: tuple[tuple[Block, Block], ...]


def outline_script(script: Script) -> Outline:
    shown = {event.id: event for event in script.events if not event.rare}
    precedes = {pair for pair in script.precedes if shown.keys() >= set(pair)}
    boxes = _boxes(script, shown)
    box_of = {member: box for box in boxes for member in box}

    def widest(earlier: int, later: int) -> tuple[Block, Block]:
        tails, heads = (box_of.get(earlier, (earlier,)), (earlier,)), (box_of.get(later, (later,)), (later,))
        return next(ends for ends in product(tails, heads) if precedes.issuperset(product(*ends)))

    arrows = dict.fromkeys(widest(*pair) for pair in transitive_reduction(precedes))
    return Outline(tuple(shown.values()), tuple(boxes), tuple(arrows))


def split_into_columns(outline: Outline) -> list[list[int]]:
    """The events' ids in columns of about equal height, cut where few arrows and no boxes cross."""
    ids = [event.id for event in outline.events]
    place = {event: index for index, event in enumerate(ids)}
    spans = [(place[tail[-1]], place[head[0]]) for tail, head in outline.arrows]
    heights = _heights(len(ids), [(place[a], place[b]) for ends in outline.arrows for a, b in product(*ends)])
    count = _column_count(len(ids), heights[-1])

    def cost(cut: int, height: float) -> float:
        return abs(heights[cut] - height) + ROWS_PER_CROSSING * sum(a < cut <= b for a, b in spans)

    boxed = {cut for box in outline.boxes for cut in range(place[box[0]] + 1, place[box[-1]] + 1)}
    cuts = [0]
    for remaining in range(count, 1, -1):
        height = heights[cuts[-1]] + (heights[-1] - heights[cuts[-1]]) / remaining
        if costs := [
            (cost(cut, height), -cut) for cut in range(cuts[-1] + 2, len(ids) - 1) if cut not in boxed
        ]:
            cuts.append(-min(costs)[1])
    return [ids[start:end] for start, end in pairwise([*cuts, len(ids)])]


def backbone(outline: Outline, column: list[int]) -> tuple[int, ...]:
    """The path through a column whose events are mentioned most."""
    shares = {event.id: event.share for event in outline.events}
    earlier_ones: dict[int, list[int]] = defaultdict(list)
    for tail, head in outline.arrows:
        for later in head:
            earlier_ones[later].extend(tail)
    paths: dict[int, tuple[float, tuple[int, ...]]] = {}
    for event in column:
        weight, path = max((paths[other] for other in earlier_ones[event] if other in paths), default=(0, ()))
        paths[event] = (weight + shares[event], (*path, event))
    return max(paths.values(), default=(0, ()))[1]


def _boxes(script: Script, shown: dict[int, Event]) -> list[Block]:
    """Any-order groups may overlap and boxes may not, so the most mentioned groups choose first."""
    free = set(shown)
    boxes = []
    for group in sorted(
        script.any_order, key=lambda group: -sum(shown[i].share for i in group if i in shown)
    ):
        if len(members := free.intersection(group)) > 1:
            boxes.append(tuple(event for event in shown if event in members))
            free -= members
    return sorted(boxes)


def _column_count(events: int, rows: int) -> int:
    if rows <= ROWS_OF_ONE_COLUMN:
        return 1
    # A script with many branches is wide already, and wrapping would tangle its arrows.
    breadth = (events / rows) ** 1.5
    return max(1, round(math.sqrt(rows / breadth / ROWS_PER_COLUMN_COUNT)))


def _heights(count: int, pairs: list[Pair]) -> list[int]:
    """At `[n]`, the rows that the first `n` events need."""
    depths = [1] * count
    for earlier, later in sorted(pairs):
        depths[later] = max(depths[later], depths[earlier] + 1)
    return [max(depths[:end], default=0) for end in range(count + 1)]
