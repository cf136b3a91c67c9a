"""Sentence vectors from all-MiniLM-L6-v2."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from scriptloom.engine.language.downloads import loading
from scriptloom.engine.language.models import MINILM, cache_folder
from scriptloom.engine.language.onnx_sessions import open_session
from scriptloom.engine.language.vector_file import Vectors, read_vectors, write_vectors

DIMENSIONS = 384
MAX_TOKENS = 128
TOKENS_PER_BATCH = 256
# Each thread runs whole batches, which takes less time than sharing every operation among them.
THREADS = min(os.cpu_count() or 1, 8)
# A new model, or a new way of pooling, needs a new name.
VECTOR_FILE = f"{MINILM.name}.vectors.sqlite3"
# Every round of a study embeds the same steps again. This many vectors take about 30 MB.
REMEMBERED_TEXTS = 20_000

_remembered: dict[str, NDArray[np.float32]] = {}
_lock = threading.Lock()
_file: ContextVar[Path | None] = ContextVar("vector_file", default=None)


@contextmanager
def vectors_on_disk() -> Iterator[None]:
    """Keep vectors beside the models, for later processes. The site does not, since it must erase work."""
    token = _file.set(cache_folder() / VECTOR_FILE)
    try:
        yield
    finally:
        _file.reset(token)


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """One row of length 1 for each text, shape (texts, 384). A row depends on its own text alone."""
    vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
    with _lock:
        if missing := set(texts) - _remembered.keys():
            _remembered.update(_read_or_compute(missing))
        for row, text in enumerate(texts):
            vectors[row] = _remembered[text]
        if len(_remembered) > REMEMBERED_TEXTS:
            _remembered.clear()
    return vectors


def _read_or_compute(texts: set[str]) -> Vectors:
    file = _file.get()
    stored = read_vectors(file, texts) if file else {}
    if len(stored) == len(texts):
        return stored
    computed = _compute(sorted(texts - stored.keys()))
    if file:
        write_vectors(file, computed)
    return {**stored, **computed}


def _compute(texts: Sequence[str]) -> Vectors:
    tokenizer, session = _load()
    # Only texts of one length share a batch. Padding costs time, and would make a vector's last digits depend
    # on the other texts in its batch.
    by_length: dict[int, list[tuple[str, list[int]]]] = defaultdict(list)
    for text in texts:
        tokens = tokenizer.encode(text, padding=None, truncation=Truncation(MAX_TOKENS)).ids
        by_length[len(tokens)].append((text, tokens))
    batches = []
    for length, alike in by_length.items():
        size = TOKENS_PER_BATCH // length
        batches += [dict(alike[start : start + size]) for start in range(0, len(alike), size)]
    with ThreadPoolExecutor(THREADS) as pool:
        results = pool.map(partial(_run, session), batches)
        return {text: vector for result in results for text, vector in result.items()}


def _run(session: Any, batch: dict[str, list[int]]) -> Vectors:
    tokens = np.array(list(batch.values()), dtype=np.int64)
    inputs = {
        "input_ids": tokens,
        "attention_mask": np.ones_like(tokens),
        "token_type_ids": np.zeros_like(tokens),
    }
    means: NDArray[np.float32] = session.run(None, inputs)[0].mean(axis=1)
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    return dict(zip(batch, means, strict=True))


@cache
def _load() -> tuple[CompiledTokenizer, Any]:
    with loading(MINILM) as folder:
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        return tokenizer, open_session(folder / "model.onnx", threads=1)
