import pytest

from scriptloom.clustering import corrections
from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.suggestions import suggestions_for
from tests.support.factories import make_scenario, owner_of
from tests.support.runs import key, make_run, steps_with

TEXTS = ["boil the water", "get a cup", "add a tea bag", "add milk", "drink the tea"]
RIGHT = {esd: {text: text for text in TEXTS} for esd in "abcdefgh"}


def with_mistake(text, event, esds):
    return {esd: steps | ({text: event} if esd in esds else {}) for esd, steps in RIGHT.items()}


MISTAKES = {
    "merge": with_mistake("add milk", "a second milk event", "abcd"),
    "split": with_mistake("add milk", "get a cup", "abcdefgh"),
    "move": with_mistake("add milk", "boil the water", "a"),
}


@pytest.fixture
def scenario(project):
    return make_scenario(project, esds=RIGHT)


def suggested(scenario):
    return suggestions_for(scenario, shown_script(scenario))


@pytest.mark.parametrize("kind", MISTAKES)
def test_planted_mistake_comes_first_and_accepting_it_twice_corrects_it_once(
    owner_client, scenario, url, kind
):
    make_run(scenario, MISTAKES[kind])
    panel = owner_client.get(url("script")).context["panel"]
    assert panel["suggestion"].kind == kind

    pages = [
        owner_client.post(url("decide_suggestion"), {"accept": panel["token"]}, follow=True) for _ in "12"
    ]

    assert steps_with(scenario, "a4") == "a4 b4 c4 d4 e4 f4 g4 h4"
    assert ["Nothing was done" in page.text for page in pages] == [False, True]
    assert scenario.corrections.get().kind == kind


@pytest.mark.parametrize("kind", MISTAKES)
def test_dismissed_one_stays_away_in_a_run_with_other_esds_until_that_is_undone(
    owner_client, scenario, url, kind
):
    def kinds():
        return [suggestion.kind for suggestion in suggested(scenario).values()]

    make_run(scenario, MISTAKES[kind])
    owner_client.post(url("decide_suggestion"), {"dismiss": next(iter(suggested(scenario)))})
    scenario.esds.filter(name="b").update(excluded=True)
    make_run(scenario, MISTAKES[kind])
    while_dismissed = kinds().count(kind)

    owner_client.post(url("decide_suggestion"), {"undo": scenario.dismissals.get().pk})

    assert (kinds()[0], kinds().count(kind)) == (kind, while_dismissed + 1)


def test_no_suggestion_takes_a_correction_back(scenario):
    make_run(scenario, RIGHT)
    author = owner_of(scenario.project)
    corrections.split_event(scenario, author, [key(f"{esd}5") for esd in "abcd"])
    corrections.merge_events(scenario, author, key("a2"), key("a4"))
    corrections.move_steps(scenario, author, [key("a3")], key("a1"))

    for suggestion in suggested(scenario).values():
        assert suggestion.kind == "move"
        assert suggestion.steps[0].key not in [key("a3"), *(key(f"{esd}5") for esd in "abcd")]
    assert len(shown_script(scenario).events) == 5


@pytest.mark.parametrize("esds", [{"a": {"!": ""}}, {"a": {"茶": "x"}, "b": {"?": "x"}}])
def test_tiny_script_gets_its_page_with_no_suggestion(owner_client, project, esds):
    scenario = make_scenario(project, "tiny", esds)
    make_run(scenario, esds)

    assert "Choose an event" in owner_client.get(scenario.get_absolute_url()).text
