"""Tagging, with the real models. The examples are model-written."""

import csv
import io
import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import scriptloom
from scriptloom.cli.main import app
from scriptloom.engine.scripts.assembly import assemble_script
from scriptloom.engine.scripts.formats import scripts_to_json
from scriptloom.engine.scripts.stories import features
from scriptloom.engine.scripts.stories.expectations import Expectations
from tests.support.scripts import scenario_of

TEA = {
    "fill": ["fill the kettle", "put water in the kettle", "fill kettle with water", "fill up kettle"],
    "boil": ["boil the water", "boil water", "heat the water", "wait for water to boil"],
    "pour": ["pour the water", "pour water into the cup", "pour hot water in mug", "pour it in a cup"],
    "milk": ["add milk", "stir in some milk", "add some milk", "add a little milk"],
    "drink": ["drink the tea", "drink it", "sip the tea", "drink tea"],
}
CAR = {
    "hose": ["hose down the car", "spray the car"],
    "scrub": ["scrub the car with a sponge", "scrub with soap"],
    "dry": ["dry the car", "dry it with a towel"],
}
STORY = "🙂 Zoë wanted tea. She filled the kettle, and her phone rang. Later she poured the water into a mug."
CAR_STORY = "My car was dirty. I sprayed the car with a hose and scrubbed it with a sponge."
OTHER_STORY = "The senator lost the election and wrote a book."


def script_of(name, events):
    scenario = scenario_of(*zip(*events.values(), strict=True), name=name)
    steps = range(1, len(events) + 1)
    groups = [{scriptloom.StepKey(esd.id, step): 0.9 for esd in scenario.esds} for step in steps]
    script = assemble_script(scenario, groups)
    labels = list(events)
    named = (replace(event, label=labels[event.descriptions[0].step - 1]) for event in script.events)
    return replace(script, events=tuple(named))


SCRIPTS = [script_of("making tea", TEA), script_of("washing a car", CAR)]
IDS = {event.label: event.id for event in SCRIPTS[0].events}


def tagged(text):
    return scriptloom.tag([text], SCRIPTS, scenario="making tea")[0]


def labels(items):
    return [item.label for item in items]


def test_events_are_tagged_and_other_verbs_are_not():
    story = tagged(STORY)

    assert [(tag.label, STORY[slice(*tag.verb)], STORY[slice(*tag.span)]) for tag in story.tags] == [
        ("fill", "filled", "filled the kettle"),
        ("pour", "poured", "poured the water into a mug"),
    ]
    assert labels(story.implied) == ["boil"]
    assert labels(story.next) == ["milk", "drink"]


@pytest.mark.parametrize("denial", ["did not", "forgot to"])
def test_a_denied_event_is_neither_tagged_nor_implied(denial):
    story = tagged(f"I boiled the water and poured it into a cup. I {denial} add milk. I drank the tea.")

    assert labels(story.tags) == ["boil", "pour", "drink"]
    assert labels(story.implied) == ["fill"]
    assert story.next == ()


def test_a_wish_implies_nothing():
    story = tagged("I wanted to drink some tea.")

    assert story.implied == ()
    assert story.next[0].label == "fill"


def test_each_story_gets_its_own_script_or_none():
    stories = scriptloom.tag([CAR_STORY, OTHER_STORY, "", STORY], SCRIPTS)

    assert [story.scenario for story in stories] == ["washing a car", None, None, "making tea"]
    assert stories[1] == scriptloom.TaggedStory(2, None, OTHER_STORY)


def test_only_the_clauses_are_embedded_of_a_story_that_no_script_can_fit(monkeypatch):
    embedded, real = [], features.sentence_vectors
    monkeypatch.setattr(features, "sentence_vectors", lambda texts: embedded.extend(texts) or real(texts))

    scriptloom.tag([OTHER_STORY, CAR_STORY], SCRIPTS)

    assert [text.split()[0] for text in embedded] == ["spray", "scrub"]


def test_scripts_saved_as_text_are_refused_with_the_way_out(tmp_path):
    (tmp_path / "scripts.json").write_text("making tea: 5 events from 4 ESDs\n", encoding="utf-8")

    with pytest.raises(scriptloom.InputError, match=r"line 1: this is not valid JSON .* --format json"):
        scriptloom.tag([STORY], tmp_path / "scripts.json")


def test_an_event_outside_the_script_is_never_tagged():
    events = tuple(replace(one, outside=one.label == "fill") for one in SCRIPTS[0].events)

    [story] = scriptloom.tag([STORY], replace(SCRIPTS[0], events=events), scenario="making tea")

    assert "pour" in labels(story.tags)
    assert "fill" not in labels([*story.tags, *story.implied])


def test_a_flexible_order_implies_nothing():
    script = replace(SCRIPTS[0], flexible=((IDS["pour"], IDS["milk"]),))

    assert labels(Expectations(script).implied([IDS["milk"]], [IDS["milk"]])) == ["fill", "boil"]


@pytest.mark.parametrize(
    ("stories", "scripts", "scenario", "message"),
    [
        ([STORY], SCRIPTS, "making te", "the closest: .making tea"),
        ([STORY], [], None, "no scripts were given"),
        ([STORY], SCRIPTS * 2, None, "is given 2 times"),
        ([STORY], scriptloom.Script("tea", (), (), ()), "tea", "has no events"),
        (["a" * 100_001], SCRIPTS, None, "story 1 has more than 100,000 characters"),
        (STORY, SCRIPTS, None, "put its text in a list"),
    ],
    ids=["unknown", "none", "twice", "empty", "long", "text"],
)
def test_bad_input_is_refused(stories, scripts, scenario, message):
    with pytest.raises(scriptloom.InputError, match=message):
        scriptloom.tag(stories, scripts, scenario=scenario)


def test_the_command_writes_each_format(tmp_path):
    (tmp_path / "scripts.json").write_text(scripts_to_json(SCRIPTS), encoding="utf-8")
    (tmp_path / "stories.txt").write_text(f"{STORY}\n\n{OTHER_STORY}\n", encoding="utf-8")

    def run(output_format):
        files = [str(tmp_path / name) for name in ("stories.txt", "scripts.json")]
        return CliRunner().invoke(app, ["tag", *files, "--format", output_format]).stdout

    first, second = map(json.loads, run("jsonl").splitlines())
    assert list(first["tags"][0]) == ["event", "label", "verb", "span", "confidence"]
    assert first["text"][slice(*first["tags"][0]["verb"])] == "filled"
    assert second == {
        "story": 2,
        "scenario": None,
        "text": OTHER_STORY,
        "tags": [],
        "implied": [],
        "next": [],
    }
    kinds = [row["kind"] for row in csv.DictReader(io.StringIO(run("csv")))]
    assert kinds == ["tag", "tag", "implied", "next", "next", ""]
    assert "She [filled the kettle → fill], and" in run("text")
