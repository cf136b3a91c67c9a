import pytest

from scriptloom.engine.scripts.answers.agreement import accepted_choice, answers_needed


@pytest.mark.parametrize(
    ("choices", "needed", "accepted"),
    [
        ([], 3, None),
        (["2", "2"], 3, None),
        (["2", "2", "2"], 3, "2"),
        (["1", "2", "none"], 3, None),
        (["2", "2", "3"], 4, None),
        (["2", "3", "2", "2"], 4, "2"),
        (["2", "2", "3", "3"], 4, None),
        (["none", "before_1", "between_2_3"], 3, "none"),
        (["none", "before_1", "2"], 4, None),
    ],
)
def test_three_of_four_settle_a_question(choices, needed, accepted):
    assert answers_needed(choices) == needed
    assert accepted_choice(choices) == accepted


def test_more_than_four_answers_need_three_quarters():
    assert accepted_choice(["2"] * 3 + ["3"] * 2) is None
    assert accepted_choice(["2"] * 6 + ["3"] * 2) == "2"
