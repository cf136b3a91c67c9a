"""Links as changes to the distances, after Klein, Kamvar and Manning (2002)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, floyd_warshall

from scriptloom.engine.scripts.steps.table import Floats, Ints

Links = Sequence[tuple[int, int]]


def linked_sets(size: int, links: Links) -> Ints:
    """For each step, the number of its set under the transitive closure of the links."""
    ends = np.array(links, dtype=np.intp).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(size, size))
    sets: Ints = connected_components(graph, directed=False)[1]
    return sets


def apply_links(distances: Floats, links: Links, *, transitive: bool = True) -> Floats:
    """Put linked steps as close as any two are, and let shortest paths pull their neighbours along.

    The distance is not zero, so that clustering can overrule a bad link. Without `transitive`, which is the
    paper's ablation, only the linked pairs themselves move.
    """
    if not links:
        return distances
    closest = distances[distances > 0].min(initial=distances.max())
    pulled = distances.copy()
    if not transitive:
        first, second = np.array(links).T
        pulled[first, second] = pulled[second, first] = closest
        return pulled

    sets = linked_sets(len(distances), links)
    pulled[sets[:, None] == sets] = closest
    np.fill_diagonal(pulled, 0)
    # A path that a link shortens runs through linked steps, so only they need the cubic search.
    linked = np.unique(links)
    among = floyd_warshall(pulled[np.ix_(linked, linked)]).astype(np.float32)
    to_linked = pulled[:, linked]
    for index, onward in enumerate(among):
        np.minimum(to_linked, to_linked[:, index, None] + onward, out=to_linked)
    for index in range(len(linked)):
        np.minimum(pulled, to_linked[:, index, None] + to_linked[:, index], out=pulled)
    return pulled
