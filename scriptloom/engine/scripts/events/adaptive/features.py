"""What the wording and the place of two steps say about whether they are one event."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from scriptloom.engine.scripts.events.affinity_propagation import NEIGHBOURS, nearest_neighbours
from scriptloom.engine.scripts.events.weights import Features
from scriptloom.engine.scripts.steps.table import Floats, StepTable
from scriptloom.engine.scripts.steps.vectors import (
    cosines,
    sentence_vectors,
    surroundings,
    unit,
    verb_vectors,
    wording,
)
from scriptloom.engine.scripts.steps.words import tfidf_cosines

PAIR_FEATURES = (
    *("cosine", "smoothed", "verb", "overlap", "behind_best", "crowding", "strangeness"),
    *("before", "after", "crossed", "beside", "distance", "root_distance", "smoothed_distance", "same_end"),
    *("same_esd", "few_esds"),
)
NEIGHBOUR_WEIGHT = 1.5
# Subtracting the mean of only a few steps would erase most of each. So the mean is shrunk, as if there were
# this many more vectors of zero.
MEAN_SHRINKAGE = 5
DIRECTIONS = 128
STEM_LETTERS = 5
# A step's strangeness is how far its highest cosine to any step of another ESD falls below this.
FAMILIAR = 0.6


@dataclass(frozen=True, slots=True)
class Comparison:
    """All that is known of a table before any answer. `vectors` keep the scenario's main directions only."""

    table: StepTable
    vectors: Floats
    strangeness: Floats
    features: Features


def compare_steps(table: StepTable) -> Comparison:
    sentences = sentence_vectors(table.texts)
    closest = np.where(table.same_esd, 0, sentences @ sentences.T).max(axis=1)
    strangeness = np.maximum(FAMILIAR - closest, 0)
    vectors = _centre(sentences)
    cosine = vectors @ vectors.T
    # An event seldom has more than a step in each ESD, so few ESDs leave a step few true neighbours.
    count = min(NEIGHBOURS, max(1, len(table.esds) // 3))
    neighbours = nearest_neighbours(cosine, table.esd_of, count)
    smoothed = unit(vectors + NEIGHBOUR_WEIGHT * vectors[neighbours].mean(axis=1))
    before, after = surroundings(table, smoothed)

    best_in_esd = np.maximum.reduceat(cosine, table.starts, axis=1)[:, table.esd_of]
    crowding = np.take_along_axis(cosine, neighbours, axis=1).mean(axis=1)
    distance = differences(table.positions)
    first, last = table.places == 0, table.places == table.lengths[table.esd_of] - 1
    features = {
        "cosine": cosine,
        "smoothed": smoothed @ smoothed.T,
        "verb": cosines(_centre(verb_vectors(table.texts))),
        "overlap": tfidf_cosines(map(_stems, table.texts)),
        "behind_best": both_ways(np.where(table.same_esd, 0, cosine - best_in_esd)),
        "crowding": crowding[:, None] + crowding,
        "strangeness": np.maximum.outer(strangeness, strangeness),
        "before": before @ before.T,
        "after": after @ after.T,
        "crossed": both_ways(before @ after.T),
        "beside": both_ways(smoothed @ (before + after).T),
        "distance": distance,
        "root_distance": np.sqrt(distance),
        "smoothed_distance": differences(
            (table.positions + table.positions[neighbours].sum(axis=1)) / (count + 1)
        ),
        "same_end": (np.outer(first, first) | np.outer(last, last)).astype(np.float32),
        "same_esd": table.same_esd.astype(np.float32),
        "few_esds": np.broadcast_to(np.float32(1 / len(table.esds)), cosine.shape),
    }
    return Comparison(table, _main_directions(vectors), strangeness, features)


def both_ways(matrix: Floats) -> Floats:
    return matrix + matrix.T


def differences(values: Floats) -> Floats:
    return abs(values[:, None] - values)


def _centre(vectors: Floats) -> Floats:
    """Take away what all steps of the scenario have in common."""
    return unit(vectors - vectors.sum(axis=0) / (len(vectors) + MEAN_SHRINKAGE))


def _main_directions(vectors: Floats) -> Floats:
    if len(vectors) > vectors.shape[1]:
        directions: Floats = eigh(vectors.T @ vectors, driver="evd")[1]
        return vectors @ directions[:, -DIRECTIONS:]
    variances, coordinates = eigh(vectors @ vectors.T, driver="evd")
    scaled: Floats = (coordinates * np.sqrt(np.maximum(variances, 0)))[:, -DIRECTIONS:]
    return scaled


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s")[:STEM_LETTERS] for word in wording(text).split()] or [""]
