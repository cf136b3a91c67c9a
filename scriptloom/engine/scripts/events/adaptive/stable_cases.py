"""Questions so easy that they can check a worker."""

import numpy as np

from scriptloom.engine.scripts.steps.table import Floats, Ints, StepTable
from scriptloom.engine.scripts.steps.vectors import cosines, sentence_vectors, wording

SURE_ABOVE = 0.7
RIVAL_BELOW = 0.15
# The two steps must also look alike, and clearly more so than the source and any other step of the target.
LOOK_ALIKE = 0.75
LOOK_MARGIN = 0.15
# Few ESDs give few stable cases. A match that fills up the list need only beat its rivals by this much.
LIKELY_MARGIN = 0.3

# How hard it is, and the rows of the source and of its match.
Case = tuple[float, int, int]


def find_stable_cases(
    table: StepTable, chances: Floats, events: Ints, count: int, *, fill: bool = False
) -> list[tuple[int, int]]:
    """Rows of a source and of its one match in another ESD: each source once, and the events in turn.

    With `fill`, likely matches follow the stable ones, and after those the pairs whose source has been used.
    """
    looks = cosines(sentence_vectors(table.texts))
    words = np.array([len(wording(text).split()) for text in table.texts])
    stable: list[Case] = []
    likely: list[Case] = []
    for esd in range(len(table.esds)):
        rows = table.rows(esd)
        part, seen = chances[:, rows], looks[:, rows]
        best = part.argmax(axis=1)
        is_best = best[:, None] == np.arange(len(rows))
        chance, look = part[is_best], seen[is_best]
        rival, rival_look = (part * ~is_best).max(axis=1), (seen * ~is_best).max(axis=1)
        same_event = (table.esd_of != esd) & (events == events[best + rows.start])
        easy = same_event & (chance > SURE_ABOVE) & (rival < RIVAL_BELOW)
        easy &= (look > LOOK_ALIKE) & (look - rival_look > LOOK_MARGIN)
        fair = same_event & ~easy & (chance - rival > LIKELY_MARGIN) & (look > rival_look)
        # Long steps often join two events, and then a careful worker may answer otherwise.
        ease = chance - rival - 0.02 * (words + words[best + rows.start])
        stable += [(-ease[row], row, rows[best[row]]) for row in np.flatnonzero(easy).tolist()]
        likely += [(-ease[row] - look[row], row, rows[best[row]]) for row in np.flatnonzero(fair).tolist()]

    used: set[int] = set()
    pairs = _in_turns(stable, events, used)
    if fill:
        pairs += _in_turns(likely, events, used)
        pairs += [(source, match) for _, source, match in sorted(stable) + sorted(likely)]
    return list(dict.fromkeys(pairs))[:count]


def _in_turns(cases: list[Case], events: Ints, used: set[int]) -> list[tuple[int, int]]:
    """The cases whose source is not in `used`, to which their rows are added."""
    turns = np.zeros(events.max() + 1, dtype=int)
    ranked: list[tuple[int, int, int, int]] = []
    for _, source, match in sorted(cases):
        if source not in used:
            used |= {source, match}
            ranked.append((turns[events[source]], len(ranked), source, match))
            turns[events[source]] += 1
    return [(source, match) for _, _, source, match in sorted(ranked)]
