"""From the network's scores to chances and trees."""

import numpy as np
from numpy.typing import NDArray

from scriptloom.engine.clauses.encoder.network import Scores


def softmax(scores: Scores) -> Scores:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Scores = odds / odds.sum(axis=1, keepdims=True)
    return chances


def likeliest_heads(chances: Scores) -> list[int]:
    """A tree with one root, which is its own head. The columns are the root and then the words.

    Each word takes its likeliest head. Where that makes a cycle, the word that loses least by it
    moves to a head that leads to the root.
    """
    root = int(chances[:, 0].argmax())
    arcs = np.log(chances[:, 1:] + 1e-30)
    np.fill_diagonal(arcs, -np.inf)
    heads = arcs.argmax(axis=1)
    heads[root] = root
    while not (rooted := _tops(heads) == root).all():
        cut_off, targets = np.flatnonzero(~rooted), np.flatnonzero(rooted)
        in_cycles = np.unique(_tops(heads)[cut_off])
        gains = arcs[np.ix_(in_cycles, targets)] - arcs[in_cycles, heads[in_cycles]][:, None]
        word, target = np.unravel_index(gains.argmax(), gains.shape)
        heads[in_cycles[word]] = targets[target]
    return list(heads.tolist())


def _tops(heads: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where each word's chain of heads has got to after more steps than there are words."""
    for _ in range(len(heads).bit_length()):
        heads = heads[heads]
    return heads
