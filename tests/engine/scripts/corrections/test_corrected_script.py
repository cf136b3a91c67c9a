import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.assembly import assemble_script
from scriptloom.engine.scripts.corrections.corrected_script import apply_corrections, check_corrections
from scriptloom.engine.scripts.corrections.edits import (
    combine,
    mark_outside,
    merge_events,
    move_steps,
    rename_event,
    split_event,
)
from scriptloom.engine.scripts.values import Corrections, Esd, Question, Scenario, Step, StepKey

TEXTS = ["boil water", "add tea", "add milk", "drink"]
TEA = Scenario("tea", tuple(Esd(esd, tuple(Step(n, t) for n, t in enumerate(TEXTS, 1))) for esd in "abcd"))
KEYS = [StepKey(esd, number) for esd in "abcd" for number in range(1, 5)]
SCRIPT = assemble_script(TEA, [{key: 0.9 for key in KEYS if key.step == n} for n in range(1, 5)])
A1, A2, A3, A4, B1, B2, B3, B4 = KEYS[:8]


def grouping(script):
    return {frozenset(member.key for member in event.descriptions) for event in script.events}


def event_of(script, key):
    return next(event for event in script.events if key in {member.key for member in event.descriptions})


def members(script, key):
    return " ".join(sorted(f"{member.esd}{member.step}" for member in event_of(script, key).descriptions))


def corrected(**corrections):
    return apply_corrections(SCRIPT, TEA, Corrections(**corrections))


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


def test_a_correction_about_a_newer_esd_waits_for_the_next_run():
    grown = Scenario("tea", (*TEA.esds, Esd("e", (Step(1, "heat water"),))))
    script = apply_corrections(SCRIPT, grown, Corrections(labels=((StepKey("e", 1), "x"), (A1, "heat"))))
    assert grouping(script) == grouping(SCRIPT)
    assert script.events[0].label == "heat"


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
        (Corrections(labels=((A1, " "),)), "from 1 to 200 characters"),
        (Corrections(verdicts=((Question("tea", "a", 1, "b"), "9"),)), "no step or gap"),
    ],
)
def test_a_contradiction_is_refused_with_its_reason(corrections, reason):
    with pytest.raises(InputError, match=reason):
        check_corrections(TEA, corrections)


def test_a_step_cannot_carry_off_the_name_of_its_event():
    source, target = SCRIPT.events[:2]
    with pytest.raises(InputError, match="undo that renaming"):
        move_steps([A1], source=source, target=target, earlier=rename_event(source, "heat"))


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

    script = apply_corrections(assemble_script(TEA, groups), TEA, corrections)

    ids = {key: event_of(script, key).id for key in KEYS}
    precedes = set(script.precedes)
    assert sorted(member.key for event in script.events for member in event.descriptions) == KEYS
    assert all(ids[a] == ids[b] for a, b in (*corrections.together, *dict(corrections.moves).items()))
    assert all(ids[a] != ids[b] for a, b in corrections.apart)
    assert all((ids[a], ids[b]) in precedes for a, b in corrections.precedes)
    assert all(len(event_of(script, key).descriptions) == 1 for key in corrections.outside)
    assert all(event_of(script, key).label == label for key, label in corrections.labels)
    assert all(a != d and (a, d) in precedes for a, b in precedes for c, d in precedes if b == c)
    assert apply_corrections(script, TEA, corrections) == script


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(["move", "split", "merge", "outside"]), keys, keys), max_size=8))
def test_each_edit_does_just_what_was_asked_after_any_earlier_ones(edits):
    script, earlier = SCRIPT, Corrections()
    for kind, step, other in edits:
        source, target = event_of(script, step), event_of(script, other)
        here, there = ({member.key for member in event.descriptions} for event in (source, target))
        try:
            if kind == "move":
                edit, new = (
                    move_steps([step], source=source, target=target, earlier=earlier),
                    there | {step},
                )
            elif kind == "split":
                new = {key for key in here if key.esd in (step.esd, other.esd)}
                edit = split_event(source, new, earlier=earlier)
            elif kind == "merge":
                edit, new = merge_events(source, target), here | there
            else:
                edit, new = mark_outside([step], source=source, earlier=earlier), {step}
            check_corrections(TEA, combine([earlier, edit]))
        except InputError:
            continue
        earlier = combine([earlier, edit])
        expected = {group - new for group in grouping(script)} - {frozenset()} | {frozenset(new)}

        assert grouping(apply_corrections(script, TEA, earlier)) == expected
        script = apply_corrections(SCRIPT, TEA, earlier)
        assert grouping(script) == expected
