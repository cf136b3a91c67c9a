import pytest

from scriptloom.engine.scripts.assembly import assemble_script
from scriptloom.engine.scripts.events.labels import choose_labels
from scriptloom.engine.scripts.values import Description, Esd, Scenario, Step, StepKey


def labels(*events):
    return choose_labels([[Description("a", 1, text, 1) for text in texts] for texts in events], {})


def rare_labels(*esds):
    """Each letter is a step, and equal letters are one event."""
    steps = [tuple(Step(number, letter) for number, letter in enumerate(esd)) for esd in esds]
    scenario = Scenario("tea", tuple(Esd(str(number), some) for number, some in enumerate(steps)))
    groups = [
        {
            StepKey(esd.id, step.number): 1
            for esd in scenario.esds
            for step in esd.steps
            if step.text == letter
        }
        for letter in set("".join(esds))
    ]
    return "".join(sorted(event.label for event in assemble_script(scenario, groups).events if event.rare))


@pytest.mark.parametrize(
    ("texts", "label"),
    [
        (["Then you boil the water (carefully)."], "boil the water"),
        (
            ["BOIL  WATER", "boil water", "boil watr", "put the big kettle on to boil some water"],
            "boil water",
        ),
        (["kettle boils", "wait for kettle", "wait for the boil", "wait by the kettle"], "wait for kettle"),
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


def test_an_event_that_under_a_fifth_of_the_esds_mention_is_rare():
    assert rare_labels(*["bcdef"] * 10, *["bcdefg"] * 3, *["bcdefh"] * 2) == "h"


def test_where_few_events_are_common_only_lone_steps_are_rare():
    assert rare_labels(*["bc"] * 20, "bh", "bh", "bz") == "z"


def test_nothing_is_rare_among_three_esds():
    assert rare_labels("bc", "bc", "bz") == ""
