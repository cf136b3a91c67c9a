"""Results as reprs, pictures, rows and graphs. The examples are model-written."""

import json
import subprocess
import sys
from dataclasses import asdict, replace

import lxml.html
import networkx
import pandas as pd
import pytest

import scriptloom
from scriptloom import (
    Clause,
    Construction,
    Corrections,
    Description,
    Edit,
    Evaluation,
    Event,
    LabelledPair,
    Score,
    Script,
    Simplification,
    Tag,
    TaggedStory,
)
from scriptloom.engine.scripts.formats.tagged_stories import stories_to_text
from scriptloom.engine.scripts.stability.values import EventStability, GrowthPoint, OrderStability, Stability
from scriptloom.engine.scripts.stories.values import ImpliedEvent, NextEvent
from tests.support.scripts import TEA, TEA_GOLD, key, scenario_of, votes

MARKUP = "<img src=x onerror=alert(1)> & $1 or $2"
EVENTS = tuple(
    Event(number, label, (Description("a", number, label, 0.5),), 1.0, 0.75, rare=number == 4)
    for number, label in enumerate(["boil", "pour", MARKUP, "sing"], start=1)
)
SCRIPT = Script(
    "tea",
    EVENTS,
    precedes=((1, 2), (1, 3), (1, 4), (2, 3)),
    any_order=(),
    flexible=((1, 2),),
    order_counts=((1, 2, 5), (2, 1, 2), (2, 3, 7)),
)
ADA = Simplification(
    "Ada, who is tall, sings; Bo hums.",
    "Ada sings; Bo hums. Ada is tall.",
    ("Ada sings; Bo hums.", "Ada is tall."),
    (Clause((5, 8), (0, 3), (5, 16), False, 0.9, True, None),),
    (Construction("semicolon", (23, 24), (25, 32), 0.5, False, "it is short"),),
)
STORY = TaggedStory(
    1,
    MARKUP,
    f"I poured {MARKUP} out. {MARKUP}",
    (Tag(2, MARKUP, (2, 8), (2, 9 + len(MARKUP)), 0.8),),
    (ImpliedEvent(1, MARKUP),),
    (NextEvent(3, MARKUP, 0.6),),
)
STABILITY = Stability(
    20,
    tuple(EventStability(event.id, 0.9) for event in EVENTS),
    (OrderStability(1, 2, True, 0.7),),
    (GrowthPoint(5, 2.5, 3.0),),
    0.1,
    "enough",
    "Enough.",
)
LONG = "A long\ntext. " * 1000
MANY = (key("a1"),) * 1000


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (SCRIPT, "<Script scenario='tea' events=4 rare=1 esds=1 steps=4>"),
        (EVENTS[0], "<Event id=1 label='boil' share=1.000 rare=False descriptions=1>"),
        (TEA, "<Scenario name='tea' esds=4 steps=20>"),
        (Corrections(outside=MANY), "<Corrections outside=1000>"),
        (Score(1 / 3, 1.0, 0.5, 6), "<Score precision=0.333 recall=1.000 f=0.500 count=6>"),
    ],
)
def test_a_repr_says_what_the_value_holds(value, expected):
    assert repr(value) == expected


@pytest.mark.parametrize(
    "value",
    [
        replace(SCRIPT, scenario=LONG, events=EVENTS * 500, warnings=(LONG,)),
        replace(EVENTS[0], label=LONG),
        scenario_of([LONG] * 100).esds[0],
        replace(ADA, text=LONG, simplified=LONG, clauses=ADA.clauses * 500),
        replace(STORY, text=LONG, tags=STORY.tags * 500),
        Edit("merge", (MANY, MANY), label=LONG),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_repr_is_one_short_line_whatever_the_size(value):
    assert len(repr(value)) < 170
    assert repr(value).isprintable()


def test_a_script_draws_itself():
    picture = lxml.html.fromstring(SCRIPT._repr_svg_())

    assert (picture.tag, picture.xpath("//img")) == ("svg", [])
    assert "<img src=x" in picture.text_content()


def without(html, tag):
    """The text that is shown, less the elements of one tag."""
    text = lxml.html.fromstring(html)[0]
    for element in text.xpath(f".//{tag}"):
        element.drop_tree()
    return text.text_content()


def test_a_simplification_shows_its_changes_and_keeps_text_as_text():
    result = replace(
        ADA,
        text=f"{MARKUP}.\n\nAda, who is <b>, sings <i>. It ends.",
        simplified=f"{MARKUP}.\n\nAda sings <i>. Ada is <b>. It ends.",
    )

    html = result._repr_html_()

    page = lxml.html.fromstring(html)
    assert (without(html, "ins"), without(html, "del")) == (result.text, result.simplified)
    assert not any(
        "It ends" in change or "img" in change for change in page.xpath("//del/text()|//ins/text()")
    )
    assert page[1].text_content() == "1 split; 1 held back: it is short"
    assert "mathjax_ignore" in page.classes


@pytest.mark.parametrize(
    "between", ["", "It rained. ", "It rained on day {}. ", "It rained on day {}. " * 30]
)
def test_a_long_simplification_is_abridged(between):
    old, new = (
        "".join((sentence + between).replace("{}", str(number)) for number in range(1000))
        for sentence in ("Ada {}, who is tall, sings. ", "Ada {} sings. Ada {} is tall. ")
    )

    html = replace(ADA, text=old, simplified=new)._repr_html_()

    assert len(html) < 25_000
    assert "characters not shown" in html
    assert "Ada 0 is tall." in without(html, "del")


def test_a_phrase_within_another_leaves_the_text_whole():
    tags = Tag(2, "pour", (2, 8), (2, 26), 0.8), Tag(1, "boil", (13, 20), (13, 20), 0.4)
    story = TaggedStory(1, "tea", "I poured the boiling water.", tags)

    assert without(story._repr_html_(), "small") == story.text
    assert stories_to_text([story]) == "Story 1: tea\nI [poured the → pour] [boiling → boil] water.\n"


def test_a_story_shows_its_tags_and_keeps_text_as_text():
    html = STORY._repr_html_()

    page = lxml.html.fromstring(html)
    assert without(html, "small") == STORY.text
    assert [mark.text_content() for mark in page.iter("mark")] == [f"poured {MARKUP} →\xa0{MARKUP}"]
    assert [note.text_content() for note in page[1:]] == [
        f"Story 1: {MARKUP}",
        f"Implied: {MARKUP}",
        f"Next: {MARKUP} (60%)",
    ]


@pytest.mark.parametrize(
    ("result", "columns", "first", "count"),
    [
        (
            [SCRIPT],
            "scenario event label esd step text confidence rare",
            ("tea", 1, "boil", "a", 1, "boil", 0.5, False),
            4,
        ),
        (EVENTS, "event label steps share confidence rare outside", (1, "boil", 1, 1, 0.75, False, False), 4),
        (STABILITY, "event stability merges_with", (1, 0.9, None), 4),
        (STABILITY.orders, "first second flexible stability", (1, 2, True, 0.7), 1),
        (STABILITY.growth, "esds main_events recurring_events", (5, 2.5, 3), 1),
        (
            Evaluation("tea", None, None, Score(1, 0.5, 0.6, 9)),
            "scenario measure precision recall f count",
            ("tea", "order", 1, 0.5, 0.6, 9),
            1,
        ),
        (
            ADA,
            "kind marker antecedent text start end confidence split reason",
            ("relative", "who", "Ada", "who is tall", 5, 16, 0.9, True, None),
            2,
        ),
        (
            [TaggedStory(1, None, "Nothing."), STORY],
            "story scenario kind event label confidence phrase verb_start verb_end start end",
            (1, *[None] * 10),
            4,
        ),
    ],
)
def test_results_turn_into_rows(result, columns, first, count):
    rows = scriptloom.to_rows(result)

    assert tuple(rows[0].values()) == first
    assert [list(row) for row in rows] == [columns.split()] * count


@pytest.mark.parametrize(
    ("read", "values"),
    [
        (scriptloom.read_esds, [TEA]),
        (scriptloom.read_gold, TEA_GOLD),
        (scriptloom.read_answers, votes("a1", "b", 1, "none")),
        (scriptloom.read_pairs, [LabelledPair("tea", key("a1"), key("b2"), "precedes", False)]),
    ],
)
def test_rows_read_back(read, values):
    assert read(pd.DataFrame(scriptloom.to_rows(values))) == values


def test_scripts_read_back(tmp_path):
    script = replace(SCRIPT, stability=STABILITY)
    (tmp_path / "tea.json").write_text(json.dumps({"scripts": [asdict(script)]}))

    assert scriptloom.read_scripts(tmp_path / "tea.json") == [script]


def test_match_ranks_the_scenarios_of_each_story():
    stories = pd.DataFrame({"text": ["The soup was hot.", "I boiled the kettle."]})

    rows = scriptloom.to_rows(scriptloom.match(stories, [TEA, scenario_of(["open a can"], name="soup")]))

    assert [(row["story"], row["rank"], row["scenario"]) for row in rows] == [
        (1, 1, "soup"),
        (1, 2, "tea"),
        (2, 1, "tea"),
        (2, 2, "soup"),
    ]


def test_a_script_turns_into_a_graph(tmp_path):
    graph = scriptloom.to_networkx(SCRIPT)

    assert dict(graph.nodes(data="label")) == {1: "boil", 2: "pour", 3: MARKUP}
    assert list(graph.edges) == [(1, 2), (1, 3), (2, 3)]
    assert graph.edges[1, 2] == {"count": 5, "against": 2, "flexible": True}
    assert graph.edges[2, 3] == {"count": 7, "against": 0, "flexible": False}
    assert (1, 4) in scriptloom.to_networkx(SCRIPT, rare=True).edges
    networkx.write_graphml(graph, tmp_path / "tea.graphml")
    assert networkx.read_graphml(tmp_path / "tea.graphml").nodes["3"]["label"] == MARKUP


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: scriptloom.to_rows("tea"), TypeError, "expected a result of Scriptloom or several, not str"),
        (lambda: scriptloom.to_networkx([SCRIPT]), TypeError, "expected one Script, not list"),
        (lambda: scriptloom.match(["Tea."], TEA, top=0), scriptloom.InputError, "top must be a whole number"),
    ],
)
def test_misuse_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_only_the_graph_needs_another_library():
    code = """if True:
        import sys
        sys.modules.update(pandas=None, networkx=None)
        from scriptloom import *
        print(to_rows(read_gold(GoldStep("tea", "a", 1, "boil"))))
        to_networkx(Script("tea", (), (), ()))
    """

    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)

    assert result.stdout == "[{'scenario': 'tea', 'esd': 'a', 'step': 1, 'event': 'boil'}]\n"
    assert result.stderr.endswith("ModuleNotFoundError: to_networkx needs networkx: pip install networkx\n")


def test_a_storys_tags_turn_into_rows_by_themselves():
    (row,) = scriptloom.to_rows(STORY.tags)

    assert (row["event"], row["verb"], row["confidence"]) == (2, (2, 8), 0.8)
