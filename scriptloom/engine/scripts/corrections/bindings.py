"""The events that a researcher's edits have bound, and how the other steps of a clustering join them.

Bindings depend on the edits alone, not on any run or on which ESDs are in use. So edits that hold together
once hold in every run, among whichever of their steps it has.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import count

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.order.precedence import Pair, derive_order
from scriptloom.engine.scripts.values import Description, Edit, StepKey

MAX_LABEL_LENGTH = 200
EVENTS_NAMED = {"rename": 1, "split": 1, "outside": 1, "merge": 2, "move": 2, "order": 2, "either": 2}
KINDS_WITH_STEPS = ("split", "outside", "move")

_WORD = re.compile(r"\w+")


def _step_name(step: StepKey) -> str:
    return f"the event of step {step.step} of ESD {step.esd}"


class Bindings:
    """Bound events go by numbers of their own. `name_of` words a step's event for an error message."""

    def __init__(self, edits: Iterable[Edit] = (), name_of: Callable[[StepKey], str] = _step_name) -> None:
        self.event_of: dict[StepKey, int] = {}
        # In the order in which they were given.
        self.names: dict[int, str] = {}
        self.precedes: list[Pair] = []
        self.either: list[Pair] = []
        self.outside: set[StepKey] = set()
        # The steps that were moved, split off or put outside.
        self.placed: set[StepKey] = set()
        self._members: dict[int, set[StepKey]] = defaultdict(set)
        self._first_edit: dict[StepKey, int] = {}
        self._esds_seen: list[frozenset[str]] = []
        self._numbers = count()
        self._name_of = name_of
        for edit in edits:
            self.add(edit)

    def add(self, edit: Edit) -> None:
        """Raises `InputError`, and changes nothing, if the edit is malformed or contradicts the others."""
        _check_shape(edit)
        events = [frozenset(steps) - self.outside for steps in edit.events]
        emptied = any(steps and not left for steps, left in zip(edit.events, events, strict=True))
        if emptied or self.outside.intersection(edit.steps):
            raise InputError("that step is outside the script; undo that first")
        seen = frozenset(edit.esds).union(step.esd for steps in (*events, edit.steps) for step in steps)
        numbers = {steps: self._number_of(steps, seen) for steps in events}
        first, last = numbers[events[0]], numbers[events[-1]]
        self.precedes, self.either = self._orders_after(
            edit.kind, first, last, {number: steps for steps, number in numbers.items()}
        )

        self._esds_seen.append(seen)
        for steps, number in numbers.items():
            self._bind(steps, number)
        self.placed.update(edit.steps)
        match edit.kind:
            case "rename":
                self.names.pop(first, None)
                self.names[first] = " ".join(edit.label.split())
            case "merge":
                self._bind(list(self._members[last]), first)
                self.names = {first if event == last else event: name for event, name in self.names.items()}
            case "move":
                self._bind(edit.steps, last)
            case "split":
                self._bind(edit.steps, next(self._numbers))
            case "outside":
                self.outside.update(edit.steps)
                for step in edit.steps:
                    self._bind([step], next(self._numbers))

    def regroup(self, clusters: Iterable[Sequence[Description]]) -> list[list[Description]]:
        """The steps of a model's clusters, by event. Each cluster lists its surest steps first."""
        bound: dict[int, list[Description]] = defaultdict(list)
        unbound = []
        for cluster in clusters:
            rest: list[Description] = []
            for step, event in zip(cluster, self._events_in(cluster), strict=True):
                (rest if event is None else bound[event]).append(step)
            if rest:
                unbound.append(rest)
        return [*bound.values(), *unbound]

    def _events_in(self, cluster: Sequence[Description]) -> list[int | None]:
        """Each step's bound event, or `None` for those that remain an event of their own.

        A step that no edit binds joins the bound steps of its cluster: where they are of several events,
        the one that is worded most like it. But steps that the researcher saw in other events stay apart
        unless the bound ones outnumber them, or one stray step would pull a whole event along.

        Only edits that had not seen a step attract it, besides the earliest. A new edit has seen every
        step, so it moves none that it does not name.
        """
        bound = [step for step in cluster if step.key in self.event_of]
        if not bound or len(bound) == len(cluster):
            return [self.event_of.get(step.key) for step in cluster]
        earliest = min(self._first_edit[step.key] for step in bound)
        seen = self._esds_seen[earliest]
        passed_over = {step.key for step in cluster if step.esd in seen} - self.event_of.keys()
        apart = passed_over if len(passed_over) >= sum(step.esd in seen for step in bound) else set()
        words = {step.key: frozenset(_WORD.findall(step.text.casefold())) for step in cluster}
        # The surest step of each wording, by the edit that bound it.
        examples: dict[tuple[int, frozenset[str]], int | None] = {}
        for step in cluster:
            if step.key in apart or (step.key in self.event_of and step.key not in self.outside):
                edit = self._first_edit.get(step.key, earliest)
                examples.setdefault((edit, words[step.key]), self.event_of.get(step.key))
        choices = set(examples.values())

        def event_for(key: StepKey) -> int | None:
            if key in self.event_of or key in apart:
                return self.event_of.get(key)
            likenesses = (
                (len(wording & words[key]) / max(len(wording | words[key]), 1), event)
                for (edit, wording), event in examples.items()
                if edit == earliest or key.esd not in self._esds_seen[edit]
            )
            if len(choices) == 1:
                return next(likenesses, (0, None))[1]
            return max(likenesses, key=lambda likeness: likeness[0], default=(0, None))[1]

        return [event_for(step.key) for step in cluster]

    def _number_of(self, steps: Collection[StepKey], seen: Collection[str]) -> int:
        """Steps that are most of a bound event, as far as the edit saw it, are that event."""
        overlaps = Counter(self.event_of[step] for step in sorted(steps) if step in self.event_of)
        for event, overlap in overlaps.most_common():
            if 2 * overlap > sum(member.esd in seen for member in self._members[event]):
                return event
        return next(self._numbers)

    def _bind(self, steps: Iterable[StepKey], event: int) -> None:
        for step in steps:
            if step in self.event_of:
                self._members[self.event_of[step]].discard(step)
            self.event_of[step] = event
            self._members[event].add(step)
            self._first_edit.setdefault(step, len(self._esds_seen) - 1)

    def _orders_after(
        self, kind: str, first: int, last: int, named: dict[int, frozenset[StepKey]]
    ) -> tuple[list[Pair], list[Pair]]:
        """The fixed pairs and the either-order pairs once the edit is made."""
        precedes, either = self.precedes, self.either
        if kind in ("order", "either") and first == last:
            raise InputError("choose two different events to put in order")
        if kind == "order":
            if (first, last) in precedes:
                raise InputError("that order is fixed already")
            precedes = [*precedes, (first, last)]
        elif kind == "either":
            if {first, last} in map(set, either):
                raise InputError("these two go in either order already")
            either = [*either, (first, last)]
        elif kind == "merge":
            if {first, last} in map(set, precedes):
                raise InputError(
                    "the order of these two events is fixed, so they cannot be one; undo that first"
                )
            precedes, either = (
                [(first if a == last else a, first if b == last else b) for a, b in pairs]
                for pairs in (precedes, either)
            )
            either = [(a, b) for a, b in either if a != b]
        else:
            return precedes, either

        def name(event: int) -> str:
            steps = named.get(event) or self._members[event]
            return self._name_of(min(steps)) if steps else "an event that has no steps left"

        _check_orders(precedes, either, name)
        return precedes, either


def _check_orders(precedes: Sequence[Pair], either: Sequence[Pair], name: Callable[[int], str]) -> None:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for earlier, later in precedes:
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = " before ".join(map(name, error.args[1]))
        raise InputError(f"the fixed orders would form a cycle: {cycle}; undo one of them first") from None
    free = set(map(frozenset, either))
    for earlier, later in derive_order(precedes, fixed=precedes).precedes if free else ():
        if {earlier, later} in free:
            raise InputError(
                f"{name(earlier)} cannot be fixed before {name(later)} and also go in either order with it; "
                "undo the earlier correction first"
            )


def _check_shape(edit: Edit) -> None:
    if edit.kind not in EVENTS_NAMED:
        raise InputError(f"the kind of an edit must be one of {', '.join(EVENTS_NAMED)}")
    if len(edit.events) != (wanted := EVENTS_NAMED[edit.kind]):
        raise InputError(f"an edit of the kind “{edit.kind}” names {('one event', 'two events')[wanted - 1]}")
    first, last = set(edit.events[0]), set(edit.events[-1])
    if first != last and first & last:
        raise InputError(f"{_step_name(min(first & last))} cannot be both events of an edit")
    if edit.steps and edit.kind not in KINDS_WITH_STEPS:
        raise InputError(f"an edit of the kind “{edit.kind}” takes no steps")
    if edit.kind == "rename":
        check_label(edit.label)


def check_label(label: str) -> None:
    if not 0 < len(label.strip()) <= MAX_LABEL_LENGTH:
        raise InputError(f"an event's name must have from 1 to {MAX_LABEL_LENGTH} characters")
