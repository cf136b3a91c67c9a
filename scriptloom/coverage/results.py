"""What a sample's annotation has shown so far. Only settled stories count towards coverage."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from scriptloom.coverage.models import Sample
from scriptloom.coverage.verdicts import CENTRAL, TOUCHED
from scriptloom.engine.reliability import wilson_interval
from scriptloom.review.agreement import Agreement, agreement_on
from scriptloom.review.kinds import Verdict
from scriptloom.review.models import Case
from scriptloom.review.panels import verdicts_by_case

Curve = list[tuple[int, float]]

_COMPARED: dict[str, Callable[[Verdict], Hashable]] = {
    "Central": lambda verdict: tuple(verdict[CENTRAL]),
    "Touched": lambda verdict: tuple(verdict[TOUCHED]),
    "None": lambda verdict: not (verdict[CENTRAL] or verdict[TOUCHED]),
    "Covered or not": lambda verdict: bool(verdict[CENTRAL]),
}
_MOST_POINTS = 100


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    of: int

    @property
    def value(self) -> float | None:
        return self.count / self.of if self.of else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson_interval(self.count, self.of) if self.of else None


@dataclass(frozen=True, slots=True)
class Outcome:
    """A story whose annotators have all spoken. It has no decision while it is disputed."""

    state: str
    decision: Verdict | None
    suggestions: list[int]
    verdicts: list[Verdict]

    @property
    def central(self) -> list[int]:
        return list(self.decision[CENTRAL]) if self.decision else []


@dataclass(frozen=True, slots=True)
class Results:
    covered: Share
    by_majority: Share
    by_adjudication: Share
    # Bounds on coverage: if no disputed story turns out to be covered, and if all of them do.
    after_disputes: tuple[Share, Share]
    # Of the decisions' central scenarios, those that were not suggested.
    outside: Share
    agreement: dict[str, Agreement]
    # Scenarios' ids, with the stories in which each is central.
    found: list[tuple[int, Share]]
    best_first: Curve
    at_random: Curve


def outcomes_of(sample: Sample) -> list[Outcome]:
    stories = sample.stories.exclude(case__state=Case.State.WAITING).order_by("number")
    rows = list(stories.values_list("case", "case__state", "case__decision", "suggestions"))
    verdicts = verdicts_by_case(sample.panel)
    return [
        Outcome(state, decision, suggestions, verdicts.get(case_id, []))
        for case_id, state, decision, suggestions in rows
    ]


def results_of(outcomes: Sequence[Outcome], scenario_count: int) -> Results:
    settled = [outcome for outcome in outcomes if outcome.decision]
    covered = Counter(outcome.state for outcome in settled if outcome.central)
    central = [outcome.central for outcome in settled]
    outside = [each not in outcome.suggestions for outcome in settled for each in outcome.central]
    found = Counter(each for ids in central for each in ids)
    verdicts = [outcome.verdicts for outcome in outcomes]
    disputed = len(outcomes) - len(settled)
    return Results(
        covered=Share(covered.total(), len(settled)),
        by_majority=Share(covered[Case.State.AGREED], len(settled)),
        by_adjudication=Share(covered[Case.State.ADJUDICATED], len(settled)),
        after_disputes=(
            Share(covered.total(), len(outcomes)),
            Share(covered.total() + disputed, len(outcomes)),
        ),
        outside=Share(sum(outside), len(outside)),
        agreement={name: agreement_on(verdicts, label) for name, label in _COMPARED.items()},
        found=[(each, Share(count, len(settled))) for each, count in found.most_common()],
        best_first=best_first(central, scenario_count),
        at_random=at_random(central, scenario_count),
    )


def best_first(central: Sequence[Sequence[int]], scenario_count: int) -> Curve:
    """Coverage as scenarios are added, always the one that covers most new stories.

    `central` has each story's central scenarios.
    """
    if not central:
        return []
    stories_of = defaultdict(set)
    for story, ids in enumerate(central):
        for each in ids:
            stories_of[each].add(story)
    left = list(stories_of.values())
    curve, covered = [(0, 0.0)], 0
    while left:
        best = max(left, key=len)
        covered += len(best)
        curve.append((len(curve), covered / len(central)))
        left = [rest for stories in left if (rest := stories - best)]
    if len(curve) <= scenario_count:
        curve.append((scenario_count, covered / len(central)))
    return curve


def at_random(central: Sequence[Sequence[int]], scenario_count: int) -> Curve:
    """The mean coverage of all the ways to take that many scenarios."""
    if not central:
        return []
    stories_with = Counter(map(len, central))

    def expected(taken: int) -> float:
        missed = sum(
            stories * math.comb(scenario_count - taken, size) / math.comb(scenario_count, size)
            for size, stories in stories_with.items()
        )
        return 1 - missed / len(central)

    counts = [*range(0, scenario_count, math.ceil(scenario_count / _MOST_POINTS)), scenario_count]
    return [(taken, expected(taken)) for taken in counts]
