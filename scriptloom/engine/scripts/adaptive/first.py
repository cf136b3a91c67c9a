"""Clustering by sentence vectors and position, with answers as evidence."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from scriptloom.engine.language.embedding import embed
from scriptloom.engine.scripts.steps import Floats, Ints, StepTable, membership, renumber
from scriptloom.engine.scripts.tallies import Tally, links


def cluster(table: StepTable, tallies: tuple[Tally, ...]) -> tuple[Ints, Floats]:
    """Each step's event, and its chance of belonging to each event."""
    if len(table) == 1:
        return np.zeros(1, dtype=np.intp), np.ones((1, 1))
    vectors = embed(table.texts)
    vectors = vectors - 0.7 * vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    position = (table.places + 0.5) / table.lengths[table.esd_of]
    similar = vectors @ vectors.T - 0.8 * abs(position[:, None] - position)
    for source, match in links(tallies):
        similar[source, match] = similar[match, source] = 1
    distances = squareform(np.maximum(1 - similar, 0), checks=False)
    events = renumber(fcluster(linkage(distances, "average"), 0.9, "distance"))
    members = membership(events)
    chances = np.exp(20 * similar @ members / members.sum(axis=0))
    for source, match in links(tallies):
        chances[source, events[match]] *= 20
    chances /= chances.sum(axis=1, keepdims=True)
    chosen = chances.argmax(axis=1)
    return renumber(chosen), chances[:, np.unique(chosen)]
