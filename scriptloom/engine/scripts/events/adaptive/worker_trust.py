"""How far to trust each worker, judged by checks, by other workers' votes and by the script."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from scriptloom.engine.scripts.answers.tallies import Tally
from scriptloom.engine.scripts.events.adaptive.ballots import Ballots, read_ballots
from scriptloom.engine.scripts.settings import CheckGrade
from scriptloom.engine.scripts.steps.table import Floats, StepTable

# Kinds of worker, by the share of questions that they read before they click, and how common each kind is.
ATTENTION = np.array([1, 0.5, 0])
SHARE_OF_WORKERS = np.array([0.85, 0.1, 0.05])
ITERATIONS = 4
# How often a check is answered rightly by a worker who reads it, and by one who does not.
CHECK_RATE, LUCKY_RATE = 0.88, 0.06


def estimate_trust(table: StepTable, tallies: Sequence[Tally]) -> dict[str, float]:
    """For each worker, the share of their answers that are not random clicks, by the others' votes alone."""
    if not any(tally.votes for tally in tallies):
        return {}
    ballots = read_ballots(table, tallies)
    return dict(zip(ballots.workers, trust_in(ballots).tolist(), strict=True))


def trust_in(ballots: Ballots, grades: Sequence[CheckGrade] = ()) -> Floats:
    """For each of the ballots' workers, as in Hovy and others' MACE."""
    graded = {worker: (right, checks - right) for worker, right, checks in grades}
    passing = ATTENTION * CHECK_RATE + (1 - ATTENTION) * LUCKY_RATE
    records = np.array([graded.get(worker, (0, 0)) for worker in ballots.workers])
    by_checks = np.log(SHARE_OF_WORKERS) + records @ np.log([passing, 1 - passing])

    trust: Floats = np.full(len(ballots.workers), ATTENTION @ SHARE_OF_WORKERS)
    for _ in range(ITERATIONS):
        fits = ballots.log_likelihoods(trust)
        totals = ballots.by_question(fits)
        by_others = softmax(totals[ballots.question_of] - fits + np.log(ballots.prior + 1e-30), axis=1)
        expected = (by_others * ballots.attentive).sum(axis=1, keepdims=True)
        kinds = by_checks.copy()
        np.add.at(
            kinds, ballots.worker_of, np.log(ATTENTION * expected + (1 - ATTENTION) * ballots.at_random)
        )
        trust = softmax(kinds, axis=1) @ ATTENTION
    return trust
