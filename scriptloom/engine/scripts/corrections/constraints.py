"""A researcher's corrections as hard constraints on the grouping of steps into events."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.answers.choices import possible_choices
from scriptloom.engine.scripts.corrections.bindings import Bindings, check_label
from scriptloom.engine.scripts.values import Corrections, Scenario, StepKey

# The steps of a future event, each with the probability that it belongs there.
Group = Mapping[StepKey, float]
# Either a step that some correction names, or a group's index, which stands for all of that group's steps
# that no correction names.
Node = StepKey | int


class _Partition:
    """Disjoint sets of nodes. Only named steps and their groups take part, so the sets stay small."""

    def __init__(self, pairs: Iterable[tuple[StepKey, StepKey]]) -> None:
        self._parents: dict[Node, Node] = {}
        for first, second in pairs:
            self.join(first, second)

    def find(self, node: Node) -> Node:
        while node in self._parents:
            node = self._parents[node]
        return node

    def join(self, node: Node, into: Node) -> None:
        if self.find(node) != self.find(into):
            self._parents[self.find(node)] = self.find(into)

    def join_if_allowed(self, node: Node, into: Node, corrections: Corrections) -> None:
        root = self.find(node)
        self.join(root, into)
        if root in self._parents and (self.joined_pair(corrections.apart) or self.cycle(corrections)):
            del self._parents[root]

    def joined_pair(self, pairs: Iterable[tuple[StepKey, StepKey]]) -> tuple[StepKey, StepKey] | None:
        return next(((a, b) for a, b in pairs if self.find(a) == self.find(b)), None)

    def cycle(self, corrections: Corrections) -> list[StepKey]:
        """Steps whose events the fixed orders put in a circle; empty if there is none."""
        sorter: TopologicalSorter[Node] = TopologicalSorter()
        names = {self.find(step): step for pair in corrections.precedes for step in pair}
        for earlier, later in corrections.precedes:
            sorter.add(self.find(later), self.find(earlier))
        try:
            sorter.prepare()
        except CycleError as error:
            return [names[root] for root in error.args[1]]
        return []


def check_corrections(scenario: Scenario, corrections: Corrections) -> None:
    """Raise an `InputError` with the reason unless some script of the scenario can meet every correction."""
    texts = {StepKey(esd.id, step.number): step.text for esd in scenario.esds for step in esd.steps}

    def quoted(key: StepKey) -> str:
        return f"“{texts[key]}” (step {key.step} of ESD {key.esd})"

    for esd, step in named_steps(corrections):
        if (esd, step) not in texts:
            raise InputError(f"a correction names step {step} of ESD {esd}, which “{scenario.name}” lacks")
    _check_verdicts(scenario, corrections)
    for _, label in corrections.labels:
        check_label(label)
    Bindings(corrections.edits)

    joins = _joins(corrections)
    placed = {
        step
        for pair in (*joins, *corrections.precedes, *corrections.either_order)
        if pair[0] != pair[1]
        for step in pair
    }
    for key in corrections.outside:
        if key in placed:
            raise InputError(
                f"{quoted(key)} cannot be outside the script while another correction gives it an event "
                "or a place in the order; undo one of the two"
            )
    partition = _Partition(joins)
    if pair := partition.joined_pair(corrections.apart):
        raise InputError(
            f"{quoted(pair[0])} and {quoted(pair[1])} cannot be both together and apart; "
            "undo one of the corrections"
        )
    if pair := partition.joined_pair(corrections.precedes):
        raise InputError(
            f"{quoted(pair[0])} cannot come before {quoted(pair[1])} and also be the same event; "
            "undo one of the corrections"
        )
    if cycle := partition.cycle(corrections):
        raise InputError(
            f"the fixed orders would form a cycle: {' before '.join(map(quoted, cycle))}; undo one of them"
        )
    fixed = {frozenset(map(partition.find, pair)) for pair in corrections.precedes}
    for first, second in corrections.either_order:
        if {partition.find(first), partition.find(second)} in fixed:
            raise InputError(
                f"the order of {quoted(first)} and {quoted(second)} cannot be both fixed and free; "
                "undo one of the corrections"
            )


def named_steps(corrections: Corrections) -> Iterator[StepKey]:
    orders = (*corrections.precedes, *corrections.either_order)
    for pair in (*corrections.together, *corrections.apart, *corrections.moves, *orders):
        yield from pair
    yield from corrections.outside
    yield from (key for key, _ in corrections.labels)


def regroup(groups: Sequence[Group], corrections: Corrections) -> list[Group]:
    """Groups that meet checked corrections, changed as little as possible. Doing it again changes nothing."""
    home = {key: index for index, group in enumerate(groups) for key in group}
    named = set(named_steps(corrections))
    placed_by_hand = {*corrections.outside, *dict(corrections.moves)}
    leaving = {first for first, _ in corrections.apart}
    staying = {second for _, second in corrections.apart}

    # Each named step takes the rest of its group along, unless that breaks a correction. The surest go first.
    partition = _Partition(_joins(corrections))
    for key in sorted(
        named - placed_by_hand,
        key=lambda key: (key in leaving, key not in staying, -groups[home[key]][key], key),
    ):
        partition.join_if_allowed(key, home[key], corrections)

    regrouped: dict[Node, dict[StepKey, float]] = defaultdict(dict)
    for key, index in home.items():
        root = partition.find(key if key in named else index)
        regrouped[root][key] = 1.0 if key in placed_by_hand else groups[index][key]
    return list(regrouped.values())


def _joins(corrections: Corrections) -> list[tuple[StepKey, StepKey]]:
    return [*corrections.together, *dict(corrections.moves).items()]


def _check_verdicts(scenario: Scenario, corrections: Corrections) -> None:
    numbers = {esd.id: [step.number for step in esd.steps] for esd in scenario.esds}
    for question, choice in corrections.verdicts:
        about = f"step {question.source_step} of ESD {question.source_esd} against ESD {question.target_esd}"
        targets = numbers.get(question.target_esd)
        if not targets or question.source_step not in numbers.get(question.source_esd, ()):
            raise InputError(f"a verdict is about {about}, but “{scenario.name}” lacks one of them")
        if choice not in possible_choices(targets):
            raise InputError(f"the verdict on {about} is “{choice}”, which is no step or gap of that ESD")
