"""Affinity propagation (Frey and Dueck 2007), and how steadily its runs keep a step with its neighbours.

A round makes six runs while workers wait. These give the clusters that scikit-learn's would, in about half
the time: each iteration finishes a few rows while they are in the processor's cache, where scikit-learn
sweeps whole matrices a dozen times.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints, renumber

NEIGHBOURS = 8
# Steps with one wording tie as exemplars, and messages between them would swing for ever.
TIE_BREAK = 1e-3
# A run has converged when this many iterations in a row have the same exemplars.
STEADY_ITERATIONS = 10
CELLS_IN_A_BLOCK = 24_000


class Propagation(NamedTuple):
    events: Ints
    converged: bool


def propagate(
    similarities: Floats, preference: float, *, seed: int, damping: float = 0.7, iterations: int = 100
) -> Propagation:
    """Cluster around exemplars. Without convergence the last ones stand; without any, steps stay alone."""
    if len(similarities) == 1:
        return Propagation(np.zeros(1, dtype=np.intp), converged=True)
    jittered = _jittered(similarities, preference, seed)
    history: list[Bools] = []
    for exemplars in islice(_exemplars(jittered, damping), iterations):
        history.append(exemplars)
        steady = len(history) > STEADY_ITERATIONS and (exemplars == history[-STEADY_ITERATIONS:]).all()
        if steady and exemplars.any():
            break
    if not history[-1].any():
        return Propagation(np.arange(len(jittered)), converged=False)
    return Propagation(_clusters(jittered, np.flatnonzero(history[-1])), len(history) < iterations)


def _jittered(similarities: Floats, preference: float, seed: int) -> Floats:
    """With the preferences on the diagonal."""
    for_pairs, for_steps, for_last_digit = _noise(len(similarities), seed)
    scale = TIE_BREAK * (float(np.ptp(similarities)) or 1)
    jittered: Floats = similarities.astype(np.float32) + scale * for_pairs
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


def _exemplars(similarities: Floats, damping: float) -> Iterator[Bools]:
    """After each iteration, which steps are exemplars."""
    size = len(similarities)
    similarities = similarities.astype(np.float64)
    responsibility, availability = np.zeros((size, size)), np.zeros((size, size))
    own_availability, support = np.zeros(size), np.zeros(size)
    height = max(CELLS_IN_A_BLOCK // size, 1)
    # Its first row carries the sums of the columns from block to block.
    scratch, zeros = np.empty((height + 1, size)), np.zeros((height, size))
    while True:
        scratch[0] = 0
        for start in range(0, size, height):
            block = slice(start, start + height)
            similar, responsible, available = similarities[block], responsibility[block], availability[block]
            rows = np.arange(len(similar))
            own, work, zero = (rows, rows + start), scratch[1 : len(rows) + 1], zeros[: len(rows)]

            # The availabilities that follow from the previous iteration's responsibilities.
            np.maximum(responsible, zero, out=work)
            work -= support
            np.maximum(work, zero, out=work)
            work *= 1 - damping
            available *= damping
            available -= work
            available[own] = own_availability[block]

            np.add(available, similar, out=work)
            best = rows, work.argmax(axis=1)
            highest = work[best]
            work[best] = -np.inf
            second = work.max(axis=1)
            np.subtract(similar, highest[:, None], out=work)
            work[best] = similar[best] - second
            work *= 1 - damping
            responsible *= damping
            responsible += work

            np.maximum(responsible, zero, out=work)
            work[own] = responsible[own]
            scratch[0] = scratch[: len(rows) + 1].sum(axis=0)
        support = scratch[0].copy()
        own_responsibility = responsibility.diagonal()
        own_availability = own_availability * damping - (own_responsibility - support) * (1 - damping)
        yield own_availability + own_responsibility > 0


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
