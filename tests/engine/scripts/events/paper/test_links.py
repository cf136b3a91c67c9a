import numpy as np
import pytest
from scipy.sparse.csgraph import floyd_warshall

from scriptloom.engine.scripts.events.paper.links import apply_links

POINTS = np.array([0, 1, 10, 12, 30, 33], dtype=np.float32)
DISTANCES = abs(POINTS[:, None] - POINTS)


def test_linked_steps_get_the_smallest_distance_transitively():
    pulled = apply_links(DISTANCES, [(0, 2), (2, 4)])

    assert pulled[0, 2] == pulled[2, 4] == pulled[0, 4] == 1


def test_the_result_is_that_of_all_pairs_shortest_paths():
    linked = DISTANCES.copy()
    linked[[1, 2, 3, 4], [2, 1, 4, 3]] = 1

    assert apply_links(DISTANCES, [(1, 2), (3, 4)]) == pytest.approx(floyd_warshall(linked))


def test_without_transitivity_only_the_linked_pair_moves():
    moved = apply_links(DISTANCES, [(0, 2)], transitive=False) != DISTANCES

    assert np.argwhere(moved).tolist() == [[0, 2], [2, 0]]
