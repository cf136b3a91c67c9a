"""Fitting the one regression that weighs the paper's features."""

from collections.abc import Sequence

from scriptloom.engine.progress import tracking
from scriptloom.engine.scripts.events.paper.features import pair_features
from scriptloom.engine.scripts.events.paper.method import SIMILARITY
from scriptloom.engine.scripts.events.paper.word_vectors import vectors_name
from scriptloom.engine.scripts.events.training_data import Example, fit_regression, sample_pairs
from scriptloom.engine.scripts.events.weights import Weights
from scriptloom.engine.scripts.settings import Settings


def fit_paper(examples: Sequence[Example], settings: Settings) -> Weights:
    with tracking(examples, "Comparing steps") as tracked:
        samples = [sample_pairs(one.events, pair_features(one.table, settings)) for one in tracked]
    names = [example.table.name for example in examples]
    return Weights("paper", {SIMILARITY: fit_regression(samples)}, names, vectors_name(settings))
