"""What resampling says of a script."""

from dataclasses import dataclass
from typing import Literal

from scriptloom.engine.reprs import lengths, short_repr

Advice = Literal["collect more", "enough for the main events", "enough"]
Grade = Literal["stable", "doubtful", "unstable", "not judged"]

STABLE_FROM = 0.8
DOUBTFUL_FROM = 0.6


@dataclass(frozen=True, slots=True)
class EventStability:
    """`stability` is the mean overlap (Jaccard) of the event's steps with the most similar event of a half.

    It is `None` if no half had enough of the steps. Halves often join it to the event `merges_with`.
    """

    event: int
    stability: float | None
    merges_with: int | None = None


@dataclass(frozen=True, slots=True)
class OrderStability:
    """The share of halves that also put `first` before `second` or, if `flexible`, in either order."""

    first: int
    second: int
    flexible: bool
    stability: float | None


@dataclass(frozen=True, slots=True)
class GrowthPoint:
    """What samples of this many ESDs find, on average.

    main_events: how many of the script's main events.
    recurring_events: how many events that two or more ESDs mention, rare ones too.
    """

    esds: int
    main_events: float
    recurring_events: float


@dataclass(frozen=True, slots=True)
class Stability:
    """All figures of stability are from 0 to 1. `orders` covers the main events.

    new_steps: the share of steps whose event no other ESD mentions. About so much of one more ESD is new.
    advice, reading: whether to collect more ESDs, as a fixed phrase and in sentences with the reasons.
    """

    halves: int
    events: tuple[EventStability, ...]
    orders: tuple[OrderStability, ...]
    growth: tuple[GrowthPoint, ...]
    new_steps: float
    advice: Advice
    reading: str

    def __repr__(self) -> str:
        return short_repr(self, "advice", "new_steps", **lengths(self))


def grade(stability: float | None) -> Grade:
    """By the figure as it is shown, so that 0.80 is never called doubtful."""
    if stability is None:
        return "not judged"
    shown = round(stability, 2)
    return "stable" if shown >= STABLE_FROM else "doubtful" if shown >= DOUBTFUL_FROM else "unstable"
