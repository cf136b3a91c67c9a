import numpy as np
import pytest

from scriptloom import simplify
from scriptloom.engine.clauses import parses
from scriptloom.engine.clauses.encoder.decoding import likeliest_heads, softmax
from scriptloom.engine.clauses.encoder.network import FOLDER
from scriptloom.engine.clauses.encoder.parser import parse_sentence


def is_tree(heads):
    roots = [index for index, head in enumerate(heads) if head == index]
    tops = list(heads)
    for _ in heads:
        tops = [heads[top] for top in tops]
    return len(roots) == 1 and set(tops) == set(roots)


def test_a_sentence_gets_tags_lemmas_and_both_trees():
    parse = parse_sentence("Ada Byrne, who founded schools, lives in Leeds.")
    words = parse.words

    assert " ".join(word.tag for word in words) == "NNP NNP , WP VBD NNS , VBZ IN NNP ."
    assert [word.lemma for word in words[4:6]] == ["found", "school"]
    assert (words[4].head, words[4].relation, words[9].relation) == (1, "relcl", "pobj")
    assert (parse.ud.heads[4], parse.ud.relations[4], parse.ud.relations[9]) == (0, "acl:relcl", "obl")
    assert parse.head_chance(4) > 0.9


def test_any_scores_give_a_tree():
    chance = np.random.default_rng(0)
    for length in range(1, 60):
        assert is_tree(likeliest_heads(softmax(5 * chance.normal(size=(length, length + 1)))))


def test_a_cycle_is_broken_where_that_costs_least():
    chances = np.array([[1, 0, 0, 0], [0, 0.1, 0, 0.9], [0, 0.4, 0.6, 0]])

    assert likeliest_heads(chances) == [0, 2, 0]


@pytest.mark.parametrize("text", ["we ate, we drank; " * 60, "zqxjkvzqxjkvzq " * 130, "Go", "\x7f é 漢字"])
def test_long_or_odd_sentences_keep_every_word_in_one_tree(text):
    parse = parse_sentence(text)

    assert "".join(word.text for word in parse.words) == text.replace(" ", "")
    assert is_tree(parse.tree.heads)
    assert is_tree(parse.ud.heads)


def test_a_clause_late_in_a_long_sentence_finds_its_antecedent():
    text = "We ate and we drank; " * 30 + "then Ada, who lives in Leeds, sang."

    (clause,) = simplify(text).clauses

    assert (text[slice(*clause.antecedent)], text[slice(*clause.span)]) == ("Ada", "who lives in Leeds")


def test_the_default_needs_none_of_spacys_models(monkeypatch):
    monkeypatch.delattr(parses, "load_pipeline")

    assert simplify("Ada, who lives in Leeds, sings.").clauses[0].split


def test_the_encoder_ships_in_40_megabytes_with_its_licence():
    sizes = {path.name: path.stat().st_size for path in FOLDER.iterdir()}

    assert sizes.keys() >= {"LICENSE", "NOTICE.md"}
    assert sum(sizes.values()) < 40e6
