"""The `adaptive` method's parts, put together."""

from functools import cached_property

import numpy as np

from scriptloom.engine.scripts.events.adaptive.evidence import Evidence, weigh_evidence
from scriptloom.engine.scripts.events.adaptive.features import PAIR_FEATURES
from scriptloom.engine.scripts.events.adaptive.linkage import (
    CONFIDENCE,
    CONFIDENCE_FEATURES,
    link_events,
    membership_features,
)
from scriptloom.engine.scripts.events.adaptive.pair_model import PairModel, pair_model
from scriptloom.engine.scripts.events.adaptive.passes import (
    COMPANY_FEATURES,
    FIRST_PASS,
    LATER_PASSES,
)
from scriptloom.engine.scripts.events.adaptive.questions import list_candidates, pick_questions
from scriptloom.engine.scripts.events.adaptive.stable_cases import find_stable_cases
from scriptloom.engine.scripts.events.method import Grouping, Knowledge, Pick
from scriptloom.engine.scripts.events.weights import predict, read_weights
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps.table import Bools, Floats, StepTable

OUTLIER_SHARE = 0.5
REGRESSIONS = {
    FIRST_PASS: PAIR_FEATURES,
    **dict.fromkeys(LATER_PASSES, PAIR_FEATURES + COMPANY_FEATURES),
    CONFIDENCE: CONFIDENCE_FEATURES,
}


class Adaptive:
    def __init__(self, table: StepTable, settings: Settings) -> None:
        self.table = table
        self.settings = settings
        self.weights = read_weights(settings.weights, "adaptive", REGRESSIONS)

    @cached_property
    def model(self) -> PairModel:
        return pair_model(self.table, self.weights)

    def group(self, knowledge: Knowledge) -> Grouping:
        evidence = weigh_evidence(self.table, knowledge, self.settings.votes)
        chances = self._chances(knowledge, evidence)
        events = link_events(chances, len(self.table.esds))
        confidences = predict(self.weights.regressions[CONFIDENCE], membership_features(chances, events))
        return Grouping(events, confidences, evidence.order)

    def pick(self, knowledge: Knowledge, allowed: Bools, count: int) -> list[Pick]:
        chances = self._chances(knowledge, weigh_evidence(self.table, knowledge, self.settings.votes))
        share = self.settings.outlier_share
        return pick_questions(
            self.table,
            chances,
            link_events(chances, len(self.table.esds)),
            list_candidates(self.table, chances, knowledge.tallies, allowed),
            count=count,
            outlier_share=OUTLIER_SHARE if share is None else share,
            seed=self.settings.seed,
        )

    def stable_cases(self, count: int, *, fill: bool = False) -> list[tuple[int, int]]:
        chances = self._chances(Knowledge(), Evidence([], []))
        events = link_events(chances, len(self.table.esds))
        return find_stable_cases(self.table, chances, events, count, fill=fill)

    def _chances(self, knowledge: Knowledge, evidence: Evidence) -> Floats:
        chances = self.model.chances(evidence).copy()
        for pairs, chance in ((knowledge.apart, 0), (knowledge.together, 1)):
            for first, second in pairs:
                chances[first, second] = chances[second, first] = chance
        np.fill_diagonal(chances, 1)
        return chances
