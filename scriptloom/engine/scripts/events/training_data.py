"""What fitting needs for either method: steps with gold events, samples of pairs, and the regression."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.events.large_scenarios import choose_core
from scriptloom.engine.scripts.events.weights import BIAS, Features, Regression
from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints, StepTable, tabulate_steps
from scriptloom.engine.scripts.values import GoldStep, Scenario, StepKey

OUTSIDE, UNJUDGED = -1, -2
# How many pairs are sampled from one table. Paraphrases are rare, so they are oversampled.
PARAPHRASES, OTHER_PAIRS = 800, 2400
PENALTY = 3e-5


@dataclass(frozen=True, slots=True)
class Example:
    """The ESDs of a scenario that have gold events. An event is a number, `OUTSIDE` or `UNJUDGED`."""

    table: StepTable
    events: Ints

    def select(self, esds: Sequence[int]) -> "Example":
        return Example(self.table.select(esds), self.events[np.isin(self.table.esd_of, esds)])


class Sample(NamedTuple):
    features: Features
    holds: Bools
    weights: Floats


def gather_examples(scenarios: Iterable[Scenario], gold_steps: Iterable[GoldStep]) -> list[Example]:
    """An example for each scenario in which two ESDs or more have gold events."""
    gold = {(step.scenario, StepKey(step.esd, step.step)): step.event for step in gold_steps}
    examples = []
    for scenario in sorted(scenarios, key=lambda scenario: scenario.name):
        name = scenario.name
        judged = [e for e in scenario.esds if any((name, (e.id, step.number)) in gold for step in e.steps)]
        if len(judged) < 2:
            continue
        table = choose_core(tabulate_steps(Scenario(name, tuple(judged))), (), seed=0)
        labels = sorted({label for key in table.keys if (label := gold.get((name, key)))})
        numbers = {label: number for number, label in enumerate(labels)}
        events = [
            numbers.get(gold[name, key] or "", OUTSIDE) if (name, key) in gold else UNJUDGED
            for key in table.keys
        ]
        examples.append(Example(table, np.array(events, dtype=np.intp)))
    if not examples:
        raise InputError(
            "no scenario has gold events for two ESDs or more; check that the scenarios' names and the "
            "ESDs' ids are the same in both kinds of file"
        )
    return examples


def sample_pairs(events: Ints, features: Features) -> Sample:
    """Pairs whose truth is known, weighted as B-Cubed weighs them: less in large events."""
    first, second = np.triu_indices(len(events), 1)
    lower, higher = np.minimum(events[first], events[second]), np.maximum(events[first], events[second])
    # Two steps outside the script may or may not be paraphrases.
    known = (lower != UNJUDGED) & (higher >= 0)
    _, event_of, sizes = np.unique(events, return_inverse=True, return_counts=True)
    importance = sizes[event_of] ** -0.5

    rng = np.random.default_rng(0)
    pairs, weights = [], []
    for kind, limit in ((lower == higher, PARAPHRASES), (lower != higher, OTHER_PAIRS)):
        every = np.flatnonzero(known & kind)
        some = rng.permutation(every)[:limit]
        pairs.append(some)
        weights.append((importance[first[some]] + importance[second[some]]) * len(every) / max(len(some), 1))
    taken, weight = np.concatenate(pairs), np.concatenate(weights)
    values = {name: feature[first[taken], second[taken]] for name, feature in features.items()}
    return Sample(values, (lower == higher)[taken], weight / (weight.sum() or 1))


def fit_regression(samples: Sequence[Sample]) -> Regression:
    names = list(samples[0].features)
    values = np.concatenate([np.column_stack([s.features[name] for name in names]) for s in samples])
    holds = np.concatenate([sample.holds for sample in samples])
    weights = np.concatenate([sample.weights for sample in samples])
    if holds.all() or not holds.any():
        raise InputError(
            "the gold events are too few to fit weights: they need both steps that share an event and "
            "steps that do not, over several ESDs"
        )
    model = LogisticRegression(C=1 / PENALTY, solver="newton-cholesky", tol=1e-6)
    model.fit(values.astype(np.float64), holds, sample_weight=weights / weights.sum())
    fitted = zip([*names, BIAS], [*model.coef_[0], model.intercept_[0]], strict=True)
    return {name: round(float(weight), 4) for name, weight in fitted}
