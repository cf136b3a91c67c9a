"""Large scenarios: a method clusters a core of whole ESDs, and the other steps join its events."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import softmax

from scriptloom.engine.scripts.events.method import Grouping
from scriptloom.engine.scripts.steps.table import Floats, Ints, StepTable, renumber
from scriptloom.engine.scripts.steps.vectors import sentence_vectors, surroundings, unit, wording

# The core's size. Clustering time grows with its cube, and the paper gained under a point from 25 to 100
# ESDs.
CORE_STEPS = 1400
CONTEXT_WEIGHT = 0.4
POSITION_KNOTS = 6
# A step with no cosine this high to any step of the core is stray.
STRAY_BELOW = 0.5
# Each stray step is an event of its own, and ordering needs a matrix over all events. So beyond this many,
# the least unusual strays join their nearest event.
MOST_STRAYS = 300
BLOCK = 2000


def choose_core(table: StepTable, mentioned: Iterable[str], *, seed: int) -> StepTable:
    """The ESDs that answers mention most, then a sample: answering its questions keeps a core as it is."""
    if len(table) <= CORE_STEPS:
        return table
    mentions = Counter(mentioned)

    def priority(index: int) -> tuple[int, bytes]:
        esd = table.esds[index].id
        return -mentions[esd], hashlib.sha256(f"{seed} {esd}".encode(errors="replace")).digest()

    ranking = np.array(sorted(range(len(table.esds)), key=priority))
    return table.select(ranking[np.cumsum(table.lengths[ranking]) <= CORE_STEPS].tolist())


def extend_grouping(
    table: StepTable, core: StepTable, grouping: Grouping, evidence: Sequence[tuple[int, int, float]]
) -> Grouping:
    """Place every step of the table. `evidence` is log odds on pairs of its rows."""
    core_rows = np.array([table.row_of[key] for key in core.keys])
    rest = np.setdiff1d(np.arange(len(table)), core_rows)
    vectors = sentence_vectors(table.texts)
    scores = _event_scores(_describe(table, vectors), core_rows, grouping.events)

    events = scores.argmax(axis=1)
    events[core_rows] = grouping.events
    for first, second, weight in evidence:
        scores[first, events[second]] += weight
        scores[second, events[first]] += weight
    events[rest] = scores[rest].argmax(axis=1)

    # An added step's confidence is scaled by the mean confidence of its event's core steps.
    purity = np.bincount(grouping.events, grouping.confidences) / np.bincount(grouping.events)
    confidences = softmax(scores, axis=1)[np.arange(len(table)), events] * purity[events]
    confidences[core_rows] = grouping.confidences

    linked = [row for first, second, weight in evidence if weight > 0 for row in (first, second)]
    stray_events: dict[str, int] = {}
    for row, cosine in _strays(vectors, np.setdiff1d(rest, linked).astype(np.intp), core_rows):
        events[row] = stray_events.setdefault(wording(table.texts[row]), len(purity) + len(stray_events))
        confidences[row] = 1 - max(cosine, 0)
    hints = [(int(core_rows[a]), int(core_rows[b]), weight) for a, b, weight in grouping.order_hints]
    return Grouping(renumber(events), confidences, hints, grouping.warnings)


def _describe(table: StepTable, vectors: Floats) -> Floats:
    """What a step says, what stands around it, and where it stands."""
    centred = unit(vectors - vectors.mean(axis=0))
    before, after = surroundings(table, centred)
    knots = np.linspace(0, 1, POSITION_KNOTS)
    position = np.maximum(0, 1 - abs(table.positions[:, None] - knots) * (POSITION_KNOTS - 1) / 2)
    context = CONTEXT_WEIGHT * np.hstack([before, after, position])
    return np.hstack([centred, context], dtype=np.float32)


def _event_scores(described: Floats, core_rows: Ints, events: Ints) -> Floats:
    """The log chance of each event for each step, by a classifier that has learnt from the core."""
    if events.max() == 0:
        return np.zeros((len(described), 1))
    # scikit-learn takes a second to import, and smaller scenarios do without it.
    from sklearn.linear_model import LogisticRegression

    # Each step twice: scikit-learn takes labels that are mostly unique for a mistake.
    model = LogisticRegression(C=10, tol=1e-3, max_iter=300)
    model.fit(described[np.tile(core_rows, 2)], np.tile(events, 2))
    scores: Floats = np.log(model.predict_proba(described) + 1e-9)
    return scores


def _strays(vectors: Floats, rows: Ints, core_rows: Ints) -> list[tuple[int, float]]:
    core = vectors[core_rows].T
    blocks = np.array_split(rows, len(rows) // BLOCK + 1)
    closest = np.concatenate([(vectors[block] @ core).max(axis=1) for block in blocks])
    oddest = np.argsort(closest, kind="stable")[:MOST_STRAYS]
    return [(int(rows[index]), float(closest[index])) for index in oddest if closest[index] < STRAY_BELOW]
