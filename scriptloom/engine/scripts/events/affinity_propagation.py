"""Affinity propagation (Frey and Dueck 2007), and how steadily its runs keep a step with its neighbours.

A round makes six runs while workers wait. These give the clusters that scikit-learn's would, several times
faster, since they pass over the many pairs that cannot matter.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scriptloom.engine.scripts.events.affinity_messages import Messages
from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints, renumber

NEIGHBOURS = 8
# Steps with one wording tie as exemplars, and messages between them would swing for ever.
TIE_BREAK = 1e-3
# A run has converged when this many iterations in a row have the same exemplars.
STEADY_ITERATIONS = 10
# As a share of the similarities' range. It changes the time alone.
MARGIN = 0.04


class Propagation(NamedTuple):
    events: Ints
    converged: bool


def propagate(
    similarities: Floats, preference: float, *, seed: int, damping: float = 0.7, iterations: int = 100
) -> Propagation:
    """Cluster around exemplars. Without convergence the last ones stand; without any, steps stay alone."""
    if len(similarities) == 1:
        return Propagation(np.zeros(1, dtype=np.intp), converged=True)
    extent = float(np.ptp(similarities)) or 1
    jittered = _jittered(similarities, preference, scale=TIE_BREAK * extent, seed=seed)
    history: list[Bools] = []
    messages = Messages(jittered, damping=damping, margin=MARGIN * extent)
    for _ in range(iterations):
        exemplars = messages.iterate()
        history.append(exemplars)
        steady = len(history) > STEADY_ITERATIONS and (exemplars == history[-STEADY_ITERATIONS:]).all()
        if steady and exemplars.any():
            break
    if not history[-1].any():
        return Propagation(np.arange(len(jittered)), converged=False)
    return Propagation(_clusters(jittered, np.flatnonzero(history[-1])), len(history) < iterations)


def _jittered(similarities: Floats, preference: float, *, scale: float, seed: int) -> Floats:
    """With the preferences on the diagonal."""
    for_pairs, for_steps, for_last_digit = _noise(len(similarities), seed)
    jittered: Floats = similarities.astype(np.float32, copy=False) + scale * for_pairs
    np.fill_diagonal(jittered, preference + 10 * scale * for_steps)
    limits = np.finfo(np.float32)
    jittered += (limits.eps * jittered + limits.tiny * 100) * for_last_digit
    return jittered


@lru_cache(maxsize=1)
def _noise(size: int, seed: int) -> tuple[Floats, Floats, Floats]:
    """The last part is the noise that scikit-learn adds, so that both break a tie the same way."""
    rng, shape = np.random.default_rng(seed), (size, size)
    for_pairs, for_steps = rng.random(shape, dtype=np.float32), rng.random(size)
    return for_pairs, for_steps, np.random.RandomState(seed).standard_normal(shape)


def _clusters(similarities: Floats, exemplars: Ints) -> Ints:
    """Each step joins its nearest exemplar, once each exemplar has given way to its cluster's centre."""

    def nearest(centres: Ints) -> Ints:
        found: Ints = similarities[:, centres].argmax(axis=1)
        found[centres] = np.arange(len(centres))
        return found

    first = nearest(exemplars)
    clusters = (np.flatnonzero(first == cluster) for cluster in range(len(exemplars)))
    centres = np.array([rows[similarities[np.ix_(rows, rows)].sum(axis=0).argmax()] for rows in clusters])
    return renumber(centres[nearest(centres)])


def nearest_neighbours(similarities: Floats, esd_of: Ints, count: int) -> Ints:
    """For each step, the most similar ones, those of other ESDs first."""
    ranked = np.where(esd_of[:, None] == esd_of, np.inf, -similarities)
    count = min(count, len(ranked))
    return np.argpartition(ranked, count - 1, axis=1)[:, :count]


def company(runs: Sequence[Ints], neighbours: Ints) -> Floats:
    """For each step and each of its neighbours, the share of the runs that put them in one cluster."""
    shares: Floats = np.mean([events[:, None] == events[neighbours] for events in runs], axis=0)
    return shares
