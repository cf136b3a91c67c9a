"""Word vectors, held as gensim's `KeyedVectors`: spaCy's, or those of a word2vec file."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from gensim.utils import open_file

from scriptloom.engine.errors import InputError
from scriptloom.engine.language.pipelines import load_pipeline
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps.table import Floats
from scriptloom.engine.scripts.steps.vectors import unit

SPACY = "en_core_web_md"
MAX_LINE_BYTES = 1_000_000


def vectors_name(settings: Settings) -> str:
    name = settings.vectors.name if settings.vectors else SPACY
    return f"{name} and {settings.centroid_vectors.name}" if settings.centroid_vectors else name


def word_vectors(words: Sequence[str], path: Path | None) -> Floats:
    """A row of length 1 for each word, or of zeros where the vectors lack it."""
    known = _from_spacy(words) if path is None else read_word2vec(path)
    rows = np.zeros((len(words), known.vector_size), dtype=np.float32)
    for row, word in enumerate(words):
        # Vectors that keep case may know a name only with its capital.
        if spelling := next((form for form in (word, word.capitalize()) if form in known), None):
            rows[row] = known[spelling]
    return unit(np.nan_to_num(rows, posinf=0, neginf=0))


def read_word2vec(path: Path) -> KeyedVectors:
    """Binary or text, with or without the header line (GloVe has none), and perhaps compressed."""
    try:
        return _read(path.resolve(), path.stat().st_mtime_ns)
    except OSError as error:
        raise InputError(f"cannot read the word vectors: {error.strerror or error}", file=str(path)) from None
    except (ValueError, EOFError, IndexError, TypeError, MemoryError, zlib.error):
        cause = "these are not word vectors in word2vec's text or binary format, or the file is cut off"
        raise InputError(cause, file=str(path)) from None


@lru_cache(maxsize=2)
def _read(path: Path, changed: int) -> KeyedVectors:
    """Such a file takes long to load, and every scenario needs it. `changed` only keys the cache."""
    with open_file(str(path)) as file:
        first, second = (file.readline(MAX_LINE_BYTES).split() for _ in range(2))
    has_header = len(first) == 2 and all(field.isdigit() for field in first)
    size = int(first[1]) if has_header else len(first) - 1
    if size < 2:
        raise ValueError("no vectors")
    is_text = len(second) == size + 1 and all(field.isascii() for field in second[1:])
    return KeyedVectors.load_word2vec_format(
        str(path), binary=has_header and not is_text, no_header=not has_header, unicode_errors="replace"
    )


def _from_spacy(words: Sequence[str]) -> KeyedVectors:
    vocabulary = load_pipeline("md").vocab
    known = [word for word in words if vocabulary.has_vector(word)]
    vectors = KeyedVectors(vocabulary.vectors_length)
    if known:
        vectors.add_vectors(known, np.array([vocabulary.get_vector(word) for word in known]))
    return vectors
