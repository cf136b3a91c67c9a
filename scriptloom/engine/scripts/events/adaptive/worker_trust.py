"""How far to trust each worker, judged by the other workers' votes on the same questions."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from scriptloom.engine.scripts.answers.simulation import FALSE_RATE, FIND_RATE, WRONG_STEP_SHARE
from scriptloom.engine.scripts.answers.tallies import NO_MATCH, Tally
from scriptloom.engine.scripts.steps.table import Floats, StepTable

# Kinds of worker, by the share of questions that they read before they click, and how common each kind is.
ATTENTION = np.array([1, 0.5, 0])
SHARE_OF_WORKERS = np.array([0.85, 0.1, 0.05])
ITERATIONS = 4


def estimate_trust(table: StepTable, tallies: Sequence[Tally]) -> dict[str, float]:
    """For each worker, the share of their answers that are not random clicks, as in Hovy and others' MACE."""
    votes = [(index, vote) for index, tally in enumerate(tallies) for vote in tally.votes]
    if not votes:
        return {}
    workers = {name: number for number, name in enumerate(sorted({vote.worker for _, vote in votes}))}
    worker_of = np.array([workers[vote.worker] for _, vote in votes])
    question_of = np.array([index for index, _ in votes])
    targets = np.array([tally.target for tally in tallies])[question_of]
    matches = np.array([vote.match for _, vote in votes])
    # Column 0 stands for "no step matches", and the others for the target's steps.
    said = np.where(matches == NO_MATCH, 0, matches - table.starts[targets] + 1)[:, None]
    length = table.lengths[targets][:, None]
    truth = np.arange(length.max() + 1)

    prior = np.where(truth == 0, 0.4, (truth <= length) * 0.6 / length)
    attentive = _attentive_likelihood(said, truth, length)
    at_random = np.where(said == 0, length + 2, 1) / (2 * length + 2)
    trust = np.full(len(workers), ATTENTION @ SHARE_OF_WORKERS)
    for _ in range(ITERATIONS):
        own = trust[worker_of, None]
        fits = np.log(own * attentive + (1 - own) * at_random)
        totals = np.zeros((len(tallies), len(truth)))
        np.add.at(totals, question_of, fits)
        by_others = softmax(totals[question_of] - fits + np.log(prior + 1e-30), axis=1)
        expected = (by_others * attentive).sum(axis=1, keepdims=True)
        kinds = np.tile(np.log(SHARE_OF_WORKERS), (len(workers), 1))
        np.add.at(kinds, worker_of, np.log(ATTENTION * expected + (1 - ATTENTION) * at_random))
        trust = softmax(kinds, axis=1) @ ATTENTION
    return dict(zip(workers, trust.tolist(), strict=True))


def _attentive_likelihood(said: Floats, truth: Floats, length: Floats) -> Floats:
    """The chance of each vote (rows) under each truth (columns), from a worker who reads the question."""
    missed = 1 - FIND_RATE
    if_no_match = np.where(said == 0, 1 - FALSE_RATE, FALSE_RATE / length)
    if_mistaken = missed * np.where(said == 0, 1 - WRONG_STEP_SHARE, WRONG_STEP_SHARE / length)
    return np.where(truth == 0, if_no_match, np.where(said == truth, FIND_RATE, if_mistaken))
