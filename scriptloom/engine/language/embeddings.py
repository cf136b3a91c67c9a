"""Sentence vectors from all-MiniLM-L6-v2."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from scriptloom.engine.language.downloads import loading
from scriptloom.engine.language.models import MINILM
from scriptloom.engine.language.onnx_sessions import open_session

DIMENSIONS = 384
MAX_TOKENS = 128
TOKENS_PER_BATCH = 1024
# Every round of a study embeds the same steps again. This many vectors take about 30 MB.
REMEMBERED_TEXTS = 20_000

_remembered: dict[str, NDArray[np.float32]] = {}
_lock = threading.Lock()


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """One row of length 1 for each text, shape (texts, 384). A row depends on its own text alone."""
    vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
    with _lock:
        _remembered.update(_compute(sorted(set(texts) - _remembered.keys())))
        for row, text in enumerate(texts):
            vectors[row] = _remembered[text]
        if len(_remembered) > REMEMBERED_TEXTS:
            _remembered.clear()
    return vectors


def _compute(texts: Sequence[str]) -> Iterator[tuple[str, NDArray[np.float32]]]:
    if not texts:
        return
    tokenizer, session = _load()
    # Only texts of one length share a batch. Padding costs time, and would make a vector's last digits depend
    # on the other texts in its batch.
    by_length: dict[int, list[tuple[str, list[int]]]] = defaultdict(list)
    for text in texts:
        tokens = tokenizer.encode(text, padding=None, truncation=Truncation(MAX_TOKENS)).ids
        by_length[len(tokens)].append((text, tokens))
    for length, alike in by_length.items():
        size = TOKENS_PER_BATCH // length
        for start in range(0, len(alike), size):
            batch_texts, batch_tokens = zip(*alike[start : start + size], strict=True)
            yield from zip(batch_texts, _run(session, np.array(batch_tokens, dtype=np.int64)), strict=True)


def _run(session: Any, tokens: NDArray[np.int64]) -> NDArray[np.float32]:
    inputs = {
        "input_ids": tokens,
        "attention_mask": np.ones_like(tokens),
        "token_type_ids": np.zeros_like(tokens),
    }
    means: NDArray[np.float32] = session.run(None, inputs)[0].mean(axis=1)
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    return means


@cache
def _load() -> tuple[CompiledTokenizer, Any]:
    with loading(MINILM) as folder:
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        return tokenizer, open_session(folder / "model.onnx")
