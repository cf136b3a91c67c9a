"""Bags of words as sparse rows. scikit-learn has these too, but importing it takes as long as a round."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from scriptloom.engine.scripts.steps.table import Floats


def count_words(bags: Iterable[Iterable[str]]) -> csr_array:
    """A row for each bag, and a column for each word, in the order in which they first appear."""
    columns: dict[str, int] = {}
    rows = [Counter(columns.setdefault(word, len(columns)) for word in bag) for bag in bags]
    cells = [(row, column, count) for row, counts in enumerate(rows) for column, count in counts.items()]
    row_of, column_of, counts = np.array(cells, dtype=np.intp).reshape(-1, 3).T
    return csr_array((counts, (row_of, column_of)), shape=(len(rows), len(columns)), dtype=np.float32)


def tfidf_cosines(bags: Iterable[Iterable[str]]) -> Floats:
    """Between each two bags, weighted and rounded as by scikit-learn's `TfidfVectorizer`."""
    weights = count_words(bags)
    size = weights.shape[0]
    bags_with_word = np.bincount(weights.indices).astype(np.float32)
    weights.data *= (np.log((size + 1) / (bags_with_word + 1)) + 1)[weights.indices]
    row_of = np.repeat(np.arange(size), np.diff(weights.indptr))
    weights.data /= np.sqrt(np.bincount(row_of, weights.data**2))[row_of]
    cosines: Floats = (weights @ weights.T).toarray()
    return cosines
