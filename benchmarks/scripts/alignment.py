"""Multiple sequence alignment, after Regneri, Koller and Pinkal (2010). It allows no crossing."""

import numpy as np

from scriptloom.engine.scripts.events.method import Grouping
from scriptloom.engine.scripts.steps.table import Floats, StepTable

# Steps share a column if they are closer than this: the best of the values tried on the gold scenarios.
MATCH_BELOW = 4.5


def align(table: StepTable, distances: Floats) -> Grouping:
    """Add the ESDs to one alignment, the most typical first. Its columns are the events."""
    gains = MATCH_BELOW - distances
    typicality = np.add.reduceat(np.maximum(gains, 0).sum(axis=1), table.starts)
    columns: list[list[int]] = []
    for esd in np.argsort(-typicality, kind="stable"):
        columns = _add(columns, table.rows(esd), gains)
    events = np.empty(len(table), dtype=np.intp)
    for event, column in enumerate(columns):
        events[column] = event
    return Grouping(events, np.ones(len(table)))


def _add(columns: list[list[int]], rows: range, gains: Floats) -> list[list[int]]:
    """Needleman and Wunsch's algorithm, with a step's mean gain over a column's members and free gaps."""
    best = np.zeros((len(columns) + 1, len(rows) + 1))
    for i, column in enumerate(columns):
        for j, gain in enumerate(gains[column][:, rows].mean(axis=0)):
            best[i + 1, j + 1] = max(best[i, j] + gain, best[i, j + 1], best[i + 1, j])
    merged = []
    i, j = len(columns), len(rows)
    while i or j:
        skips_column = i > 0 and best[i, j] == best[i - 1, j]
        skips_step = not skips_column and best[i, j] == best[i, j - 1]
        merged.append(([] if skips_step else columns[i - 1]) + ([] if skips_column else [rows[j - 1]]))
        i, j = i - (not skips_step), j - (not skips_column)
    return merged[::-1]
