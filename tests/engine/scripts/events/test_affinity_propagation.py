import numpy as np

from scriptloom.engine.scripts.events.affinity_propagation import company, propagate

POINTS = np.array([0, 0, 0, 9, 9, 9])
SIMILARITIES = -abs(POINTS[:, None] - POINTS).astype(float)


def test_identical_steps_do_not_keep_it_from_converging():
    events, converged = propagate(SIMILARITIES, -3, seed=0)

    assert (events.tolist(), converged) == ([0, 0, 0, 1, 1, 1], True)


def test_a_run_that_ends_with_no_exemplar_says_so_and_leaves_each_step_alone():
    events, converged = propagate(SIMILARITIES, -300, seed=0, iterations=1)

    assert (events.tolist(), converged) == ([0, 1, 2, 3, 4, 5], False)


def test_company_is_the_share_of_runs_that_keep_a_neighbour():
    runs = [np.array([0, 0, 1]), np.array([0, 0, 0])]

    assert company(runs, np.array([[1], [2], [0]])).tolist() == [[1], [0.5], [0.5]]
