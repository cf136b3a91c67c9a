"""The `paper` method's parts, put together."""

from collections import Counter
from functools import cached_property

import numpy as np

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.answers.tallies import NO_MATCH, Tally, links
from scriptloom.engine.scripts.events.affinity_propagation import propagate
from scriptloom.engine.scripts.events.method import Grouping, Knowledge, Pick
from scriptloom.engine.scripts.events.paper.clustering import (
    Granularity,
    choose_granularity,
    cluster_spectrally,
    silhouettes,
)
from scriptloom.engine.scripts.events.paper.features import FEATURES, pair_features
from scriptloom.engine.scripts.events.paper.links import Links, apply_links, linked_sets
from scriptloom.engine.scripts.events.paper.questions import pick_questions, rate_targets, vary_clustering
from scriptloom.engine.scripts.events.paper.word_vectors import vectors_name
from scriptloom.engine.scripts.events.weights import Features, log_odds, read_weights
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps.table import Bools, Floats, StepTable

SIMILARITY = "similarity"
OUTLIER_SHARE = 2 / 3
# Shortest paths take a distance of zero for a missing edge.
LEAST_DISTANCE = 1e-4
UNCONVERGED = "affinity propagation did not converge, so the events are those of its last iteration"


class Paper:
    def __init__(self, table: StepTable, settings: Settings) -> None:
        self.table = table
        self.settings = settings
        self.weights = read_weights(settings.weights, "paper", {SIMILARITY: FEATURES})
        for path in (settings.vectors, settings.centroid_vectors):
            if path and not path.is_file():
                raise InputError("there is no such file of word vectors", file=str(path))

    @cached_property
    def features(self) -> Features:
        return pair_features(self.table, self.settings)

    @cached_property
    def distances(self) -> Floats:
        """Minus the log of the chance of a paraphrase, so that the distances along a path add up."""
        odds = log_odds(self.weights.regressions[SIMILARITY], self.features)
        distances: Floats = np.maximum(np.logaddexp(0, -(odds + odds.T) / 2), LEAST_DISTANCE)
        np.fill_diagonal(distances, 0)
        return distances

    @cached_property
    def granularity(self) -> Granularity:
        return choose_granularity(self.distances, seed=self.settings.seed)

    def linked_distances(self, knowledge: Knowledge) -> Floats:
        return apply_links(self.distances, self.links(knowledge))

    def links(self, knowledge: Knowledge) -> Links:
        found = [*links(knowledge.tallies), *knowledge.together]
        if self.settings.votes == "all":
            found += filter(None, map(_link_by_plurality, knowledge.tallies))
        return found

    def group(self, knowledge: Knowledge) -> Grouping:
        distances, seed = self.linked_distances(knowledge), self.settings.seed
        warnings = self._vector_warnings()
        if self.settings.clustering == "spectral":
            events = cluster_spectrally(distances, self.granularity.event_count, seed=seed)
        else:
            events, converged = propagate(-distances, self.granularity.preference, seed=seed, iterations=200)
            warnings += [] if converged else [UNCONVERGED]
        return Grouping(events, (1 + silhouettes(distances, events)) / 2, warnings=warnings)

    def pick(self, knowledge: Knowledge, allowed: Bools, count: int) -> list[Pick]:
        distances, seed = self.linked_distances(knowledge), self.settings.seed
        sets = linked_sets(len(self.table), self.links(knowledge))
        runs = vary_clustering(distances, self.granularity.preference, seed=seed)
        share = self.settings.outlier_share
        return pick_questions(
            self.table,
            distances,
            runs,
            rate_targets(self.table, np.exp(-self.distances), runs, sets),
            allowed=allowed,
            attention=(~allowed).sum(axis=1) + (np.bincount(sets)[sets] > 1),
            count=count,
            outlier_share=OUTLIER_SHARE if share is None else share,
            seed=seed,
        )

    def _vector_warnings(self) -> list[str]:
        used = vectors_name(self.settings)
        if used == self.weights.vectors:
            return []
        return [
            f"the weights were fitted with the word vectors {self.weights.vectors}, not {used}; "
            "refit them with `scriptloom fit --method paper`"
        ]


def _link_by_plurality(tally: Tally) -> tuple[int, int] | None:
    """On an unsettled question, the step that two workers or more name, if nothing else has as many votes."""
    if tally.accepted is not None:
        return None
    (match, votes), *others = Counter(vote.match for vote in tally.votes).most_common(2)
    leads = votes >= 2 and all(votes > rival for _, rival in others)
    return (tally.source, match) if leads and match != NO_MATCH else None
