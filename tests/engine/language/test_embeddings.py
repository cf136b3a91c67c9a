from pathlib import Path

import numpy as np
import pytest

from scriptloom.engine.language import embeddings
from scriptloom.engine.language.embeddings import embed, vectors_on_disk
from scriptloom.engine.language.vector_file import read_vectors, write_vectors


def test_paraphrases_are_closer_than_other_steps():
    boil, heat, pay = embed(["boil the water", "heat water in a kettle", "pay the bill"])
    assert boil @ heat > boil @ pay + 0.2


def test_any_text_gets_a_vector_of_length_one():
    assert np.linalg.norm(embed(["", "日本 😀", "very " * 2000]), axis=1) == pytest.approx([1, 1, 1])


def test_a_vector_does_not_depend_on_the_other_texts(monkeypatch):
    monkeypatch.setattr(embeddings, "REMEMBERED_TEXTS", 0)
    embed([])
    (alone,) = embed(["add milk"])
    assert np.array_equal(embed(["stir the tea slowly", "add sugar", "add milk"])[2], alone)


@pytest.fixture
def vector_file(monkeypatch, tmp_path):
    """In an empty folder, with the model loaded and nothing remembered from one call to the next."""
    monkeypatch.setattr(embeddings, "REMEMBERED_TEXTS", 0)
    embed(["load the model"])
    embeddings._load()
    monkeypatch.setenv("SCRIPTLOOM_MODELS", str(tmp_path))
    return tmp_path / embeddings.VECTOR_FILE


def test_vectors_on_disk_are_not_computed_again_and_are_the_same(vector_file, monkeypatch):
    expected = embed(["add milk", "stir"])
    assert not vector_file.exists()
    computed, real = [], embeddings._compute
    monkeypatch.setattr(embeddings, "_compute", lambda texts: computed.append(texts) or real(texts))

    with vectors_on_disk():
        embed(["stir"])
        partly, wholly = embed(["add milk", "stir"]), embed(["add milk", "stir"])

    assert computed == [["stir"], ["add milk"]]
    assert partly.tolist() == wholly.tolist() == expected.tolist()
    assert b"milk" not in vector_file.read_bytes()


@pytest.mark.parametrize("spoil", [Path.mkdir, Path.touch, lambda path: path.write_text("no database " * 99)])
def test_an_unusable_file_changes_no_vector(vector_file, spoil):
    expected = embed(["stir"]).tolist()
    spoil(vector_file)

    with vectors_on_disk():
        assert embed(["stir"]).tolist() == embed(["stir"]).tolist() == expected


def test_the_file_drops_its_oldest_vectors(tmp_path, monkeypatch):
    monkeypatch.setattr("scriptloom.engine.language.vector_file.MOST_VECTORS", 2)
    for text in "abc":
        write_vectors(tmp_path / "a ?#% b", {text: np.ones(2)})

    assert set(read_vectors(tmp_path / "a ?#% b", "abc")) == {"b", "c"}
