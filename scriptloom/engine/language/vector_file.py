"""Sentence vectors on disk, so that the commands of a study embed each step only once.

The file holds hashes and vectors, and no text. It only saves time, so whatever goes wrong with it is ignored.
"""

import hashlib
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = Mapping[str, NDArray[np.float32]]

# About 80 MB. The oldest go first.
MOST_VECTORS = 40_000


def read_vectors(path: Path, texts: Iterable[str]) -> Vectors:
    """Those that the file has."""
    found = {}
    with suppress(sqlite3.Error), closing(_connect(path, "rw")) as database:
        database.execute("BEGIN")
        for text in texts:
            for (stored,) in database.execute("SELECT vector FROM vectors WHERE key = ?", [_key(text)]):
                found[text] = np.frombuffer(stored, dtype="<f4")
    return found


def write_vectors(path: Path, vectors: Vectors) -> None:
    rows = ((_key(text), vector.astype("<f4").tobytes()) for text, vector in vectors.items())
    with suppress(sqlite3.Error), closing(_connect(path, "rwc")) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
        database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        database.execute(
            "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [MOST_VECTORS]
        )


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True, timeout=1)


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()
