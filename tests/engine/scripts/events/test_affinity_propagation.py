import numpy as np
import pytest
from sklearn.cluster import AffinityPropagation

from scriptloom.engine.scripts.events.affinity_messages import Messages
from scriptloom.engine.scripts.events.affinity_propagation import TIE_BREAK, company, propagate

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


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("size", "preference", "iterations"), [(9, -1, 99), (200, -2, 15), (200, -9, 99)])
def test_it_gives_the_clusters_of_scikit_learn(size, preference, iterations):
    points = np.random.default_rng(size).integers(0, 9, (size, 2))
    similarities = -np.linalg.norm(points[:, None] - points, axis=2).astype(np.float32)
    rng, scale = np.random.default_rng(3), TIE_BREAK * float(np.ptp(similarities))
    jittered = similarities + scale * rng.random((size, size), dtype=np.float32)
    theirs = AffinityPropagation(
        affinity="precomputed",
        preference=preference + 10 * scale * rng.random(size),
        damping=0.7,
        max_iter=iterations,
        convergence_iter=10,
        random_state=3,
    ).fit(jittered)

    events, converged = propagate(similarities, preference, seed=3, iterations=iterations)

    assert len(set(events)) > 1
    assert (events.tolist(), converged) == (theirs.labels_.tolist(), theirs.n_iter_ < iterations)


def _dense_exemplars(similarities, damping):
    """Frey and Dueck's updates over all pairs."""
    own = np.diag_indices_from(similarities)
    responsibility, availability = np.zeros((2, *similarities.shape))
    while True:
        offers = availability + similarities
        second, best = np.sort(offers)[:, -2:].T
        rivals = np.where(offers == best[:, None], second[:, None], best[:, None])
        responsibility = damping * responsibility + (1 - damping) * (similarities - rivals)
        given = np.maximum(responsibility, 0)
        given[own] = responsibility[own]
        from_others = given.sum(axis=0) - given
        capped = np.minimum(from_others, 0)
        capped[own] = from_others[own]
        availability = damping * availability + (1 - damping) * capped
        yield availability[own] + responsibility[own] > 0


@pytest.mark.parametrize("margin", [0, 0.5])
@pytest.mark.parametrize(
    ("size", "preference"), [(2, -1), (3, -50), (60, 1), (60, -0.5), (60, -4), (60, -40)]
)
def test_passing_over_far_pairs_changes_no_iteration(size, preference, margin):
    rng = np.random.default_rng(size)
    points = rng.normal(size=(size, 2))
    similarities = -np.linalg.norm(points[:, None] - points, axis=2) - rng.random((size, size))
    np.fill_diagonal(similarities, preference)
    messages, dense = Messages(similarities, damping=0.6, margin=margin), _dense_exemplars(similarities, 0.6)

    assert [messages.iterate().tolist() for _ in range(40)] == [next(dense).tolist() for _ in range(40)]
