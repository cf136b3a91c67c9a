"""The paper's three semantic features, and position."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from scriptloom.engine.scripts.events.paper.parsed_steps import Words, parse_steps
from scriptloom.engine.scripts.events.paper.word_vectors import word_vectors
from scriptloom.engine.scripts.events.weights import Features
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps.table import Floats, StepTable
from scriptloom.engine.scripts.steps.vectors import cosines, unit

# The alignment feature is a weighted sum of its two parts, and the regression fits those weights too.
FEATURES = ("centroid", "alignment_verb", "alignment_nouns", "vocabulary", "position")
# Unrelated words still have a small cosine, and its sum over all pairs would favour long steps.
RELATED_ABOVE = 0.6


class Lexicon:
    """A scenario's words, with their vectors."""

    def __init__(self, words: Sequence[str], vectors: Floats) -> None:
        self.column = {word: column for column, word in enumerate(words)}
        self.vectors = vectors

    def marks(self, bags: Sequence[Words]) -> csr_array:
        """A row for each bag, with 1 for the words in it."""
        columns = [sorted({self.column[word] for word in bag}) for bag in bags]
        ends = np.cumsum([0, *map(len, columns)])
        flat = np.array([column for row in columns for column in row], dtype=np.intp)
        return csr_array((np.ones(len(flat), np.float32), flat, ends), shape=(len(bags), len(self.column)))

    def centroid_cosines(self, bags: Sequence[Words]) -> Floats:
        """The same words have a cosine of 1, even if they have no vectors."""
        numbers = {bag: number for number, bag in enumerate(bags)}
        ids = np.array([numbers[bag] for bag in bags])
        same = ids[:, None] == ids
        return np.where(same, np.float32(1), cosines(self.marks(bags) @ self.vectors))

    def vocabulary_similarities(self, bags: Sequence[Words]) -> Floats:
        related = self.vectors @ self.vectors.T
        related[related < RELATED_ABOVE] = 0
        np.fill_diagonal(related, 1)
        marks = unit(self.marks(bags).toarray())
        similarities: Floats = marks @ related @ marks.T
        return np.minimum(similarities, 1)


def pair_features(table: StepTable, settings: Settings) -> Features:
    steps = parse_steps(table.texts)
    contents = [step.content for step in steps]
    words = sorted({word for content in contents for word in content})
    lexicon = for_centroid = Lexicon(words, word_vectors(words, settings.vectors))
    if settings.centroid_vectors:
        for_centroid = Lexicon(words, word_vectors(words, settings.centroid_vectors))
    position = ((table.places + 1) / table.lengths[table.esd_of]).astype(np.float32)
    return {
        "centroid": for_centroid.centroid_cosines(contents),
        "alignment_verb": lexicon.centroid_cosines([step.verb for step in steps]),
        "alignment_nouns": _match_phrases(lexicon, [step.phrases for step in steps]),
        "vocabulary": lexicon.vocabulary_similarities(contents),
        "position": 1 - abs(position[:, None] - position),
    }


def _match_phrases(lexicon: Lexicon, steps: Sequence[tuple[Words, ...]]) -> Floats:
    """The best one-to-one matching of two steps' noun phrases, over the mean number of phrases."""
    phrases = {phrase: row for row, phrase in enumerate(sorted({p for step in steps for p in step}))}
    if not phrases:
        return np.zeros((len(steps), len(steps)), dtype=np.float32)
    similar = lexicon.centroid_cosines(list(phrases))
    lists = {step: index for index, step in enumerate(sorted(set(steps)))}
    rows = [np.array([phrases[phrase] for phrase in step], dtype=np.intp) for step in lists]

    # Where either step has one phrase, the best matching is simply the best pair.
    to_phrases = np.array([similar[own].max(axis=0, initial=0) for own in rows])
    totals = np.array([to_phrases[:, own].max(axis=1, initial=0) for own in rows])
    several = [index for index, own in enumerate(rows) if len(own) > 1]
    for first, second in combinations_with_replacement(several, 2):
        block = similar[rows[first][:, None], rows[second]]
        totals[first, second] = totals[second, first] = block[linear_sum_assignment(-block)].sum()

    counts = np.array([len(own) for own in rows], dtype=np.float32)
    matched: Floats = totals / np.maximum((counts[:, None] + counts) / 2, 1)
    indexes = [lists[step] for step in steps]
    return matched[np.ix_(indexes, indexes)]
