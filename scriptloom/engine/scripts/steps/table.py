"""A scenario's steps as numbered rows, which is how both methods see them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.values import Esd, Question, Scenario, StepKey

Floats = NDArray[np.floating]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

MAX_STEPS = 30_000
MAX_STEPS_IN_ESD = 200


@dataclass(frozen=True)
class StepTable:
    """Rows run through the ESDs by id and through each ESD by number, whatever the order of the input."""

    name: str
    esds: tuple[Esd, ...]

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def keys(self) -> list[StepKey]:
        return [StepKey(esd.id, step.number) for esd in self.esds for step in esd.steps]

    @cached_property
    def texts(self) -> list[str]:
        return [step.text for esd in self.esds for step in esd.steps]

    @cached_property
    def row_of(self) -> dict[StepKey, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def esd_index(self) -> dict[str, int]:
        return {esd.id: index for index, esd in enumerate(self.esds)}

    @cached_property
    def lengths(self) -> Ints:
        """The number of steps in each ESD."""
        return np.array([len(esd.steps) for esd in self.esds], dtype=np.intp)

    @cached_property
    def starts(self) -> Ints:
        """The first row of each ESD."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def esd_of(self) -> Ints:
        """The index of each row's ESD."""
        return np.repeat(np.arange(len(self.esds)), self.lengths)

    @cached_property
    def places(self) -> Ints:
        """How many steps of its own ESD come before each row."""
        return np.arange(len(self)) - self.starts[self.esd_of]

    @cached_property
    def positions(self) -> Floats:
        """How far through its ESD each row is, between 0 and 1."""
        return ((self.places + 0.5) / self.lengths[self.esd_of]).astype(np.float32)

    @cached_property
    def same_esd(self) -> Bools:
        """For each two rows, whether they are of one ESD."""
        same: Bools = self.esd_of[:, None] == self.esd_of
        return same

    def rows(self, esd: int) -> range:
        return range(self.starts[esd], self.starts[esd] + self.lengths[esd])

    def question(self, source: int, target: int) -> Question:
        return Question(self.name, *self.keys[source], self.esds[target].id)

    def locate(self, question: Question) -> tuple[int, int] | None:
        """The source's row and the target's index; `None` unless the question joins two of these ESDs."""
        source = self.row_of.get(StepKey(question.source_esd, question.source_step))
        target = self.esd_index.get(question.target_esd)
        if question.scenario != self.name or source is None or target in (None, self.esd_of[source]):
            return None
        return None if target is None else (source, target)

    def pairs(self, pairs: Iterable[tuple[StepKey, StepKey]]) -> list[tuple[int, int]]:
        """The rows of those pairs whose steps are both here."""
        rows = self.row_of
        return sorted(
            (rows[first], rows[second]) for first, second in pairs if {first, second} <= rows.keys()
        )

    def select(self, esds: Iterable[int]) -> "StepTable":
        return StepTable(self.name, tuple(self.esds[index] for index in sorted(esds)))


def tabulate_steps(scenario: Scenario) -> StepTable:
    """Check a scenario and put it in a fixed order. ESDs without steps are left out."""
    check_size(scenario)
    esds = sorted((esd for esd in scenario.esds if esd.steps), key=lambda esd: esd.id)
    if not esds:
        raise InputError(f"scenario {scenario.name!r} has no steps")
    for esd_id, count in Counter(esd.id for esd in esds).items():
        if count > 1:
            raise InputError(f"scenario {scenario.name!r} has {count} ESDs with the id {esd_id!r}")
    return StepTable(scenario.name, tuple(_in_order(esd) for esd in esds))


def check_size(scenario: Scenario) -> None:
    """Refuse a scenario that is too large, before any model is loaded."""
    steps = sum(len(esd.steps) for esd in scenario.esds)
    if steps > MAX_STEPS:
        raise InputError(
            f"scenario {scenario.name!r} has {steps:,} steps, and the limit is {MAX_STEPS:,}; "
            "use a sample of its ESDs"
        )
    for esd in scenario.esds:
        if len(esd.steps) > MAX_STEPS_IN_ESD:
            raise InputError(
                f"ESD {esd.id!r} of scenario {scenario.name!r} has {len(esd.steps):,} steps, and the limit "
                f"is {MAX_STEPS_IN_ESD}; check that each person's description is an ESD of its own"
            )


def _in_order(esd: Esd) -> Esd:
    steps = sorted(esd.steps, key=lambda step: step.number)
    for earlier, later in pairwise(steps):
        if earlier.number == later.number:
            raise InputError(f"ESD {esd.id!r} has two steps numbered {later.number}")
    return Esd(esd.id, tuple(steps))


def renumber(events: Sequence[int] | Ints) -> Ints:
    """The same partition, with its events counted from 0 and none empty."""
    return np.unique(events, return_inverse=True)[1]


def membership(events: Ints) -> Floats:
    """A row for each step and a column for each event, with 1 where the step belongs."""
    matrix = np.zeros((len(events), events.max() + 1), dtype=np.float32)
    matrix[np.arange(len(events)), events] = 1
    return matrix
