"""What each app that asks for reviews must say about them. It registers when it is ready."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Verdict = dict[str, Any]


@dataclass(frozen=True, slots=True)
class ReviewKind:
    # What one case is called, and several.
    noun: str
    plural: str
    # The decision that a case's verdicts amount to, or None to send it to an adjudicator.
    decide: Callable[[Sequence[Verdict]], Verdict | None]
    # Names of the pages that do the work. Each takes a project's id and a panel's.
    review_route: str
    adjudication_route: str


REVIEW_KINDS: dict[str, ReviewKind] = {}
