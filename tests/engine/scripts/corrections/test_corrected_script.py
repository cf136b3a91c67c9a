from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.assembly import assemble_script
from scriptloom.engine.scripts.corrections.constraints import check_corrections
from scriptloom.engine.scripts.corrections.corrected_script import apply_edits
from scriptloom.engine.scripts.corrections.edits import (
    mark_outside,
    merge_events,
    move_steps,
    rename_event,
    split_event,
    steps_of,
)
from scriptloom.engine.scripts.values import Corrections, Edit, Esd, Question, Scenario, Step, StepKey

TEXTS = ["boil water", "add tea", "add milk", "drink"]
TEA = Scenario("tea", tuple(Esd(esd, tuple(Step(n, t) for n, t in enumerate(TEXTS, 1))) for esd in "abcd"))
KEYS = [StepKey(esd, number) for esd in "abcd" for number in range(1, 5)]
GROUPS = [{key: 0.9 for key in KEYS if key.step == n} for n in range(1, 5)]
SCRIPT = assemble_script(TEA, GROUPS)
A1, A2, A3, A4, B1, B2, B3, B4 = KEYS[:8]


def grouping(script):
    return {frozenset(member.key for member in event.descriptions) for event in script.events}


def event_of(script, key):
    return next(event for event in script.events if key in {member.key for member in event.descriptions})


def members(script, key):
    return " ".join(sorted(f"{member.esd}{member.step}" for member in event_of(script, key).descriptions))


def corrected(**corrections):
    return assemble_script(TEA, GROUPS, corrections=Corrections(**corrections))


def test_together_merges_whole_events():
    assert members(corrected(together=((A2, B3),)), A2) == "a2 a3 b2 b3 c2 c3 d2 d3"


def test_a_move_takes_one_step_only():
    script = corrected(moves=((A2, B3),))
    assert (members(script, A2), members(script, B2)) == ("a2 a3 b3 c3 d3", "b2 c2 d2")


def test_together_and_apart_also_make_a_move():
    assert grouping(corrected(together=((A2, B3),), apart=((A2, B2),))) == grouping(
        corrected(moves=((A2, B3),))
    )


def test_an_outside_step_is_a_rare_event_with_no_order():
    script = corrected(outside=(A2,))
    event = event_of(script, A2)
    assert (members(script, A2), event.rare, event.outside) == ("a2", True, True)
    assert not any(event.id in pair for pair in script.precedes)
    assert event_of(script, B2).share == 0.75


def test_the_last_name_counts_and_others_keep_clear_of_it():
    script = corrected(labels=((A1, "Heat"), (B1, "drink")))
    assert [event.label for event in script.events] == ["drink", "add tea", "add milk", "drink (2)"]


def test_a_fixed_order_beats_the_majority():
    script = corrected(precedes=((A3, A2),))
    assert [event.label for event in script.events] == ["boil water", "add milk", "add tea", "drink"]
    assert (2, 3) in script.precedes


def test_a_named_step_does_not_pull_along_the_event_that_it_strays_into():
    edit = Edit("rename", ((A1,),), label="heat", esds=tuple("abcd"))
    script = apply_edits(SCRIPT, [edit])
    assert (members(script, A1), members(script, B1)) == ("a1", "b1 c1 d1")


def test_later_steps_join_the_side_of_a_split_that_is_worded_like_them():
    lumped = assemble_script(TEA, [GROUPS[0], GROUPS[1] | GROUPS[2], GROUPS[3]])
    script = apply_edits(lumped, [Edit("split", ((A2, A3, B2, B3),), (A3, B3))])
    assert grouping(script) == grouping(SCRIPT)


def test_a_name_changes_no_order_that_answers_had_settled():
    scenario = Scenario("tea", TEA.esds[:2])
    groups = [{A1: 1, B2: 1}, {A2: 1, B1: 1}, {A3: 1, B3: 1}, {A4: 1, B4: 1}]
    script = assemble_script(scenario, groups, order_hints=[(A2, A1, 1)])
    renamed = apply_edits(script, [rename_event(event_of(script, A4), "sip")])
    assert (renamed.precedes, renamed.any_order) == (script.precedes, ())


@pytest.mark.parametrize(
    ("corrections", "reason"),
    [
        (Corrections(together=((A1, B1), (B1, A2)), apart=((A1, A2),)), "both together and apart"),
        (Corrections(moves=((A1, A2),), precedes=((A1, A2),)), "also be the same event"),
        (Corrections(precedes=((A1, A2), (B2, A1)), together=((A2, B2),)), "cycle: “.*” .* before “"),
        (
            Corrections(outside=(A1,), together=((A1, B1),)),
            r"“boil water” \(step 1 of ESD a\) cannot be outside",
        ),
        (Corrections(outside=(StepKey("z", 1),)), "step 1 of ESD z"),
        (Corrections(precedes=((A1, A2),), either_order=((A2, A1),)), "both fixed and free"),
        (Corrections(edits=(Edit("marge", ((A1,),)),)), "must be one of rename"),
        (Corrections(edits=(Edit("merge", ((A1,),)),)), "names two events"),
        (Corrections(edits=(Edit("order", ((A1, B1), (A1, A2))),)), "both events of an edit"),
        (Corrections(labels=((A1, " "),)), "from 1 to 200 characters"),
        (Corrections(verdicts=((Question("tea", "a", 1, "b"), "9"),)), "no step or gap"),
    ],
)
def test_a_contradiction_is_refused_with_its_reason(corrections, reason):
    with pytest.raises(InputError, match=reason):
        check_corrections(TEA, corrections)


def test_a_step_cannot_carry_off_the_name_of_its_event():
    source, target = SCRIPT.events[:2]
    script = apply_edits(
        SCRIPT, [rename_event(source, "heat"), move_steps([A1], source=source, target=target)]
    )
    assert (event_of(script, B1).label, members(script, A1)) == ("heat", "a1 a2 b2 c2 d2")


keys = st.sampled_from(KEYS)
pairs = st.lists(st.tuples(keys, keys), max_size=3).map(tuple)
any_corrections = st.builds(
    Corrections,
    together=pairs,
    apart=pairs,
    precedes=pairs,
    moves=pairs,
    outside=st.lists(keys, max_size=1).map(tuple),
    labels=st.lists(st.tuples(keys, st.just("named")), max_size=1).map(tuple),
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.integers(0, 4), min_size=16, max_size=16), any_corrections)
def test_accepted_corrections_hold_on_any_clustering(clusters, corrections):
    try:
        check_corrections(TEA, corrections)
    except InputError:
        return
    groups = [{key: 0.5 for key, c in zip(KEYS, clusters, strict=True) if c == n} for n in set(clusters)]

    script = assemble_script(TEA, groups, corrections=corrections)

    ids = {key: event_of(script, key).id for key in KEYS}
    precedes = set(script.precedes)
    assert sorted(member.key for event in script.events for member in event.descriptions) == KEYS
    assert all(ids[a] == ids[b] for a, b in (*corrections.together, *dict(corrections.moves).items()))
    assert all(ids[a] != ids[b] for a, b in corrections.apart)
    assert all((ids[a], ids[b]) in precedes for a, b in corrections.precedes)
    assert all(len(event_of(script, key).descriptions) == 1 for key in corrections.outside)
    assert all(event_of(script, key).label == label for key, label in corrections.labels)
    assert all(a != d and (a, d) in precedes for a, b in precedes for c, d in precedes if b == c)


def clustered(clusters, esds):
    groups = [
        {key: 0.5 for key, c in zip(KEYS, clusters, strict=True) if c == n and key.esd in esds}
        for n in range(5)
    ]
    return assemble_script(
        Scenario("tea", tuple(esd for esd in TEA.esds if esd.id in esds)), list(filter(None, groups))
    )


runs = st.builds(
    clustered, st.lists(st.integers(0, 4), min_size=16, max_size=16), st.sampled_from(["ab", "bcd", "abcd"])
)
kinds = st.sampled_from(["move", "split", "merge", "outside"])


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.tuples(runs, kinds, keys, keys), max_size=8))
def test_each_edit_does_just_what_was_asked_after_any_earlier_ones_on_any_runs(actions):
    earlier = []
    for run, kind, step, other in actions:
        script = apply_edits(run, earlier)
        esds = tuple({member.esd for event in run.events for member in event.descriptions})
        if not {step.esd, other.esd} <= set(esds):
            continue
        source, target = event_of(script, step), event_of(script, other)
        here, there = set(steps_of(source)), set(steps_of(target))
        if source.outside or target.outside or (source == target and kind in ("move", "merge")):
            continue
        if kind == "move":
            edit, new = move_steps([step], source=source, target=target), there | {step}
        elif kind == "merge":
            edit, new = merge_events(source, target), here | there
        elif kind == "split" and (new := {key for key in here if key.esd in (step.esd, other.esd)}) != here:
            edit = split_event(source, new)
        else:
            edit, new = mark_outside([step], source=source), {step}
        earlier.append(replace(edit, esds=esds))

        expected = {group - new for group in grouping(script)} - {frozenset()} | {frozenset(new)}
        assert grouping(apply_edits(run, earlier)) == expected
