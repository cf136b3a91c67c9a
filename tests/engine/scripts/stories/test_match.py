import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.stories.match import match_stories
from scriptloom.engine.scripts.stories.values import Match
from scriptloom.engine.scripts.values import Esd, Scenario, Step


def scenario(name, *texts):
    return Scenario(name, (Esd("a", tuple(Step(number, text) for number, text in enumerate(texts, 1))),))


TEA = scenario("making tea", "boil water", "fill the cup")
PLANTS = scenario("watering plants", "fetch the can", "pour water on the soil")
CAFE = scenario("going out", "enter the café", "pay the bill")


@pytest.mark.parametrize(
    ("story", "best"),
    [
        ("She BOILED it.", TEA),
        ("He poured water.", PLANTS),
        ("A cafe\u0301!", CAFE),
        ("My plant died.", PLANTS),
    ],
)
def test_words_match_in_any_form_and_the_name_counts_too(story, best):
    ((match,),) = match_stories([story], [TEA, PLANTS, CAFE], top=1)
    assert match.scenario == best.name
    assert match.score > 0


@pytest.mark.parametrize("story", ["", "the of and", "xylophone"])
def test_a_story_with_no_known_word_scores_nothing_and_ties_go_by_name(story):
    assert match_stories([story], [TEA, CAFE]) == [
        (Match(1, 1, "going out", 0), Match(1, 2, "making tea", 0))
    ]


def test_a_lone_scenario_matches_its_own_words_fully():
    assert match_stories(["Making tea: boil water, fill cup."], [TEA]) == [(Match(1, 1, "making tea", 1),)]


def test_scenarios_without_words_match_nothing():
    assert match_stories(["tea"], []) == [()]
    assert match_stories(["tea"], [scenario("1", "2")]) == [(Match(1, 1, "1", 0),)]
    assert match_stories(["tea"], [scenario("1", "2"), TEA])[0][1] == Match(1, 2, "1", 0)


def test_asking_for_no_scenarios_is_refused():
    with pytest.raises(InputError, match="at least 1"):
        match_stories(["tea"], [TEA], top=0)
