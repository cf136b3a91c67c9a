import pytest

from scriptloom import InputError
from scriptloom.engine.clauses.analysis import analyse
from scriptloom.engine.clauses.refit import Review, refit
from scriptloom.engine.clauses.weights import Weights, shipped_weights

ROW = {
    "text": "Ada, who sings, left.",
    "pronoun": [5, 8],
    "antecedent": [0, 3],
    "span": [5, 14],
    "restrictive": False,
    "verdict": "accepted",
}


def review_of_first_noun(noun, name):
    text = f"We met the {noun} of {name}, who left."
    pronoun = text.index("who")
    return Review(
        text, (pronoun, pronoun + 3), (11, 11 + len(noun)), (pronoun, len(text) - 1), False, "mended"
    )


@pytest.mark.parametrize(("method", "most_before"), [("encoder", 0.95), ("hybrid", 0.5)])
def test_a_refit_learns_what_reviewers_keep_correcting(method, most_before):
    nouns, names = ["friend", "lawyer", "doctor", "cousin", "driver"], ["Ada", "Tom", "Mary", "John"]
    reviews = [
        review_of_first_noun(noun, f"{name} {last}")
        for noun in nouns
        for name in names
        for last in ("Byrne", "Hill")
    ]

    result = refit([*reviews, Review.from_json(ROW | {"verdict": "refused"})], method)

    assert (result.used, result.left_out) == (40, 1)
    assert result.before.antecedent < most_before
    assert result.after.both == 1
    stored = Weights.from_json(result.weights.to_json())
    (sentence,) = analyse("We met the teacher of Paul Green, who left.", weights=stored)
    assert sentence.clauses[0].antecedent == (11, 18)
    assert stored.end.keys() >= shipped_weights(method).end.keys()


def plain_reviews(verb, **change):
    names = ["Ada", "Ben", "Eva", "Tom", "Ann", "Joe", "Sam", "Amy", "Ian", "Sue", "Bob", "Kim"]
    return [Review.from_json(ROW | {"text": f"{name}, who sings, {verb}."} | change) for name in names]


def confidence_in_a_doubtful_clause(weights):
    (sentence,) = analyse(
        "He read a letter from the daughter of the mayor, who builds bridges.", weights=weights
    )
    return sentence.clauses[0].confidence


def test_a_few_accepted_splits_hardly_move_the_confidence_and_refusals_lower_it():
    accepted, refused = plain_reviews("left"), plain_reviews("won", verdict="refused", reason="meaning")
    badly_worded = plain_reviews("won", verdict="refused", reason="wording")

    shipped, agreed, blamed, unblamed = map(
        confidence_in_a_doubtful_clause,
        [
            shipped_weights("encoder"),
            *(refit(accepted + more).weights for more in ([], refused, badly_worded)),
        ],
    )

    assert agreed == pytest.approx(shipped, abs=0.02)
    assert blamed < agreed - 0.03
    assert unblamed == agreed


def test_a_sentence_that_was_retyped_vouches_for_no_antecedent():
    with pytest.raises(InputError, match="reviews of 10 sentences, not 0"):
        refit(plain_reviews("left", verdict="mended", wording="She left. She sings."))


def test_too_few_reviews_are_refused():
    with pytest.raises(InputError, match="reviews of 10 sentences, not 1"):
        refit([Review.from_json(ROW)] * 12)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": None}, 'must be an object with a "text"'),
        ({"span": [5, 99]}, '"span" must be a start and an end within the text'),
        ({"pronoun": "who"}, '"pronoun" must be a start and an end'),
        ({"span": [0, 2]}, '"span" must hold the pronoun'),
        ({"antecedent": [16, 20]}, '"antecedent" must come before the pronoun'),
        ({"verdict": "fine"}, "must be accepted, mended or refused"),
    ],
)
def test_a_bad_review_names_its_line_and_cause(change, cause):
    with pytest.raises(InputError, match=f"reviews.jsonl, line 3: .*{cause}"):
        Review.from_json(ROW | change, file="reviews.jsonl", line=3)
