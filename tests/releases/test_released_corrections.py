"""Corrections as release 0.1.0 stored them, by one step of each event, come to bind the whole events."""

from importlib import import_module

from django.apps import apps
from django.utils import timezone

from scriptloom.clustering.current_script import shown_event_counts, shown_script
from tests.support.factories import TEA
from tests.support.runs import event_with, key, make_run, steps_with

STORED = [
    ("merge", {"together": [[key("a1"), key("a2")]]}),
    ("rename", {"labels": [[key("a1"), "heat water"]]}),
    ("move", {"moves": [[key("d4"), key("a5")]]}),
    ("split", {"moves": [[key("c1"), key("c1")], [key("d3"), key("c1")]]}),
    ("outside", {"outside": [key("c4")], "moves": [[key("c4"), key("c4")]]}),
    ("order", {"precedes": [[key("a5"), key("a4")]]}),
]


def migrate():
    import_module("scriptloom.clustering.migrations.0003_bound_corrections").bind_corrections(apps, None)


def test_a_name_given_after_a_run_had_taken_a_merge_apart_is_the_whole_events(scenario):
    make_run(scenario)
    merged_at = timezone.now()
    only_the_named_step_merged = TEA | {"a": TEA["a"] | {"boil the water": "fill"}}
    make_run(scenario, only_the_named_step_merged)
    scenario.corrections.create(
        kind="merge", edit={"together": [[key("a1"), key("a2")]]}, created_at=merged_at
    )
    scenario.corrections.create(kind="rename", edit={"labels": [[key("a1"), "heat water"]]})

    migrate()

    assert event_with(scenario, "d2").label == "heat water"
    assert steps_with(scenario, "d2") == "a1 a2 b1 b2 c2 d1 d2"


def test_every_kind_holds_though_the_next_run_takes_all_events_apart(scenario):
    make_run(scenario)
    for kind, edit in STORED:
        lists = {name: [list(entry) for entry in entries] for name, entries in edit.items()}
        scenario.corrections.create(kind=kind, summary=kind, edit=lists)

    migrate()

    assert shown_event_counts(scenario.project) == {scenario.pk: 4}
    make_run(scenario, {esd: dict.fromkeys(steps, "") for esd, steps in TEA.items()})
    assert (event_with(scenario, "d2").label, steps_with(scenario, "d2")) == (
        "heat water",
        "a1 a2 b1 b2 c2 d1 d2",
    )
    assert (steps_with(scenario, "d4"), steps_with(scenario, "c1")) == ("a5 b5 c5 d4 d5", "c1 d3")
    assert event_with(scenario, "c4").outside
    assert (event_with(scenario, "c5").id, event_with(scenario, "c3").id) in shown_script(scenario).precedes
