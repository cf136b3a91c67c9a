"""What the other verbs of a story say of one verb's event, given guesses at theirs."""

import numpy as np
from scipy.special import logit

from scriptloom.engine.scripts.steps.table import Floats
from scriptloom.engine.scripts.stories.wordings import Wordings

# How much a verb's say on the order falls with each verb that lies between.
DECAY = 0.75
# Keeps divisions by a weight away from zero.
SMOOTHING = 0.5


def context_features(chances: Floats, script: Wordings) -> list[Floats]:
    """`chances` has a row for each verb and a column for each event, and each feature broadcasts to that."""
    best = chances.max(axis=1, keepdims=True)
    # Events can be alike, so a verb's chances may add up to over 1. These add up to the best of them.
    guesses = best * chances**2 / np.maximum((chances**2).sum(axis=1, keepdims=True), 1e-9)
    padded = np.pad(chances, ((1, 1), (0, 0)))
    return [
        logit(np.clip(chances, 0.005, 0.99)),
        best,
        chances - best,
        chances - chances.max(axis=0),
        np.tanh(guesses.sum(axis=0) - guesses),
        *(one for near in (padded[:-2], padded[2:]) for one in (near, near.max(axis=1, keepdims=True))),
        *script.chain.features(guesses),
        *_order_features(guesses, script),
    ]


def _order_features(guesses: Floats, script: Wordings) -> list[Floats]:
    """How well each event would fit between the other verbs."""
    rows = np.arange(len(guesses))
    strength = guesses.sum(axis=1, keepdims=True)
    place = (np.cumsum(strength, axis=0) - strength / 2) / (strength.sum() + 1e-6)
    features = [place, script.places, np.abs(place - script.places), (rows / len(rows))[:, None]]
    distances = np.abs(script.places[:, None] - script.places)
    for direction, order in ((1, script.order), (-1, script.order.T)):
        near, every = (_running_sums(guesses[::direction], decay)[::direction] for decay in (DECAY, 1))
        for others in (near, every):
            weight = others.sum(axis=1, keepdims=True) + SMOOTHING
            features += [others @ order / weight, np.tanh(others)]
        features.append(near @ distances / (near.sum(axis=1, keepdims=True) + SMOOTHING))
    return features


def _running_sums(rows: Floats, decay: float) -> Floats:
    """For each row, the sum of those before it, the nearer ones counting more."""
    sums = np.zeros_like(rows)
    for row in range(1, len(rows)):
        sums[row] = rows[row - 1] + decay * sums[row - 1]
    return sums
