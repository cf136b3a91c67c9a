"""From the chances of pairs to events, and how sure each step's membership is."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage, to_tree
from scipy.spatial.distance import squareform

from scriptloom.engine.scripts.events.weights import Features, to_log_odds
from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints, StepTable, membership, renumber
from scriptloom.engine.scripts.steps.vectors import wording

# Where people word things very differently, all chances are low. So the bar for joining clusters is this
# multiple of the share of ESDs in which a step expects a match, within bounds.
JOINING_BAR = 0.37
BAR_BOUNDS = (0.15, 0.35)
CONFIDENCE = "confidence"
CONFIDENCE_FEATURES = ("own_event", "next_event", "event_size", "alone", "alone_next_event")


def listed_apart(table: StepTable) -> Bools:
    """Pairs of different wordings that most ESDs both list. Their writers take them for two events."""
    wordings = np.unique([wording(text) for text in table.texts], return_inverse=True)[1]
    mentions = np.zeros((len(table.esds), wordings.max() + 1), dtype=np.float32)
    mentions[table.esd_of, wordings] = 1
    apart: Bools = mentions.T @ mentions > max(len(table.esds) / 2, 1)
    np.fill_diagonal(apart, False)
    return apart[np.ix_(wordings, wordings)]


def link_events(chances: Floats, esd_count: int) -> Ints:
    """Average linkage: join the two likeliest clusters while their mean chance is high enough."""
    bar = np.clip(JOINING_BAR * chances.sum(axis=1).mean() / esd_count, *BAR_BOUNDS)
    tree = linkage(squareform(1 - chances, checks=False), "average")
    return renumber(fcluster(tree, 1 - bar, "distance"))


def large_joins(chances: Floats, events: Ints, least: float) -> Iterator[tuple[set[int], set[int]]]:
    """The rows of each two clusters, of `least` steps or more, that `link_events` has joined."""
    for event in np.flatnonzero(np.bincount(events) >= 2 * least):
        rows = np.flatnonzero(events == event)
        tree = linkage(squareform(1 - chances[np.ix_(rows, rows)], checks=False), "average")
        for join in to_tree(tree, rd=True)[1][len(rows) :]:
            if min(join.left.count, join.right.count) >= least:
                yield set(rows[join.left.pre_order()].tolist()), set(rows[join.right.pre_order()].tolist())


def membership_features(chances: Floats, events: Ints) -> Features:
    members = membership(events)
    others = members.sum(axis=0) - members
    means = (chances @ members - members) / np.maximum(others, 1)
    own = np.arange(len(events)), events
    alone = (others[own] == 0).astype(np.float32)
    next_event = to_log_odds(np.maximum((means * (1 - members)).max(axis=1), 0.01))
    return {
        "own_event": (1 - alone) * to_log_odds(means[own]),
        "next_event": next_event,
        "event_size": np.log1p(others[own]),
        "alone": alone,
        "alone_next_event": alone * next_event,
    }
