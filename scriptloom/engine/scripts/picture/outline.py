"""What the picture of a script holds: a main line of stages, and the rare events beside each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low

from scriptloom.engine.scripts.order.flexibility import first_mentions
from scriptloom.engine.scripts.order.precedence import Pair, order_apart_from, transitive_reduction
from scriptloom.engine.scripts.picture.detail import Detail, shown_events
from scriptloom.engine.scripts.values import Event, Script


@dataclass(frozen=True, slots=True)
class Stage:
    """One event, or several with no single order. All come after the stages before, and before those after.

    `arrows` are the fixed orders among `events` that no others imply. `rare` events happen about here.
    """

    events: tuple[Event, ...]
    arrows: tuple[Pair, ...] = ()
    rare: tuple[Event, ...] = ()


@dataclass(frozen=True, slots=True)
class Outline:
    """`links` has a pair for each two stages in a row: the ESDs with that order, and those with both."""

    stages: tuple[Stage, ...]
    links: tuple[tuple[int, int], ...]

    @property
    def events(self) -> list[Event]:
        return [event for stage in self.stages for event in (*stage.events, *stage.rare)]


def outline_script(script: Script, detail: Detail = "main") -> Outline:
    main, rare = shown_events(script, detail)
    named = _named_apart([*main, *rare])
    main, rare = named[: len(main)], named[len(main) :]
    fixed = _fixed_order(script, {event.id for event in main})
    groups = _cut_into_stages(main, fixed)

    stage_of = {event.id: number for number, group in enumerate(groups) for event in group}
    sequences = first_mentions(script.events)
    beside = _place_rare_events(rare, stage_of, sequences)
    arrows = transitive_reduction(fixed)
    stages = (
        Stage(
            tuple(group),
            tuple((a, b) for a, b in arrows if stage_of[a] == stage_of[b] == number),
            tuple(beside[number]),
        )
        for number, group in enumerate(groups)
    )
    visits = [[stage_of[event] for event in sequence if event in stage_of] for sequence in sequences]
    return Outline(tuple(stages), tuple(_link_count(visits, *pair) for pair in pairwise(range(len(groups)))))


def _named_apart(events: Sequence[Event]) -> list[Event]:
    """A researcher can give two events one name, so the later ones are numbered."""
    taken = set()
    named = []
    for event in events:
        label, number = event.label, 1
        while label.casefold() in taken:
            number += 1
            label = f"{event.label} ({number})"
        taken.add(label.casefold())
        named.append(replace(event, label=label))
    return named


def _fixed_order(script: Script, ids: set[int]) -> set[Pair]:
    """The usual order less the flexible pairs. Where the two clash, the least attested order gives way."""
    together: Counter[frozenset[int]] = Counter()
    for earlier, later, count in script.order_counts:
        together[frozenset((earlier, later))] += count
    usual = list(filter(ids.issuperset, script.precedes))
    # Of equally attested pairs, neighbours go first, since they imply the others.
    usual.sort(key=lambda pair: (-together[frozenset(pair)], abs(pair[1] - pair[0])))
    return order_apart_from(usual, filter(ids.issuperset, script.flexible))


def _cut_into_stages(events: Sequence[Event], fixed: set[Pair]) -> list[list[Event]]:
    """Cut wherever all events before the cut precede all after it."""
    earlier_counts = Counter(later for _, later in fixed)
    ranked = sorted(events, key=lambda event: earlier_counts[event.id])
    stages: list[list[Event]] = []
    for place, event in enumerate(ranked):
        if not stages or all((a.id, b.id) in fixed for a in stages[-1] for b in ranked[place:]):
            stages.append([])
        stages[-1].append(event)
    return stages


def _place_rare_events(
    rare: Sequence[Event], stage_of: dict[int, int], sequences: list[list[int]]
) -> dict[int, list[Event]]:
    """Each goes beside the stage that it typically follows, or beside the first."""
    follows = defaultdict(list)
    for sequence in sequences:
        stage = 0
        for event in sequence:
            stage = stage_of.get(event, stage)
            follows[event].append(stage)
    beside = defaultdict(list)
    for one in rare:
        beside[median_low(follows[one.id] or [0])].append(one)
    return beside


def _link_count(visits: list[list[int]], earlier: int, later: int) -> tuple[int, int]:
    both = [stages for stages in visits if earlier in stages and later in stages]
    return sum(earlier not in stages[stages.index(later) :] for stages in both), len(both)
