"""The `adaptive` method's parts, put together."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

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
from scriptloom.engine.scripts.events.adaptive.single_answers import (
    lone_bridges,
    lone_joins,
    weigh_single_answers,
)
from scriptloom.engine.scripts.events.adaptive.stable_cases import find_stable_cases
from scriptloom.engine.scripts.events.method import Grouping, Knowledge, Pick
from scriptloom.engine.scripts.events.weights import predict, read_weights
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints, StepTable

# Single answers gained nothing from a quota of outliers, and finding them takes half of a round's time.
OUTLIER_SHARES = {"agreed": 0.5, "all": 0.5, "single": 0}
REGRESSIONS = {
    FIRST_PASS: PAIR_FEATURES,
    **dict.fromkeys(LATER_PASSES, PAIR_FEATURES + COMPANY_FEATURES),
    CONFIDENCE: CONFIDENCE_FEATURES,
}


class Clustered(NamedTuple):
    evidence: Evidence
    chances: Floats
    events: Ints


class Adaptive:
    def __init__(self, table: StepTable, settings: Settings) -> None:
        self.table = table
        self.settings = settings
        self.weights = read_weights(settings.weights, "adaptive", REGRESSIONS)

    @cached_property
    def model(self) -> PairModel:
        return pair_model(self.table, self.weights)

    def group(self, knowledge: Knowledge) -> Grouping:
        evidence, chances, events = self._cluster(knowledge)
        confidences = predict(self.weights.regressions[CONFIDENCE], membership_features(chances, events))
        return Grouping(events, confidences, evidence.order)

    def pick(self, knowledge: Knowledge, allowed: Bools, count: int) -> list[Pick]:
        _, chances, events = self._cluster(knowledge)
        false_alarms = self.model.false_alarms() if self.settings.votes == "single" else None
        share = self.settings.outlier_share
        return pick_questions(
            self.table,
            chances,
            events,
            list_candidates(self.table, chances, knowledge.tallies, allowed, false_alarms),
            count=count,
            answered=len(knowledge.tallies),
            outlier_share=OUTLIER_SHARES[self.settings.votes] if share is None else share,
            seed=self.settings.seed,
        )

    def stable_cases(self, count: int, *, fill: bool = False) -> list[tuple[int, int]]:
        chances, events = self.model.unaided_chances(), self.model.unaided_events()
        return find_stable_cases(self.table, chances, events, count, fill=fill)

    def _cluster(self, knowledge: Knowledge) -> Clustered:
        if self.settings.votes != "single":
            return self._link(knowledge, weigh_evidence(self.table, knowledge, self.settings.votes))
        unaided, unaided_events = self.model.unaided_chances(), self.model.unaided_events()
        while True:
            evidence = weigh_single_answers(self.table, knowledge, self.settings.check_grades, unaided)
            clustered = self._link(knowledge, evidence)
            bridges = lone_bridges(self.table, knowledge.tallies, unaided_events, clustered.events)
            bridges |= lone_joins(self.table, knowledge.tallies, clustered.chances, clustered.events)
            if not bridges:
                return clustered
            # They wait for a second answer that links the same two events.
            knowledge = replace(knowledge, tallies=[one for one in knowledge.tallies if one not in bridges])

    def _link(self, knowledge: Knowledge, evidence: Evidence) -> Clustered:
        chances = self.model.chances(evidence).copy()
        for pairs, chance in ((knowledge.apart, 0), (knowledge.together, 1)):
            for first, second in pairs:
                chances[first, second] = chances[second, first] = chance
        np.fill_diagonal(chances, 1)
        return Clustered(evidence, chances, link_events(chances, len(self.table.esds)))
