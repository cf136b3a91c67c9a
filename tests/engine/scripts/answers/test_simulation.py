import random
from collections import Counter
from dataclasses import replace

import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.answers.simulation import simulate_choice
from scriptloom.engine.scripts.values import Esd, Question, Scenario, Step, StepKey

SOURCE = Esd("a", (Step(1, "boil water"), Step(2, "add milk"), Step(3, "call mum")))
TARGET = Esd("b", (Step(2, "heat the kettle"), Step(5, "add sugar"), Step(7, "whistle")))
TEA = Scenario("tea", (SOURCE, TARGET))
GOLD = {
    StepKey("a", 1): "boil",
    StepKey("a", 2): "milk",
    StepKey("a", 3): None,
    StepKey("b", 2): "boil",
    StepKey("b", 5): "sugar",
    StepKey("b", 7): None,
}


def crowds(step, size=1, **rates):
    """The choices of a crowd for each of many questions that are alike but for their name."""
    rng = random.Random(0)
    questions = (Question(f"tea {number}", "a", step, "b") for number in range(2000))
    return [[simulate_choice(q, TEA, GOLD, rng=rng, **rates) for _ in range(size)] for q in questions]


def shares(step, **rates):
    return {choice: n / 2000 for choice, n in Counter(crowd[0] for crowd in crowds(step, **rates)).items()}


@pytest.mark.parametrize(
    ("step", "choices"), [(1, {"2"}), (2, {"between_5_7", "none"}), (3, {"between_5_7", "none"})]
)
def test_a_perfect_worker_names_a_step_only_where_it_matches(step, choices):
    assert set(shares(step, find_rate=1, false_rate=0)) == choices


def test_a_match_is_found_three_times_in_four():
    assert shares(1)["2"] == pytest.approx(0.75, abs=0.03)


def test_a_false_match_comes_one_time_in_four_and_mostly_shares_words():
    found = shares(2)
    assert sum(share for choice, share in found.items() if choice.isdecimal()) == pytest.approx(
        0.25, abs=0.03
    )
    assert found["5"] > 0.2


@pytest.mark.parametrize(("correlation", "share"), [(0, 0.016), (0.4, 0.094)])
def test_a_hard_question_fools_several_workers(correlation, share):
    fooled = sum("2" not in crowd for crowd in crowds(1, size=3, correlation=correlation))
    assert fooled / 2000 == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(
    ("change", "cause"), [({"target_esd": "z"}, "no ESD z"), ({"source_step": 9}, "step 9")]
)
def test_a_question_about_something_unknown_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        simulate_choice(replace(Question("tea", "a", 1, "b"), **change), TEA, GOLD, rng=random.Random(0))
