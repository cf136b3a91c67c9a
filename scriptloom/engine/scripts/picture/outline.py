"""What the picture of a script holds: a main line of stages, and the rare events beside each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, product
from statistics import median_low

from scriptloom.engine.scripts.order.flexibility import first_mentions
from scriptloom.engine.scripts.order.precedence import Pair, transitive_reduction
from scriptloom.engine.scripts.picture.arrows import drawn_order, weak_orders
from scriptloom.engine.scripts.picture.detail import Detail, shown_events
from scriptloom.engine.scripts.values import Event, Script


@dataclass(frozen=True, slots=True)
class Stage:
    """One event, or several with no single order. All come after the stages before, and before those after.

    `arrows` are the fixed orders among `events` that no others imply. `rare` events happen about here.
    It is `flexible` if people do some of its events in either order; others just lack evidence of an order.
    """

    events: tuple[Event, ...]
    arrows: tuple[Pair, ...] = ()
    rare: tuple[Event, ...] = ()
    flexible: bool = False
    weak_arrows: frozenset[Pair] = frozenset()

    @property
    def heading(self) -> str:
        """For the box round several events."""
        if not self.flexible:
            return "order unclear"
        return "flexible order" if self.arrows else "any order"


@dataclass(frozen=True, slots=True)
class Link:
    """The arrow from a stage to the next: the ESDs with that order, and those that mention both stages."""

    count: int
    both: int
    weak: bool


@dataclass(frozen=True, slots=True)
class Outline:
    """`exceptions` are the flexible pairs that a chain of arrows puts in order all the same."""

    stages: tuple[Stage, ...]
    links: tuple[Link, ...]
    exceptions: tuple[Pair, ...]

    @property
    def events(self) -> list[Event]:
        return [event for stage in self.stages for event in (*stage.events, *stage.rare)]

    def notes_on(self, event: Event) -> list[int]:
        """The numbers, from 1, of the exceptions that the event is in."""
        return [number for number, pair in enumerate(self.exceptions, start=1) if event.id in pair]


def outline_script(script: Script, detail: Detail = "main") -> Outline:
    main, rare = shown_events(script, detail)
    named = _named_apart([*main, *rare])
    main, rare = named[: len(main)], named[len(main) :]
    fixed = drawn_order(script, {event.id for event in main})
    groups = _cut_into_stages(main, fixed)

    stage_of = {event.id: number for number, group in enumerate(groups) for event in group}
    sequences = first_mentions(script.events)
    beside = _place_rare_events(rare, stage_of, sequences)
    arrows, weak = transitive_reduction(fixed), weak_orders(script, fixed)
    tied = (pair for group in script.any_order for pair in combinations(sorted(group), 2))
    flexible = {*script.flexible, *tied}
    stages = []
    for number, group in enumerate(groups):
        inside = tuple((a, b) for a, b in arrows if stage_of[a] == stage_of[b] == number)
        is_flexible = not flexible.isdisjoint(combinations(sorted(event.id for event in group), 2))
        stages.append(
            Stage(tuple(group), inside, tuple(beside[number]), is_flexible, weak.intersection(inside))
        )
    visits = [[stage_of[event] for event in sequence if event in stage_of] for sequence in sequences]
    links = (
        Link(*_link_count(visits, number, number + 1), all((a.id, b.id) in weak for a, b in product(*ends)))
        for number, ends in enumerate(pairwise(groups))
    )
    exceptions = (pair for pair in script.flexible if not fixed.isdisjoint((pair, pair[::-1])))
    return Outline(tuple(stages), tuple(links), tuple(exceptions))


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
