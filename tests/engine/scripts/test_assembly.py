import pytest

from scriptloom.engine.scripts.events.labels import choose_labels
from scriptloom.engine.scripts.values import Description
from tests.support.letters import script_of_letters


def labels(*events):
    return choose_labels([[Description("a", 1, text, 1) for text in texts] for texts in events], {})


def rare_labels(*esds):
    return "".join(sorted(event.label for event in script_of_letters(*esds).events if event.rare))


@pytest.mark.parametrize(
    ("texts", "label"),
    [
        (["Then you boil the water (carefully)."], "boil the water"),
        (
            ["BOIL  WATER", "boil water", "boil watr", "put the big kettle on to boil some water"],
            "boil water",
        ),
        (["kettle boils", "wait for kettle", "wait for the boil", "wait by the kettle"], "wait for kettle"),
        (
            ["find grandma's recipe card", "look up a recipe", "find a pan", "choose a recipe"],
            "choose a recipe",
        ),
        (["pick the tea I like"], "pick the tea I like"),
        (["leave the bag in the cup until the tea has turned dark brown"], "leave the bag in the cup"),
        (["x" * 100], "x" * 47 + "…"),
        (["..."], "..."),
    ],
)
def test_a_label_is_a_short_typical_step(texts, label):
    assert labels(texts) == [label]


def test_the_larger_event_keeps_a_shared_wording():
    found = labels(["add water", "add more water"], ["add water"] * 3, ["add the water"])
    assert found == ["add more water", "add water", "add the water (2)"]


@pytest.mark.parametrize("typo", ["add sugr", "add suagr", "add suger", "add add sugar"])
def test_a_clean_wording_beats_a_shorter_one_with_a_typing_error(typo):
    assert labels([typo, "add a little white sugar"], ["buy sugar"])[0] == "add a little white sugar"


def test_labels_that_differ_only_by_in_and_into_count_as_alike():
    assert labels(["get in car"] * 3, ["get into car", "get into own car"]) == [
        "get in car",
        "get into own car",
    ]


def test_an_event_that_under_a_fifth_of_the_esds_mention_is_rare():
    assert rare_labels(*["bcdef"] * 10, *["bcdefg"] * 3, *["bcdefh"] * 2) == "h"


def test_where_few_events_are_common_only_lone_steps_are_rare():
    assert rare_labels(*["bc"] * 20, "bh", "bh", "bz") == "z"


def test_nothing_is_rare_among_three_esds():
    assert rare_labels("bc", "bc", "bz") == ""
