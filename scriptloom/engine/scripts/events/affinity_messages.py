"""The messages of affinity propagation, stored only for the pairs that can change its result.

A step supports a candidate only once their similarity has exceeded the step's best offer. Until then the pair
is *far*: its availability is that of its whole column, and its responsibility follows from its row. About
nine pairs in ten stay far. Nothing is approximated; compare Fujiwara, Irie and Kitahara (2011).
"""

import numpy as np

from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints


class Messages:
    """An offer is a pair's similarity plus its availability. Near pairs are kept flat, row after row.

    A pair becomes near when it is within `margin` of mattering, since adding a few at a time is slow.
    """

    def __init__(self, similarities: Floats, *, damping: float, margin: float) -> None:
        self._size = size = len(similarities)
        self._damping, self._margin = damping, margin
        self._far = similarities.copy()
        np.fill_diagonal(self._far, -np.inf)
        # No far pair of a row is more similar than this.
        self._ceilings = self._far.max(axis=1).astype(np.float64)
        self._far_availability = np.zeros(size)
        # A far pair's responsibility is its similarity times this weight, less its row's damped best offer.
        self._far_weight = 0.0
        self._damped_best = np.zeros(size)

        self._similarity = similarities.diagonal().astype(np.float64)
        self._responsibility, self._availability = np.zeros(size), np.zeros(size)
        self._index(np.arange(size) * (size + 1))

    def iterate(self) -> Bools:
        """Send both kinds of message once, and say which steps are now exemplars."""
        self._send_responsibilities()
        self._send_availabilities()
        exemplars: Bools = self._availability[self._own] + self._responsibility[self._own] > 0
        return exemplars

    def _send_responsibilities(self) -> None:
        offers, best = self._near_offers()
        if (rows := np.flatnonzero(self._ceilings > best)).size:
            self._bring_near(rows, np.maximum(best[rows], self._best_far_offers(rows)) - self._margin)
            offers, best = self._near_offers()
        rivals = np.repeat(best, self._counts)
        tied = np.flatnonzero(offers == rivals)
        winners = tied[np.searchsorted(tied, self._starts)]
        offers[winners] = -np.inf
        second = np.maximum.reduceat(offers, self._starts)
        rows = np.flatnonzero(self._ceilings > second)
        second[rows] = np.maximum(second[rows], self._best_far_offers(rows))
        rivals[winners] = second

        self._damp(self._responsibility, np.subtract(self._similarity, rivals, out=rivals))
        self._damp(self._damped_best, best)
        self._far_weight = self._damping * self._far_weight + 1 - self._damping

    def _send_availabilities(self) -> None:
        given = np.maximum(self._responsibility, 0)
        given[self._own] = self._responsibility[self._own]
        support = np.bincount(self._columns, given).astype(np.float64, copy=False)
        from_others = support[self._columns]
        from_others -= given
        own = from_others[self._own]
        np.minimum(from_others, 0, out=from_others)
        from_others[self._own] = own
        self._damp(self._availability, from_others)
        self._damp(self._far_availability, np.minimum(support, 0))

    def _near_offers(self) -> tuple[Floats, Floats]:
        """Those of all near pairs, and the best of each row."""
        offers = self._availability + self._similarity
        return offers, np.maximum.reduceat(offers, self._starts)

    def _best_far_offers(self, rows: Ints) -> Floats:
        best: Floats = (self._far[rows] + self._far_availability).max(axis=1)
        return best

    def _bring_near(self, rows: Ints, floors: Floats) -> None:
        """Store the messages of the pairs in these rows whose similarity reaches the row's floor."""
        which, columns = np.divmod(np.flatnonzero(self._far[rows] >= floors[:, None]), self._size)
        sources = rows[which]
        similarity = self._far[sources, columns].astype(np.float64)
        self._far[sources, columns] = -np.inf
        self._ceilings[rows] = np.minimum(self._ceilings[rows], floors)

        cells = np.concatenate([self._cells, sources * self._size + columns])
        order = np.argsort(cells, kind="stable")
        responsibility = self._far_weight * similarity - self._damped_best[sources]
        self._similarity = np.concatenate([self._similarity, similarity])[order]
        self._responsibility = np.concatenate([self._responsibility, responsibility])[order]
        self._availability = np.concatenate([self._availability, self._far_availability[columns]])[order]
        self._index(cells[order])

    def _index(self, cells: Ints) -> None:
        """`cells` are the near pairs' places in the flattened matrix, in order."""
        steps = np.arange(self._size)
        self._cells = cells
        self._starts = np.searchsorted(cells, steps * self._size)
        self._own = np.searchsorted(cells, steps * (self._size + 1))
        self._counts = np.diff(self._starts, append=len(cells))
        self._columns = cells - np.repeat(steps * self._size, self._counts)

    def _damp(self, messages: Floats, new: Floats) -> None:
        """Move `messages` towards `new`. Both are overwritten."""
        new *= 1 - self._damping
        messages *= self._damping
        messages += new
