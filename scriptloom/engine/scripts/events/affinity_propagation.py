"""Affinity propagation, and how steadily its runs keep a step with its neighbours."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.cluster import AffinityPropagation
from sklearn.exceptions import ConvergenceWarning

from scriptloom.engine.scripts.steps.table import Floats, Ints, renumber

NEIGHBOURS = 8
# Steps with one wording tie as exemplars, and messages between them would swing for ever.
TIE_BREAK = 1e-3


class Propagation(NamedTuple):
    events: Ints
    converged: bool


def propagate(
    similarities: Floats, preference: float, *, seed: int, damping: float = 0.7, iterations: int = 100
) -> Propagation:
    """Cluster around exemplars. Without convergence the last ones stand; without any, steps stay alone."""
    rng = np.random.default_rng(seed)
    scale = TIE_BREAK * (float(np.ptp(similarities)) or 1)
    jittered = similarities.astype(np.float32) + scale * rng.random(similarities.shape, dtype=np.float32)
    model = AffinityPropagation(
        affinity="precomputed",
        preference=preference + 10 * scale * rng.random(len(similarities)),
        damping=damping,
        max_iter=iterations,
        convergence_iter=10,
        copy=False,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "All samples have mutually equal similarities")
        labels = model.fit_predict(jittered)
    if labels.min() < 0:
        return Propagation(np.arange(len(labels)), converged=False)
    return Propagation(renumber(labels), converged=model.n_iter_ < iterations)


def nearest_neighbours(similarities: Floats, esd_of: Ints, count: int) -> Ints:
    """For each step, the most similar ones, those of other ESDs first."""
    ranked = np.where(esd_of[:, None] == esd_of, np.inf, -similarities)
    count = min(count, len(ranked))
    return np.argpartition(ranked, count - 1, axis=1)[:, :count]


def company(runs: Sequence[Ints], neighbours: Ints) -> Floats:
    """For each step and each of its neighbours, the share of the runs that put them in one cluster."""
    shares: Floats = np.mean([events[:, None] == events[neighbours] for events in runs], axis=0)
    return shares
