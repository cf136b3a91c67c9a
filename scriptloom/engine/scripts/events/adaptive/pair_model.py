"""The chances of a table's pairs under given answers, and what is kept of that work from round to round."""

import threading

import numpy as np
from cachetools import LRUCache, cached

from scriptloom.engine.scripts.events.adaptive.ballots import false_alarms
from scriptloom.engine.scripts.events.adaptive.evidence import Evidence
from scriptloom.engine.scripts.events.adaptive.features import compare_steps
from scriptloom.engine.scripts.events.adaptive.linkage import link_events, listed_apart
from scriptloom.engine.scripts.events.adaptive.passes import lay_groundwork, pair_chances
from scriptloom.engine.scripts.events.weights import Weights
from scriptloom.engine.scripts.steps.table import Floats, Ints, StepTable

# A model takes up to 34 bytes for each pair of steps, and its vectors take as much as this many more pairs
# for each step. So at most 210 MB are kept: three of the largest cores, or sixty scenarios of 25 ESDs.
KEPT_PAIRS = 6_200_000
PAIRS_FOR_A_STEP = 40


class PairModel:
    """Nothing that it keeps changes a result, so a run repeats exactly in a fresh process."""

    def __init__(self, table: StepTable, weights: Weights) -> None:
        self.table = table
        self._weights = weights
        self._groundwork = lay_groundwork(compare_steps(table), weights)
        self._listed_apart = listed_apart(table)
        self._false_alarms: Floats | None = None
        self._unaided: Floats | None = None
        self._unaided_events: Ints | None = None
        self._latest: list[tuple[Evidence, Floats]] = []

    def false_alarms(self) -> Floats:
        if self._false_alarms is None:
            self._false_alarms = false_alarms(self.table)
        return self._false_alarms

    def unaided_chances(self) -> Floats:
        """With no answer or correction. Read-only."""
        if self._unaided is None:
            self._unaided = self._compute(Evidence([], []))
        return self._unaided

    def unaided_events(self) -> Ints:
        if self._unaided_events is None:
            self._unaided_events = link_events(self.unaided_chances(), len(self.table.esds))
        return self._unaided_events

    def chances(self, evidence: Evidence) -> Floats:
        """Read-only. A round asks twice with the same evidence: for the script, and for its questions."""
        if not evidence.pairs:
            return self.unaided_chances()
        for earlier, chances in self._latest:
            if earlier.pairs == evidence.pairs:
                return chances
        chances = self._compute(evidence)
        # Two are kept, since single answers may be weighed both with and without their lone bridges.
        self._latest = [*self._latest[-1:], (evidence, chances)]
        return chances

    def _compute(self, evidence: Evidence) -> Floats:
        odds = evidence.matrix(len(self.table))
        chances = pair_chances(self._groundwork, self._weights, odds)
        # The weights were not fitted on near copies of one ESD, so steps that are listed apart are kept apart
        # by rule. Steps that workers have linked keep the model's probabilities.
        unlinked = odds.max(axis=1) <= 0
        chances[self._listed_apart & unlinked[:, None] & unlinked] = 0
        np.fill_diagonal(chances, 1)
        chances.flags.writeable = False
        return chances


def _size(model: PairModel) -> int:
    return len(model.table) * (len(model.table) + PAIRS_FOR_A_STEP)


@cached(
    LRUCache(KEPT_PAIRS, getsizeof=_size),
    key=lambda table, weights: (table, weights.to_json()),
    lock=threading.Lock(),
)
def pair_model(table: StepTable, weights: Weights) -> PairModel:
    return PairModel(table, weights)
