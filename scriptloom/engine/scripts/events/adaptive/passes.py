"""The chance that two steps are one event, refined over several passes.

The first pass judges each pair alone. Each later one sees the chances of the pass before and the answers, and
so can judge a pair by the company that its steps keep. That is how one answer moves many steps.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import expit

from scriptloom.engine.scripts.events.adaptive.features import Comparison, both_ways
from scriptloom.engine.scripts.events.weights import (
    Features,
    Weights,
    add_log_odds,
    log_odds,
    predict,
    to_log_odds,
)
from scriptloom.engine.scripts.steps.table import Floats
from scriptloom.engine.scripts.steps.vectors import cosines

FIRST_PASS = "pass_1"
LATER_PASSES = ("pass_2", "pass_3", "pass_4")
COMPANY_FEATURES = (
    *("previous", "shared_company", "to_company", "between_companies", "whitened"),
    *("ordered", "mentioned_together", "commonness", "stray"),
    *("linked", "denied", "near_link", "near_denial", "surprise_to_company", "surprise_between_companies"),
)
# A step's weight in its own company, so that the company of a step with no likely match is not empty.
OWN_WEIGHT = 0.05
# Over this range of strangeness an unlinked step's chances fade out, however well its place fits an event.
FADING = (0.2, 0.35)


@dataclass(frozen=True, slots=True)
class Groundwork:
    """What the passes need that no answer changes. It takes a quarter of the memory of the features.

    `odds` has, for each later pass, the log odds from the pair features, which `comparison` no longer holds.
    """

    comparison: Comparison
    first_pass: Floats
    odds: Mapping[str, Floats]


def lay_groundwork(comparison: Comparison, weights: Weights) -> Groundwork:
    return Groundwork(
        replace(comparison, features={}),
        predict(weights.regressions[FIRST_PASS], comparison.features),
        {name: log_odds(weights.regressions[name], comparison.features) for name in LATER_PASSES},
    )


def pair_chances(groundwork: Groundwork, weights: Weights, evidence: Floats) -> Floats:
    """A symmetric matrix of chances. `evidence` holds the answers' log odds on each pair."""
    comparison, chances = groundwork.comparison, groundwork.first_pass
    passes = []
    for name in LATER_PASSES:
        features = pass_features(comparison, chances, evidence)
        chances = expit(add_log_odds(groundwork.odds[name], weights.regressions[name], features))
        passes.append(chances)
    return final_chances(comparison, passes, evidence)


def final_chances(comparison: Comparison, passes: list[Floats], evidence: Floats) -> Floats:
    """The mean: early passes miss some of what answers imply, and late ones trust their guesses too much."""
    kept = np.interp(_strayness(comparison, evidence), FADING, (1, 0.1)).astype(np.float32)
    chances: Floats = both_ways(np.mean(passes, axis=0)) / 2 * np.minimum.outer(kept, kept)
    np.fill_diagonal(chances, 1)
    return chances


def pass_features(comparison: Comparison, previous: Floats, evidence: Floats) -> Features:
    previous_odds = to_log_odds(previous)
    chances = expit(previous_odds + evidence)
    np.fill_diagonal(chances, 1)
    return {
        **comparison.features,
        "previous": previous_odds,
        **_company_features(comparison, chances, evidence),
        **_answer_features(previous, chances, evidence),
    }


def _company_features(comparison: Comparison, chances: Floats, evidence: Floats) -> Features:
    """A step's company is its likely matches in other ESDs, with more weight on those linked to it."""
    table = comparison.table
    identity = np.eye(len(table), dtype=np.float32)
    matches = chances * (~table.same_esd + np.clip(evidence / 2, 0, 2))
    size = matches.sum(axis=1, keepdims=True)
    company = (matches + OWN_WEIGHT * identity) / (size + OWN_WEIGHT)

    to_company = company @ chances
    comes_first = company @ np.triu(table.same_esd, 1).astype(np.float32) @ company.T
    mentioned_together = both_ways(comes_first)
    commonness = np.log(size / len(table.esds) + 0.02)
    stray = _strayness(comparison, evidence)
    return {
        "shared_company": cosines(matches + identity),
        "to_company": both_ways(to_log_odds(to_company)),
        "between_companies": to_log_odds(to_company @ company.T),
        "whitened": cosines(_whiten(comparison.vectors, company)),
        # Two events keep an order and appear in the same ESDs. Two wordings of one event do neither.
        "ordered": abs(comes_first - comes_first.T) / (mentioned_together + 1e-6),
        "mentioned_together": np.log(mentioned_together * len(table.esds) + 0.05),
        "commonness": commonness + commonness.T,
        "stray": np.maximum.outer(stray, stray),
    }


def _strayness(comparison: Comparison, evidence: Floats) -> Floats:
    """A step's strangeness, unless someone has matched it with another."""
    return np.where(evidence.max(axis=1) > 0, 0, comparison.strangeness)


def _whiten(vectors: Floats, company: Floats) -> Floats:
    """Shrink the directions in which paraphrases of this scenario differ, such as "tub" against "bath"."""
    residuals = vectors - company @ vectors
    scatter = residuals.T @ residuals / len(vectors)
    ridge = max(float(np.trace(scatter)) / len(scatter), 1e-4)
    root = cholesky(scatter + ridge * np.eye(len(scatter), dtype=np.float32), lower=True)
    whitened: Floats = solve_triangular(root, vectors.T, lower=True).T
    return whitened


def _answer_features(previous: Floats, chances: Floats, evidence: Floats) -> Features:
    """The answers on the pair itself, and on pairs that stand for it because their steps are alike."""
    rows = np.flatnonzero(evidence.any(axis=1))
    alike = chances[rows] ** 2
    among = np.ix_(rows, rows)
    said, before, after = evidence[among], previous[among], chances[among]

    def spread(values: Floats) -> Floats:
        """From the pair (a, b) to each pair of `a` with a step like `b`. It has a row for each of `rows`."""
        return values @ alike

    def mirrored(values: Floats) -> Floats:
        """As `both_ways`, for a matrix that is zero outside `rows`."""
        result = np.zeros_like(chances)
        result[:, rows] = values.T
        result[rows] += values
        return result

    # Surprise is how far answers moved the probabilities. It is discounted by openness, the variance of the
    # pairs that were asked about: one upset among many uncertain answers means little.
    surprise = spread((said != 0) * (after - before))
    openness = spread((said != 0) * (before * (1 - before) + after * (1 - after)))
    # Both features are capped at about one accepted answer, since stronger evidence is rare in training.
    linked, denied = np.clip(evidence / 3, 0, 1), np.clip(-evidence / 2, 0, 1)
    return {
        "linked": linked,
        "denied": denied,
        "near_link": mirrored(np.log1p(spread(linked[among]))),
        "near_denial": mirrored(np.log1p(spread(denied[among] * (1 - after)))),
        "surprise_to_company": mirrored(surprise / (0.5 + openness)),
        "surprise_between_companies": alike.T @ surprise / (1 + alike.T @ openness),
    }
