"""What a clustering method is given and what it returns, in terms of a table's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from scriptloom.engine.scripts.answers.tallies import Tally
from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints, StepTable


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What people have said: workers' answers, and the pairs that a researcher has joined or parted."""

    tallies: Sequence[Tally] = ()
    together: Sequence[tuple[int, int]] = ()
    apart: Sequence[tuple[int, int]] = ()


@dataclass(frozen=True, slots=True)
class Grouping:
    """Each step's event, counted from 0, and the chance that it belongs there.

    `order_hints` are an earlier row, a later row and a weight, where one ESD weighs 1.
    """

    events: Ints
    confidences: Floats
    order_hints: Sequence[tuple[int, int, float]] = ()
    warnings: Sequence[str] = ()


class Pick(NamedTuple):
    """A question: the source's row, the target ESD's index, and a sentence for the researcher.

    `gain` is the rise in B-Cubed F that its answers are expected to bring, if the method can tell.
    """

    source: int
    target: int
    reason: str
    gain: float | None = None


class Method(Protocol):
    """A method that has compared the steps of one table, and can then serve any number of rounds."""

    table: StepTable

    def group(self, knowledge: Knowledge) -> Grouping: ...

    def pick(self, knowledge: Knowledge, allowed: Bools, count: int) -> list[Pick]:
        """Up to `count` different questions. `allowed` has a row for each step and a column for each ESD."""
