import pytest

from scriptloom.engine.clauses.ranker.scores import Choice, chances, fit_choices

CANDIDATES = {"near": {"near": 1.0}, "far": {"far": 1.0}}


def choices(near, far):
    features = list(CANDIDATES.values())
    return [Choice(features, [True, False])] * near + [Choice(features, [False, True])] * far


def test_fitted_chances_are_the_observed_shares():
    weights = fit_choices(choices(near=300, far=100), {}, stiffness=0.01)

    assert chances(weights, CANDIDATES) == pytest.approx({"near": 0.75, "far": 0.25}, abs=0.001)


def test_a_little_evidence_leaves_the_prior_standing():
    weights = fit_choices(choices(near=1, far=0), {"far": 2.0, "unseen": 5.0}, stiffness=10)

    assert weights == pytest.approx({"far": 1.914, "near": 0.086, "unseen": 5.0}, abs=0.001)
