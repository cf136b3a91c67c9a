"""Fitting the passes one after another, on scenarios of several sizes with more or fewer answers."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scriptloom.engine.progress import tracking
from scriptloom.engine.scripts.answers.agreement import answers_needed
from scriptloom.engine.scripts.answers.simulation import simulate_choice
from scriptloom.engine.scripts.answers.tallies import tally_answers
from scriptloom.engine.scripts.events.adaptive.evidence import weigh_evidence
from scriptloom.engine.scripts.events.adaptive.features import Comparison, compare_steps
from scriptloom.engine.scripts.events.adaptive.linkage import CONFIDENCE, link_events, membership_features
from scriptloom.engine.scripts.events.adaptive.passes import (
    FIRST_PASS,
    LATER_PASSES,
    final_chances,
    pass_features,
)
from scriptloom.engine.scripts.events.adaptive.questions import choose_round, list_candidates
from scriptloom.engine.scripts.events.method import Knowledge
from scriptloom.engine.scripts.events.training_data import (
    OUTSIDE,
    UNJUDGED,
    Example,
    Sample,
    fit_regression,
    sample_pairs,
)
from scriptloom.engine.scripts.events.weights import Weights, predict
from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints, StepTable
from scriptloom.engine.scripts.values import Answer, Esd, Scenario, Step

# The training variants of each scenario: how many ESDs to keep (`None` for all), and the numbers of simulated
# questions per step.
VARIANTS = ((None, (0, 0.2, 0.45, 0.8)), (8, (0.3,)), (3, (0,)))
ESDS_PER_STRAY = 3


@dataclass(frozen=True, slots=True)
class Variant:
    comparison: Comparison
    events: Ints
    evidence: Floats


def fit_adaptive(examples: Sequence[Example]) -> Weights:
    """Each pass learns from what the fitted passes before it give. The answers are simulated."""
    views = []
    with tracking(examples, "Comparing steps") as tracked:
        for example in tracked:
            for size, budgets in VARIANTS:
                esds = np.random.default_rng(size or 0).permutation(len(example.table.esds))[:size]
                part = _with_strays(example.select(esds.tolist()), examples)
                views.append((compare_steps(part.table), part.events, budgets))
    first = fit_regression([sample_pairs(events, comparison.features) for comparison, events, _ in views])

    variants, histories = [], []
    for comparison, events, budgets in views:
        chances = predict(first, comparison.features)
        for budget in budgets:
            evidence = _simulate_evidence(comparison, events, chances, budget)
            variants.append(Variant(comparison, events, evidence))
            histories.append([chances])

    regressions = {FIRST_PASS: first}
    with tracking(LATER_PASSES, "Fitting passes") as names:
        for name in names:
            # Features are computed twice, since keeping those of every variant would take gigabytes.
            samples = [
                sample_pairs(variant.events, pass_features(variant.comparison, history[-1], variant.evidence))
                for variant, history in zip(variants, histories, strict=True)
            ]
            regressions[name] = fit_regression(samples)
            for variant, history in zip(variants, histories, strict=True):
                features = pass_features(variant.comparison, history[-1], variant.evidence)
                history.append(predict(regressions[name], features))
    regressions[CONFIDENCE] = fit_regression(
        [
            _sample_memberships(variant, final_chances(variant.comparison, history[1:], variant.evidence))
            for variant, history in zip(variants, histories, strict=True)
        ]
    )
    return Weights("adaptive", regressions, [example.table.name for example in examples])


def rightly_placed(found: Ints, gold: Ints) -> Bools:
    """Whether each step's gold event is the commonest in its found event.

    A step that stands alone is right if it is outside the script, or the only one of its gold event.
    """
    overlap = np.zeros((found.max() + 1, max(gold.max(), 0) + 1 - UNJUDGED))
    np.add.at(overlap, (found, gold), 1)
    overlap[:, UNJUDGED] = 0
    alone = np.bincount(found)[found] == 1
    # A step is right if its gold event is the commonest in its cluster and has two steps or more there. So in
    # a cluster of two steps from different gold events, both are wrong.
    among_its_like = (overlap[found, gold] == overlap.max(axis=1)[found]) & (overlap[found, gold] > 1)
    rightly_alone: Bools = (gold == OUTSIDE) | (overlap.sum(axis=0)[gold] == 1)
    return np.where(alone, rightly_alone, among_its_like)


def _with_strays(example: Example, examples: Sequence[Example]) -> Example:
    """Slip in steps of other scenarios. Gold events hold too few wholly stray steps to learn them from."""
    table = example.table
    foreign = [text for other in examples if other.table.name != table.name for text in other.table.texts]
    rng = random.Random(len(table))
    esds, events = [], []
    for index, esd in enumerate(table.esds):
        steps = [(table.texts[row], example.events[row]) for row in table.rows(index)]
        if foreign and index % ESDS_PER_STRAY == 0:
            stray = rng.choice(foreign)
            if stray not in table.texts:
                steps.insert(rng.randint(0, len(steps)), (stray, OUTSIDE))
        esds.append(Esd(esd.id, tuple(Step(number, text) for number, (text, _) in enumerate(steps))))
        events += [event for _, event in steps]
    return Example(StepTable(table.name, tuple(esds)), np.array(events))


def _sample_memberships(variant: Variant, chances: Floats) -> Sample:
    gold, found = variant.events, link_events(chances, len(variant.comparison.table.esds))
    judged = gold != UNJUDGED
    features = {name: values[judged] for name, values in membership_features(chances, found).items()}
    # Label smoothing: the regression needs both classes, even if no step is misplaced.
    features = {name: np.concatenate([values, values]) for name, values in features.items()}
    right = rightly_placed(found, gold)[judged]
    return Sample(features, np.concatenate([right, ~right]), np.repeat([0.995, 0.005], len(right)))


def _simulate_evidence(
    comparison: Comparison, events: Ints, first_pass: Floats, questions_per_step: float
) -> Floats:
    table = comparison.table
    chances = final_chances(comparison, [first_pass], np.zeros_like(first_pass))
    judged = events != UNJUDGED
    allowed = (table.esd_of[:, None] != np.arange(len(table.esds))) & judged[:, None]
    candidates = list_candidates(table, chances, (), allowed)
    count = round(questions_per_step * len(table))
    chosen = choose_round(table, chances, candidates, count=count, outliers=judged, quota=0)

    scenario = Scenario(table.name, table.esds)
    gold = {key: str(event) for key, event in zip(table.keys, events, strict=True) if event >= 0}
    rng = random.Random(count)
    answers = []
    for index in chosen:
        question = table.question(candidates.sources[index], candidates.targets[index])
        choices: list[str] = []
        while len(choices) < answers_needed(choices):
            choices.append(simulate_choice(question, scenario, gold, rng=rng))
        answers += [Answer(question, str(worker), choice) for worker, choice in enumerate(choices)]
    return weigh_evidence(table, Knowledge(tally_answers(table, answers)), "agreed").matrix(len(table))
