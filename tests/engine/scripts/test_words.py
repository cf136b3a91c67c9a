import random

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from scriptloom.engine.scripts.steps.words import count_words, tfidf_cosines


def test_words_are_counted_in_the_order_of_their_first_use():
    assert count_words([["b", "a", "b"], [], ["a"]]).toarray().tolist() == [[2, 1], [0, 0], [0, 1]]


def test_bags_with_no_word_at_all_share_nothing():
    counts = count_words([[], []])

    assert (counts @ counts.T).toarray().tolist() == [[0, 0], [0, 0]]


def test_cosines_are_those_of_scikit_learn():
    rng = random.Random(0)
    bags = [rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(1, 12)) for _ in range(200)]
    theirs = TfidfVectorizer(analyzer=list, dtype=np.float32).fit_transform(bags)

    np.testing.assert_array_equal(tfidf_cosines(bags), (theirs @ theirs.T).toarray())
