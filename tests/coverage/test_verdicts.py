from itertools import permutations

import pytest

from scriptloom.coverage.similar_names import name_key
from scriptloom.coverage.verdicts import decide
from scriptloom.coverage.verdicts import make_verdict as says

NONE = says()


@pytest.mark.parametrize(
    ("verdicts", "decision"),
    [
        ([says([1]), says([1]), says([2])], says([1])),
        ([says([1, 2]), says([1], [3]), says([2, 3])], says([1, 2], [3])),
        ([says([1]), NONE, NONE], NONE),
        ([says([1]), says([], [1]), says([], [1])], says([], [1])),
        ([says([], [1]), says([], [2]), NONE], NONE),
        ([says(missing=["b"]), says(missing=["a"]), NONE], says(missing=["a", "b"])),
        ([says([1])], says([1])),
        ([says([1]), says([2]), NONE], None),
        ([says([1]), says([2]), says([3])], None),
        ([says([1]), says([], [1]), NONE], None),
        ([says([1]), NONE], None),
    ],
)
def test_the_majority_decides_and_an_unclear_central_mark_is_disputed(verdicts, decision):
    for order in permutations(verdicts):
        assert decide(order) == decision


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Baking a cake", "bake cakes", True),
        ("going shopping", "go shop", True),
        ("wash_the_dishes", "washing my dish", True),
        ("taking a bath", "taking a bus", False),
        ("?", "!", False),
    ],
)
def test_names_match_across_articles_and_endings(one, other, same):
    assert (name_key(one) == name_key(other)) is same
