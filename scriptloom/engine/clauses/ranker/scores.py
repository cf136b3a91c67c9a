"""A log-linear choice among candidates, and its fitting."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Features = dict[str, float]
Key = TypeVar("Key")


@dataclass(frozen=True, slots=True)
class Choice:
    """The candidates of one case, and which of them are right."""

    candidates: Sequence[Features]
    right: Sequence[bool]


def score(weights: Mapping[str, float], features: Features) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def chances(weights: Mapping[str, float], candidates: Mapping[Key, Features]) -> dict[Key, float]:
    scores = {key: score(weights, features) for key, features in candidates.items()}
    highest = max(scores.values())
    odds = {key: math.exp(value - highest) for key, value in scores.items()}
    total = sum(odds.values())
    return {key: value / total for key, value in odds.items()}


def fit_choices(choices: Sequence[Choice], prior: Mapping[str, float], stiffness: float) -> dict[str, float]:
    """The weights that make the right candidates likeliest, under a Gaussian centred on `prior`."""
    from scipy.optimize import minimize
    from sklearn.feature_extraction import DictVectorizer

    choices = [choice for choice in choices if any(choice.right) and not all(choice.right)]
    if not choices:
        return dict(prior)
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(features for choice in choices for features in choice.candidates)
    names = vectorizer.feature_names_
    centre = np.array([prior.get(name, 0.0) for name in names])
    right = np.concatenate([choice.right for choice in choices])
    sizes = np.array([len(choice.right) for choice in choices])
    starts = np.cumsum(sizes) - sizes

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = table @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-30
        total, total_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        excess = odds / np.repeat(total, sizes) - odds * right / np.repeat(total_right, sizes)
        shift = weights - centre
        value = np.log(total / total_right).sum() + stiffness * (shift @ shift) / 2
        return value, table.T @ excess + stiffness * shift

    fitted = minimize(loss, centre, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return {**prior, **dict(zip(names, fitted.tolist(), strict=True))}
