"""Questions about outliers and stable cases."""

from collections.abc import Sequence

import numpy as np

from scriptloom.engine.scripts.events.affinity_propagation import (
    NEIGHBOURS,
    company,
    nearest_neighbours,
    propagate,
)
from scriptloom.engine.scripts.events.method import Pick
from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints, StepTable

# The runs' preferences, as multiples of the chosen one. A run need not converge to show which steps move.
PREFERENCES = (0.5, 1, 2, 4)
ITERATIONS = 30
OUTLIER = "Outlier: this step's nearest neighbours move between clusters from run to run."
STABLE = "Stable case: this step's company changes least from run to run, so its link anchors an event."


def vary_clustering(distances: Floats, preference: float, *, seed: int) -> list[Ints]:
    return [
        propagate(-distances, multiple * preference, seed=seed, damping=0.6, iterations=ITERATIONS).events
        for multiple in PREFERENCES
    ]


def rate_targets(table: StepTable, chances: Floats, runs: Sequence[Ints], sets: Ints) -> Floats:
    """How good each ESD is to ask each step against. The paper leaves this open.

    A link helps only if it ties the step to the heart of an event, so a good target holds possible matches
    that are central in their clusters and well linked, and none that is linked to the step yet.
    """
    linked = sets[:, None] == sets
    together = np.mean([events[:, None] == events for events in runs], axis=0)
    standing = np.sqrt((chances * together).sum(axis=1) * np.bincount(sets)[sets])
    ratings: Floats = np.add.reduceat(chances**0.25 * standing, table.starts, axis=1)
    return ratings * ~np.logical_or.reduceat(linked, table.starts, axis=1)


def pick_questions(
    table: StepTable,
    distances: Floats,
    runs: Sequence[Ints],
    ratings: Floats,
    *,
    allowed: Bools,
    attention: Ints,
    count: int,
    outlier_share: float,
    seed: int,
) -> list[Pick]:
    """Steps that have had the least `attention` go first, so one returns only when all have had a turn."""
    shares = company(runs, nearest_neighbours(-distances, table.esd_of, NEIGHBOURS))
    movement = (shares * (1 - shares)).mean(axis=1)
    luck = np.random.default_rng(seed).random(len(table))
    allowed, attention = allowed.copy(), attention.copy()
    open_steps = allowed.sum(axis=1) > 0
    picks: list[Pick] = []
    while len(picks) < count and open_steps.any():
        wants_outlier = len(picks) < round(outlier_share * count)
        ranking = (luck, -movement if wants_outlier else movement, attention, ~open_steps)
        source = int(np.lexsort(ranking)[0])
        target = int(np.where(allowed[source], ratings[source], -1).argmax())
        picks.append(Pick(source, target, OUTLIER if wants_outlier else STABLE))
        attention[source] += 1
        allowed[source, target] = False
        open_steps[source] = allowed[source].any()
    return picks
