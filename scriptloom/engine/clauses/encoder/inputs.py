"""What the network reads. Training and parsing both use this, so they cannot drift apart."""

from collections.abc import Sequence
from typing import NamedTuple

FIRST, LAST, UNKNOWN_PIECE = 101, 102, 100
MOST_PIECES = 6
"""Of one word."""


class Inputs(NamedTuple):
    pieces: list[int]
    shapes: list[int]
    """For each piece, its word's capitals and whether a space precedes the word."""
    firsts: list[int]
    """The first piece of the root, and then of each word."""


def inputs_of(forms: Sequence[str], spaced: Sequence[bool], pieces: Sequence[Sequence[int]]) -> Inputs:
    inputs = Inputs([FIRST], [0], [0])
    for form, has_space, own in zip(forms, spaced, pieces, strict=True):
        kept = own[:MOST_PIECES] or [UNKNOWN_PIECE]
        inputs.firsts.append(len(inputs.pieces))
        inputs.pieces.extend(kept)
        inputs.shapes.extend([2 * _capitals(form) + has_space] * len(kept))
    inputs.pieces.append(LAST)
    inputs.shapes.append(0)
    return inputs


def follows_space(text: str, start: int) -> bool:
    return start == 0 or text[start - 1 : start].isspace()


def _capitals(form: str) -> int:
    return 0 if form == form.lower() else 1 if form.istitle() else 2 if form.isupper() else 3
