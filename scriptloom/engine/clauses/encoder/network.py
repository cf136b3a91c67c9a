"""The shipped network, run by onnxruntime. `training/parser` makes it."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scriptloom.engine.clauses.encoder.inputs import MOST_PIECES, inputs_of
from scriptloom.engine.language.onnx_sessions import open_session

FOLDER = Path(__file__).parents[1] / "data" / "encoder"
_POSITIONS = 512

Scores = NDArray[np.float32]


def run_network(forms: Sequence[str], spaced: Sequence[bool]) -> dict[str, Scores]:
    """Each output has a row for each word. A pointer's columns are the root and then the words.

    Sentences go one at a time. Eight-bit arithmetic is scaled to the whole input, so in a batch a
    sentence's parse would depend on its neighbours.
    """
    inputs = inputs_of(forms, spaced, [_pieces(form) for form in forms])
    session, names = _session()
    outputs = session.run(names, {name: np.array([row], np.int64) for name, row in inputs._asdict().items()})
    return {name: output[0, 1:] for name, output in zip(names, outputs, strict=True)}


def words_that_fit(forms: Sequence[str]) -> int:
    """How many of the first words the network has room for."""
    totals = np.cumsum([len(_pieces(form)) or 1 for form in forms])
    return int(np.searchsorted(totals, _POSITIONS - 2, side="right"))


@cache
def labels() -> dict[str, list[str]]:
    """The names of the columns of each output that is no pointer."""
    return dict(json.loads((FOLDER / "labels.json").read_text(encoding="utf-8")))


@lru_cache(maxsize=20_000)
def _pieces(form: str) -> tuple[int, ...]:
    return tuple(_tokenizer().encode(form, add_special_tokens=False).ids[:MOST_PIECES])


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(FOLDER / "tokenizer.json").compile()


@cache
def _session() -> tuple[Any, list[str]]:
    # One sentence is too little work to share among threads.
    session = open_session(FOLDER / "model.onnx", threads=1)
    return session, [output.name for output in session.get_outputs()]
