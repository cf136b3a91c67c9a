"""Questions so easy that they can check a worker."""

import numpy as np

from scriptloom.engine.scripts.steps import Floats, Ints, StepTable
from scriptloom.engine.scripts.vectors import cosines, sentence_vectors, wording

SURE_ABOVE = 0.7
RIVAL_BELOW = 0.15
# The two steps must also look alike, and clearly more so than the source and any other step of the target.
LOOK_ALIKE = 0.75
LOOK_MARGIN = 0.15


def find_stable_cases(table: StepTable, chances: Floats, events: Ints, count: int) -> list[tuple[int, int]]:
    """Rows of a source and of its one match in another ESD: each source once, and the events in turn."""
    looks = cosines(sentence_vectors(table.texts))
    words = np.array([len(wording(text).split()) for text in table.texts])
    cases = []
    for esd in range(len(table.esds)):
        rows = table.rows(esd)
        part, seen = chances[:, rows], looks[:, rows]
        best = part.argmax(axis=1)
        is_best = best[:, None] == np.arange(len(rows))
        chance, look = part[is_best], seen[is_best]
        rival, rival_look = (part * ~is_best).max(axis=1), (seen * ~is_best).max(axis=1)
        easy = (chance > SURE_ABOVE) & (rival < RIVAL_BELOW) & (table.esd_of != esd)
        easy &= (
            (look > LOOK_ALIKE) & (look - rival_look > LOOK_MARGIN) & (events == events[best + rows.start])
        )
        # Long steps often join two events, and then a careful worker may answer otherwise.
        ease = chance - rival - 0.02 * (words + words[best + rows.start])
        cases += [(-ease[row], row, rows[best[row]]) for row in np.flatnonzero(easy).tolist()]

    used: set[int] = set()
    turns = np.zeros(events.max() + 1, dtype=int)
    ranked: list[tuple[int, int, int, int]] = []
    for _, source, match in sorted(cases):
        if source not in used:
            used |= {source, match}
            ranked.append((turns[events[source]], len(ranked), source, match))
            turns[events[source]] += 1
    return [(source, match) for _, _, source, match in sorted(ranked)[:count]]
