import numpy as np
import pytest

from scriptloom.engine.language import embeddings
from scriptloom.engine.language.embeddings import embed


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
