"""The two ways in which a construction changes its sentence."""

from dataclasses import dataclass

from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.values import Span


@dataclass(frozen=True, slots=True)
class Cut:
    """One sentence stops at `end`. The next is `opening`, and then the text from `resume`."""

    end: int
    resume: int
    opening: str = ""
    dropped: Span = (0, 0)
    """Words that go from elsewhere, as a leading "Although" does."""


@dataclass(frozen=True, slots=True)
class Aside:
    """Words that leave their sentence as a relative clause does, and follow `opening` in a new one."""

    placed: Placed
    opening: str


Edit = tuple[Cut, ...] | Aside
"""The cuts of a series, "A, B, and C", are made together or not at all."""
