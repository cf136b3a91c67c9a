"""Affinity propagation with its preference chosen by silhouette, or spectral clustering."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.metrics import silhouette_samples

from scriptloom.engine.scripts.events.affinity_propagation import propagate
from scriptloom.engine.scripts.steps.table import Floats, Ints, renumber

# The preferences that are tried, as multiples of the median distance.
PREFERENCES = (0.4, 0.55, 0.75, 1.0, 1.4, 2.0)


class Granularity(NamedTuple):
    preference: float
    event_count: int


def choose_granularity(distances: Floats, *, seed: int) -> Granularity:
    """The preference with the best mean silhouette, and how many events it gives."""
    # Where most steps are alike the median is near zero, and would leave each step an event of its own.
    typical = max(float(np.median(distances)), 1)
    preferences = [-multiple * typical for multiple in PREFERENCES]
    runs = [propagate(-distances, preference, seed=seed).events for preference in preferences]
    scores = [silhouettes(distances, events).mean() for events in runs]
    # Where no silhouette shows any structure, take the customary preference: the median.
    best = int(np.argmax(scores)) if max(scores) > 0 else PREFERENCES.index(1)
    return Granularity(preferences[best], int(runs[best].max()) + 1)


def silhouettes(distances: Floats, events: Ints) -> Floats:
    """From -1 to 1 for each step; 0 where there is one event, or no step has company."""
    if events.max() + 1 in (1, len(events)):
        return np.zeros(len(events))
    values: Floats = silhouette_samples(distances, events, metric="precomputed")
    return values


def cluster_spectrally(distances: Floats, event_count: int, *, seed: int) -> Ints:
    if event_count >= len(distances):
        return np.arange(len(distances))
    model = SpectralClustering(event_count, affinity="precomputed", random_state=seed)
    with warnings.catch_warnings():
        # It warns where steps with one wording leave fewer distinct points than events. Fewer will do.
        warnings.simplefilter("ignore")
        return renumber(model.fit_predict(np.exp(-distances.astype(np.float64))))
