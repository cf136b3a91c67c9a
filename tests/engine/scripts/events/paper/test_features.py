import numpy as np
import pytest
from gensim.models import KeyedVectors

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.events.paper.features import pair_features
from scriptloom.engine.scripts.events.paper.parsed_steps import ParsedStep, parse_steps
from scriptloom.engine.scripts.events.paper.word_vectors import word_vectors
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps.table import tabulate_steps
from tests.support.scripts import scenario_of

VECTORS = {"put": [1, 0, 0], "place": [0.8, 0.6, 0], "milk": [0, 1, 0], "cup": [0, 0, 1]}


def save(path, vectors=VECTORS, **options):
    keyed = KeyedVectors(3)
    keyed.add_vectors(list(vectors), np.array(list(vectors.values()), dtype=np.float32))
    keyed.save_word2vec_format(str(path), **options)
    return path


def features(first, second, **settings):
    table = tabulate_steps(scenario_of([first], [second, "put"]))
    found = pair_features(table, Settings(method="paper", **settings))
    return {name: values[0, 1] for name, values in found.items()}


@pytest.mark.parametrize("text", ["preheat oven", "2. Then you preheat the oven!"])
def test_a_terse_imperative_has_a_verb_and_an_object(text):
    assert parse_steps([text]) == [ParsedStep(("preheat", "oven"), ("preheat",), (("oven",),))]


def test_the_features_follow_their_formulas(tmp_path):
    found = features("put the milk in a cup", "place the cup in milk", vectors=save(tmp_path / "v.txt"))

    expected = {
        "centroid": 3.4 / (3 * 4.2) ** 0.5,
        "alignment_verb": 0.8,
        "alignment_nouns": 1,
        "position": 0.5,
    }
    assert found == pytest.approx({**expected, "vocabulary": 1})


def test_a_phrase_matches_only_one_other(tmp_path):
    found = features("put the milk in a cup", "put milk", vectors=save(tmp_path / "v.txt"))

    assert found["alignment_nouns"] == pytest.approx(1 / 1.5)
    assert found["vocabulary"] == pytest.approx(2 / 6**0.5)


def test_the_second_vector_file_serves_the_centroid_alone(tmp_path):
    alike = save(tmp_path / "alike.txt", dict.fromkeys(VECTORS, (1, 0, 0)))

    found = features("put milk", "put a cup", vectors=save(tmp_path / "v.txt"), centroid_vectors=alike)

    assert (found["centroid"], found["alignment_nouns"]) == pytest.approx((1, 0))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.txt", {}),
        ("v.bin", {"binary": True}),
        ("v.bin.gz", {"binary": True}),
        ("v", {"write_header": False}),
    ],
)
def test_word2vec_files_load_in_every_form(tmp_path, name, options):
    rows = word_vectors(["cup", "unknown"], save(tmp_path / name, **options))

    assert rows.tolist() == [[0, 0, 1], [0, 0, 0]]


@pytest.mark.parametrize("content", [b"", b"scenario,esd\n", b"some plain words\n", b"5 3\nput 1 0 0\n"])
def test_a_file_that_holds_no_vectors_is_refused(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content)

    with pytest.raises(InputError, match=r"v\.txt: these are not word vectors"):
        word_vectors(["cup"], tmp_path / "v.txt")
