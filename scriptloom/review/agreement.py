"""How far independent reviewers say the same."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from scriptloom.engine.reliability import krippendorff_alpha
from scriptloom.review.kinds import Verdict


@dataclass(frozen=True, slots=True)
class Agreement:
    """Over the cases that have at least two verdicts. A figure is None where it is undefined."""

    cases: int
    unanimous: float | None
    alpha: float | None


def agreement_on(verdicts: Iterable[Sequence[Verdict]], label: Callable[[Verdict], Hashable]) -> Agreement:
    """Takes each case's verdicts, and the part of a verdict to compare."""
    units = [[label(verdict) for verdict in case] for case in verdicts if len(case) > 1]
    unanimous = sum(len(set(unit)) == 1 for unit in units) / len(units) if units else None
    return Agreement(len(units), unanimous, krippendorff_alpha(units))
