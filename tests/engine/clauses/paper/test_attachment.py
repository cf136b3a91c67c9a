import pytest

from scriptloom.engine.clauses.paper.attachment import attach, favoured, winnow_features
from scriptloom.engine.clauses.paper.winnow import prefers_wide, train_winnow
from tests.engine.clauses.marked import first_clause


def antecedent(text, weights=None, **options):
    words, opening = first_clause(text)
    attachment = attach(words, opening, weights or {}, **options)
    return words[attachment.head].text, attachment.rule


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ("We met the owner, a tall man, who smiled.", "owner"),
        ("We met the owner, Ada Byrne, who smiled.", "Byrne"),
        ("We met Ada Byrne, a lawyer, Leeds, who smiled.", "Byrne"),
        ("We met the owner, Ada Byrne, President of Acme Tools, who smiled.", "Byrne"),
        ("We met Ada Byrne, Chief Executive, the founder, who smiled.", "Byrne"),
    ],
)
def test_a_chain_of_appositives_is_about_the_phrase_that_the_others_describe(text, head):
    assert antecedent(text) == (head, "appositives")


def test_who_needs_a_person_and_which_cannot_be_one():
    assert antecedent("We met the owner of the house, who smiled.") == ("owner", "word class")
    assert antecedent("We saw the house of the owner, which burned.") == ("house", "word class")


@pytest.mark.parametrize(
    ("text", "with_rules"),
    [
        ("We met the friend of Ada Byrne who sings.", ("friend", "proper noun")),
        ("We met a group of investors who sing.", ("investors", "partitive")),
    ],
)
def test_the_two_extra_rules_can_be_switched_off(text, with_rules):
    assert antecedent(text) == with_rules
    assert antecedent(text, extra_rules=False)[1] == "winnow"


def test_winnow_sees_the_published_features():
    words, opening = first_clause("The friends of a doctor who sings left.")

    assert winnow_features(words, opening, 1, 4) == [
        f"who: {name}"
        for name in (
            *("always", "restrictive", "first person", "first determiner definite"),
            *("second person", "second singular", "verb singular", "preposition favours local"),
        )
    ]


def test_a_share_of_one_half_favours_wide_and_an_unlisted_preposition_neither():
    assert [favoured(each, "which") for each in ("to", "near", "beside")] == ["local", "wide", ""]


def test_winnow_learns_the_feature_that_matters():
    cases = [(["always", sign, noise], sign == "far") for sign in ("far", "near") for noise in "abcde"]

    weights = train_winnow(cases, {})

    assert [prefers_wide(weights, ["always", sign, "new"]) for sign in ("far", "near")] == [True, False]
