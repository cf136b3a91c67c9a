"""Winnow, with one node for local attachment and one for wide. The more active node wins."""

import random
from collections.abc import Mapping, Sequence

PASSES = 20
PROMOTION = 1.1
THRESHOLD = 8.0
"""About as many features are active in a case, and each starts with a weight of 1."""


def prefers_wide(weights: Mapping[str, float], features: Sequence[str]) -> bool:
    return _activation(weights, "wide", features) > _activation(weights, "local", features)


def train_winnow(cases: Sequence[tuple[Sequence[str], bool]], start: Mapping[str, float]) -> dict[str, float]:
    """A case is its features and whether it is wide. The passes are averaged, as Winnow never settles."""
    weights = dict(start)
    passes = []
    order = random.Random(0)
    for _ in range(PASSES):
        for features, wide in order.sample(cases, len(cases)):
            for node, should_fire in (("wide", wide), ("local", not wide)):
                if (_activation(weights, node, features) > THRESHOLD) != should_fire:
                    for name in (f"{node} | {feature}" for feature in features):
                        weights[name] = weights.get(name, 1.0) * (PROMOTION if should_fire else 1 / PROMOTION)
        passes.append(dict(weights))
    return {name: sum(each.get(name, 1.0) for each in passes) / PASSES for name in weights}


def _activation(weights: Mapping[str, float], node: str, features: Sequence[str]) -> float:
    return sum(weights.get(f"{node} | {feature}", 1.0) for feature in features)
