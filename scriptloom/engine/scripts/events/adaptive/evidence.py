"""Answers as evidence: log odds on pairs of steps, and hints on their order."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scriptloom.engine.scripts.answers.agreement import QUORUM
from scriptloom.engine.scripts.answers.tallies import NO_MATCH, Tally
from scriptloom.engine.scripts.events.adaptive.worker_trust import estimate_trust
from scriptloom.engine.scripts.events.method import Knowledge
from scriptloom.engine.scripts.settings import Votes
from scriptloom.engine.scripts.steps.table import Floats, StepTable

# The log odds that a unanimous answer adds to the pairs of its source with the target's steps.
NAMED = 4.0
PASSED_OVER = -1.0
NOTHING_MATCHES = -1.6
# Evidence is capped here, since the weights were not fitted on anything stronger.
STRONGEST = 2 * NAMED
# A unanimous gap, beside an ESD that mentions both events.
GAP_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class Evidence:
    """Both hold two rows and a weight. In `order`, the earlier row comes first."""

    pairs: list[tuple[int, int, float]]
    order: list[tuple[int, int, float]]

    def matrix(self, size: int) -> Floats:
        matrix = np.zeros((size, size), dtype=np.float32)
        for first, second, weight in self.pairs:
            matrix[first, second] += weight
        np.fill_diagonal(matrix, 0)
        return np.clip(matrix + matrix.T, -STRONGEST, STRONGEST, out=matrix)


def weigh_evidence(table: StepTable, knowledge: Knowledge, votes: Votes) -> Evidence:
    trust = estimate_trust(table, knowledge.tallies)
    pairs = [(first, second, STRONGEST) for first, second in knowledge.together]
    pairs += [(first, second, -STRONGEST) for first, second in knowledge.apart]
    order = []
    for tally in knowledge.tallies:
        rows = table.rows(tally.target)
        odds = np.zeros(len(rows))
        for match, gap, weight in _counted_votes(tally, trust, votes):
            if match == NO_MATCH:
                odds += weight * NOTHING_MATCHES
            else:
                odds += weight * PASSED_OVER
                odds[match - rows.start] += weight * (NAMED - PASSED_OVER)
            order += gap_hints(tally.source, rows, gap, weight)
        pairs += [(tally.source, row, value) for row, value in zip(rows, odds.tolist(), strict=True) if value]
    return Evidence(pairs, order)


def gap_hints(source: int, rows: range, gap: int | None, weight: float) -> list[tuple[int, int, float]]:
    """A gap puts the source after the target's step on one side of it, and before that on the other."""
    hints = []
    if gap is not None and gap > 0:
        hints.append((rows[gap - 1], source, weight * GAP_WEIGHT))
    if gap is not None and gap < len(rows):
        hints.append((source, rows[gap], weight * GAP_WEIGHT))
    return hints


def _counted_votes(
    tally: Tally, trust: dict[str, float], votes: Votes
) -> Iterator[tuple[int, int | None, float]]:
    """Each vote's match, gap and weight. Workers err together, so the weights add up to 1 at most."""
    if tally.adjudicated and tally.accepted is not None:
        yield tally.accepted, None, STRONGEST / NAMED
        return
    # A dissenter weakens the others' votes only as far as they are trusted themselves.
    total_trust = max(QUORUM, sum(trust[vote.worker] for vote in tally.votes))
    for vote in tally.votes:
        if votes == "all" or vote.match == tally.accepted:
            yield vote.match, vote.gap, trust[vote.worker] / total_trust
