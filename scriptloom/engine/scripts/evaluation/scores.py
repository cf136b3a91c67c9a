"""Scores of a script against gold events and labelled pairs."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

from scriptloom.engine.errors import InputError
from scriptloom.engine.reprs import short_repr
from scriptloom.engine.scripts.values import GoldStep, LabelledPair, Script, StepKey


@dataclass(frozen=True, slots=True)
class Score:
    """`count` is the number of steps or pairs that were judged."""

    precision: float
    recall: float
    f: float
    count: int

    def __repr__(self) -> str:
        return short_repr(self, "precision", "recall", "f", "count")


def b_cubed(script: Script, gold_steps: Iterable[GoldStep]) -> Score:
    """B-Cubed (Bagga and Baldwin 1998) over the steps that are both in the script and in a gold event.

    Steps outside the script, and gold steps of other scenarios, are not scored. With no step left to score,
    this raises `InputError`.
    """
    events = event_ids(script)
    gold = {
        StepKey(step.esd, step.step): step.event
        for step in gold_steps
        if step.scenario == script.scenario and step.event and (step.esd, step.step) in events
    }
    if not gold:
        raise InputError(f"no step of “{script.scenario}” has a gold event; check the names and ESD ids")
    return grouping_score(events, gold)


def pair_score(
    script: Script, pairs: Iterable[LabelledPair], relation: Literal["paraphrase", "precedes"]
) -> Score | None:
    """How well the script finds the pairs for which the relation holds; `None` if no pair applies.

    Two steps are paraphrases if they share an event. One precedes the other if its event does, and steps
    of any-order events precede each other both ways (Wanzare, Zarcone, Thater and Pinkal 2017).
    """
    events = event_ids(script)
    if relation == "paraphrase":
        related = {(event.id, event.id) for event in script.events}
    else:
        related = {*script.precedes, *(pair for group in script.any_order for pair in permutations(group, 2))}
    outcomes = Counter(
        (pair.holds, (events[pair.first], events[pair.second]) in related)
        for pair in pairs
        if (pair.scenario, pair.relation) == (script.scenario, relation)
        and pair.first in events
        and pair.second in events
    )
    if not outcomes:
        return None
    hits = outcomes[True, True]
    found, wanted = hits + outcomes[False, True], hits + outcomes[True, False]
    return _score(hits / max(found, 1), hits / max(wanted, 1), outcomes.total())


def grouping_score(found: Mapping[StepKey, Hashable], truth: Mapping[StepKey, Hashable]) -> Score:
    """B-Cubed over the steps of `truth`, which must be some of those of `found`."""
    overlaps = Counter((found[key], truth[key]) for key in sorted(truth))
    found_sizes, true_sizes = Counter(found[key] for key in truth), Counter(truth.values())
    precision = sum(size**2 / found_sizes[group] for (group, _), size in overlaps.items())
    recall = sum(size**2 / true_sizes[group] for (_, group), size in overlaps.items())
    return _score(precision / len(truth), recall / len(truth), len(truth))


def event_ids(script: Script) -> dict[StepKey, int]:
    return {member.key: event.id for event in script.events for member in event.descriptions}


def _score(precision: float, recall: float, count: int) -> Score:
    f = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return Score(precision, recall, f, count)
