"""A hidden Markov model of the order in which a story mentions a script's events."""

from collections.abc import Iterable, Sequence

import numpy as np

from scriptloom.engine.scripts.steps.table import Floats

# Beside an ESD's next step, which weighs 1: each step that is skipped or repeated, and each step back.
SKIP, BACK = 0.55, 0.6
LOOKING_BACK = 0.15
# Every event is followed this many more times by a random one, and this share of all moves is random.
SMOOTHING, RANDOM_SHARE = 2, 0.1
# The chance that a verb is some event never passes this.
SUREST = 0.95


class EventChain:
    """How one mention follows another, going by the ESDs. One more state is both the start and the end."""

    def __init__(self, sequences: Iterable[Sequence[int]], event_count: int) -> None:
        counts = np.zeros((event_count + 1, event_count + 1))
        for sequence in sequences:
            states = np.array([event_count, *sequence, event_count])
            ahead = np.arange(len(states)) - np.arange(len(states))[:, None]
            weights = np.where(ahead >= 0, SKIP ** abs(ahead - 1), LOOKING_BACK * BACK ** abs(ahead))
            weights[:, 0] = weights[-1] = 0
            np.add.at(counts, (states[:, None], states), weights)
        self._prior = counts.sum(axis=0) / counts.sum()
        counts += SMOOTHING * self._prior
        moves = counts / counts.sum(axis=1, keepdims=True)
        self._moves = (1 - RANDOM_SHARE) * moves + RANDOM_SHARE * self._prior

    def features(self, guesses: Floats) -> list[Floats]:
        """The log of how much the verbs before, those after, and both favour each event; and its posterior.

        `guesses` has a row of chances for each verb. A verb that is no event leaves the state as it is.
        """
        chances = np.pad(guesses, ((0, 0), (0, 1)))
        chances /= np.maximum(chances.sum(axis=1, keepdims=True) / SUREST, 1)
        no_event, emissions = 1 - chances.sum(axis=1, keepdims=True), chances / self._prior

        forward, backward = np.empty(chances.shape), np.empty(chances.shape)
        state = np.zeros(len(self._prior))
        state[-1] = 1
        for row in range(len(chances)):
            forward[row] = state / state.sum()
            state = forward[row] * no_event[row] + forward[row] @ self._moves * emissions[row]
        state = self._moves[:, -1]
        for row in reversed(range(len(chances))):
            backward[row] = state / (state @ self._prior)
            state = backward[row] * no_event[row] + self._moves @ (emissions[row] * backward[row])

        expected = forward @ self._moves / self._prior
        favour = expected * backward / (forward * backward).sum(axis=1, keepdims=True)
        posterior = favour * chances / ((favour * chances).sum(axis=1, keepdims=True) + no_event)
        return [one[:, :-1] for one in (np.log(expected), np.log(backward), np.log(favour), posterior)]
