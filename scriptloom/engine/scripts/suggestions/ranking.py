"""The few candidates that are most worth a researcher's look."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.corrections.bindings import Bindings
from scriptloom.engine.scripts.corrections.history import usual_home
from scriptloom.engine.scripts.evaluation.scores import event_ids
from scriptloom.engine.scripts.suggestions.candidates import Candidate, find_candidates
from scriptloom.engine.scripts.values import Edit, Script, StepKey

# For each kind, a logistic regression over the signs: is the candidate right?
Weights = Mapping[str, Mapping[str, float]]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
BIAS = "bias"
MOST_SUGGESTIONS = 10
# Below this chance a suggestion wastes the researcher's time, however much is at stake.
LEAST_CHANCE = 0.15


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return weights


def suggest(
    script: Script,
    edits: Sequence[Edit] = (),
    dismissed: Iterable[Edit] = (),
    *,
    weights: Weights | None = None,
) -> list[Candidate]:
    """Likely mistakes, by falling chance times stake. `edits` are those that the script shows.

    None repeats a dismissed one or goes against an edit, even if the events have changed a little since.
    """
    weights = weights or shipped_weights()
    home = event_ids(script)
    settled = {subject for edit in dismissed for subject in _subjects(edit, home)}
    settled |= {subject for edit in edits for subject in _decided_by(edit, home)}
    chances = ((_chance(one, weights[one.kind]), one) for one in find_candidates(script))
    likely = [(chance * one.stake, one) for chance, one in chances if chance >= LEAST_CHANCE]

    suggestions = []
    for _, candidate in sorted(likely, key=lambda entry: -entry[0]):
        subjects = _subjects(candidate.edit, home)
        if settled.isdisjoint(subjects) and _is_allowed(candidate, edits):
            settled |= subjects
            suggestions.append(candidate)
            if len(suggestions) == MOST_SUGGESTIONS:
                break
    return suggestions


def _chance(candidate: Candidate, weights: Mapping[str, float]) -> float:
    odds = weights[BIAS] + sum(weights[name] * value for name, value in candidate.signs.items())
    return 1 / (1 + math.exp(-odds))


def _subjects(edit: Edit, home: Mapping[StepKey, int]) -> set[tuple[str, object]]:
    """What a suggestion is about in today's script: a pair of events, one event, or a step."""
    if edit.kind == "move":
        return {("move", step) for step in edit.steps}
    return {(edit.kind, frozenset(usual_home(steps, home) for steps in edit.events))}


def _decided_by(edit: Edit, home: Mapping[StepKey, int]) -> set[tuple[str, object]]:
    """The subjects on which a suggestion would take the edit back."""
    events = frozenset(usual_home(steps, home) for steps in edit.events)
    match edit.kind:
        case "merge":
            smaller = min(edit.events, key=len)
            return {("split", events), *(("move", step) for step in smaller if len(smaller) == 1)}
        case "order" | "either":
            return {("merge", events)}
        case "split":
            rest = (step for step in edit.events[0] if step not in edit.steps)
            parts = frozenset({usual_home(edit.steps, home), usual_home(rest, home)})
            return {("merge", parts), *(("move", step) for step in edit.steps)}
    return {("move", step) for step in edit.steps}


def _is_allowed(candidate: Candidate, edits: Sequence[Edit]) -> bool:
    """A merge can close a cycle of fixed orders."""
    if candidate.kind != "merge" or not any(edit.kind == "order" for edit in edits):
        return True
    try:
        Bindings([*edits, candidate.edit])
    except InputError:
        return False
    return True
