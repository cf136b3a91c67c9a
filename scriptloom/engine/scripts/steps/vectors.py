"""Sentence vectors of steps, and of what surrounds them in their ESDs."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from scriptloom.engine.language.embeddings import embed
from scriptloom.engine.scripts.steps.table import Floats, StepTable

WORD = re.compile(r"[^\W_]+(?:'\w+)?")
# Whether someone writes "get towel" or "I get a towel" is their style, and says nothing of the event.
FILLERS = frozenset({"a", "an", "the", "some", "i", "my", "you", "your"})
# The model attends to things more than to actions, but "open door" and "close door" are two events.
VERB_WEIGHT = 0.3
DECAY = 0.6


@lru_cache(maxsize=30_000)
def wording(text: str) -> str:
    """The step without capitals, punctuation and fillers, unless nothing else is left."""
    words = WORD.findall(text.lower().replace("’", "'"))
    return " ".join(word for word in words if word not in FILLERS) or text.strip().lower()


def verb_vectors(texts: Sequence[str]) -> Floats:
    """Steps are imperatives, so the first word stands for the verb."""
    return embed([wording(text).partition(" ")[0] for text in texts])


def sentence_vectors(texts: Sequence[str]) -> Floats:
    return unit(embed([wording(text) for text in texts]) + VERB_WEIGHT * verb_vectors(texts))


def surroundings(table: StepTable, vectors: Floats) -> tuple[Floats, Floats]:
    """What comes before each step and what comes after, nearer steps counting more; zero at an ESD's ends."""
    before, after = np.zeros_like(vectors), np.zeros_like(vectors)
    remaining = table.lengths[table.esd_of] - 1 - table.places
    for distance in range(1, table.lengths.max()):
        rows = np.flatnonzero(table.places == distance)
        before[rows] = vectors[rows - 1] + DECAY * before[rows - 1]
        rows = np.flatnonzero(remaining == distance)
        after[rows] = vectors[rows + 1] + DECAY * after[rows + 1]
    return unit(before), unit(after)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return scaled


def cosines(vectors: Floats) -> Floats:
    scaled = unit(vectors)
    return scaled @ scaled.T
