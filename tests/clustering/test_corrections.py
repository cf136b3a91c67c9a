import pytest

from scriptloom.clustering import corrections
from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.runs import current_run, recluster, restore_run
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job
from tests.support.factories import TEA, owner_of
from tests.support.runs import event_with, key, make_run, steps_with


@pytest.fixture
def author(scenario):
    make_run(scenario)
    return owner_of(scenario.project)


def exclude(scenario, *names):
    scenario.esds.update(excluded=False)
    scenario.esds.filter(name__in=names).update(excluded=True)
    make_run(scenario)


def comes_before(scenario, first, second):
    return (event_with(scenario, first).id, event_with(scenario, second).id) in shown_script(
        scenario
    ).precedes


def test_every_kind_shows_at_once_and_survives_a_real_reclustering(scenario, author):
    corrections.rename_event(scenario, author, key("b5"), " Savour   it ")
    corrections.merge_events(scenario, author, key("a1"), key("a2"))
    corrections.split_event(scenario, author, [key("c1"), key("d3")])
    corrections.move_steps(scenario, author, [key("c4")], key("a5"))
    corrections.mark_outside(scenario, author, [key("d4")])
    corrections.fix_order(scenario, author, key("a5"), key("a4"))

    for _ in ("at once", "in a new run"):
        assert event_with(scenario, "c4").label == "Savour it"
        assert event_with(scenario, "a1") == event_with(scenario, "a2")
        assert steps_with(scenario, "c1") == "c1 d3"
        assert event_with(scenario, "d4").outside
        assert comes_before(scenario, "a5", "a4")
        recluster(scenario)
    assert shown_script(scenario) == current_run(scenario).script


def test_correction_records_who_and_what(scenario, author):
    correction = corrections.move_steps(scenario, author, [key("b4"), key("c4")], key("a5"))

    assert (correction.author, correction.kind) == (author, "move")
    assert (
        correction.summary == "Moved “add milk” and 1 more step from “stir in some milk” to “drink the tea”"
    )


def test_corrections_outlive_any_one_esd(scenario, author):
    corrections.rename_event(scenario, author, key("a5"), "savour")
    corrections.merge_events(scenario, author, key("a1"), key("a2"))
    corrections.fix_order(scenario, author, key("a5"), key("a4"))
    corrections.move_steps(scenario, author, [key("d4")], key("a3"))

    exclude(scenario, "a")

    assert event_with(scenario, "c5").label == "savour"
    assert steps_with(scenario, "b1") == "b1 b2 c2 d1 d2"
    assert comes_before(scenario, "b5", "b3")
    assert steps_with(scenario, "d4") == "c1 d3 d4"


def test_split_outlives_the_esd_of_its_first_step(scenario, author):
    corrections.split_event(scenario, author, [key("a5"), key("b5"), key("c5")])

    exclude(scenario, "a")

    assert steps_with(scenario, "b5") == "b5 c5"


def test_name_stays_when_a_step_is_moved_away(scenario, author):
    corrections.rename_event(scenario, author, key("a5"), "savour")
    corrections.move_steps(scenario, author, [key("b5")], key("b4"))

    exclude(scenario, "a")

    assert (event_with(scenario, "c5").label, steps_with(scenario, "c5")) == ("savour", "c5 d5")


def test_correction_of_an_excluded_step_rests_until_its_esd_is_back(scenario, author):
    corrections.mark_outside(scenario, author, [key("d4")])

    exclude(scenario, "d")
    assert not any(event.outside for event in shown_script(scenario).events)
    assert len(corrections.resting_corrections(scenario)) == 1
    exclude(scenario)
    assert event_with(scenario, "d4").outside


def test_step_of_an_excluded_esd_cannot_be_moved(scenario, author):
    scenario.esds.filter(name="d").update(excluded=True)

    with pytest.raises(RefusedError, match="about an excluded ESD"):
        corrections.move_steps(scenario, author, [key("d4")], key("a1"))


def test_cycle_is_refused_with_its_events(scenario, author):
    corrections.fix_order(scenario, author, key("a1"), key("a2"))
    corrections.fix_order(scenario, author, key("a2"), key("a5"))

    with pytest.raises(RefusedError, match=r"would form a cycle: .*“boil water” before “drink the tea”"):
        corrections.fix_order(scenario, author, key("a5"), key("a1"))
    assert scenario.corrections.count() == 2


def test_contradiction_is_seen_though_the_event_has_been_merged(scenario, author):
    corrections.fix_order(scenario, author, key("b4"), key("a5"))
    corrections.merge_events(scenario, author, key("b4"), key("a4"))

    with pytest.raises(RefusedError, match="would form a cycle"):
        corrections.fix_order(scenario, author, key("a5"), key("a4"))
    with pytest.raises(RefusedError, match="is fixed, so they cannot be one"):
        corrections.merge_events(scenario, author, key("a5"), key("a4"))
    with pytest.raises(RefusedError, match="is fixed, so they cannot be one"):
        corrections.move_steps(scenario, author, [key(f"{esd}5") for esd in "abcd"], key("a4"))


@pytest.mark.parametrize(
    ("name", "reason"),
    [("", "from 1 to 200"), ("x" * 201, "from 1 to 200"), ("boil water", "Another event is called")],
)
def test_bad_name_is_refused(scenario, author, name, reason):
    with pytest.raises(RefusedError, match=reason):
        corrections.rename_event(scenario, author, key("a1"), name)


def test_undo_shows_at_once_and_is_recorded(scenario, author):
    before = shown_script(scenario)
    correction = corrections.merge_events(scenario, author, key("a1"), key("a2"))

    assert corrections.undo_correction(correction, author) is False

    assert (shown_script(scenario), Job.objects.count()) == (before, 0)
    assert scenario.corrections.get().undone_by == author
    with pytest.raises(RefusedError, match="undone already"):
        corrections.undo_correction(correction, author)


def test_undoing_what_a_run_has_used_shows_at_once(scenario, author):
    before = shown_script(scenario)
    correction = corrections.merge_events(scenario, author, key("a1"), key("a2"))
    make_run(scenario)

    assert corrections.undo_correction(correction, author) is False
    assert (shown_script(scenario), Job.objects.count()) == (before, 0)


def test_undoing_what_is_built_into_an_old_run_reclusters(scenario, author):
    correction = corrections.merge_events(scenario, author, key("a1"), key("a2"))
    make_run(scenario)
    scenario.runs.update(uncorrected=None)

    assert corrections.undo_correction(correction, author) is True
    assert Job.objects.get().name == "clustering.recluster"


def test_undoing_a_merge_parts_what_was_named_since(scenario, author):
    merge = corrections.merge_events(scenario, author, key("b4"), key("a5"))
    make_run(scenario)
    corrections.rename_event(scenario, author, key("b4"), "savour")

    corrections.undo_correction(merge, author)

    assert (steps_with(scenario, "b4"), steps_with(scenario, "a5")) == ("b4 c4", "a5 b5 c5 d5")
    assert event_with(scenario, "a5").label == "savour"


def test_undoing_a_split_rests_the_order_of_its_parts_and_keeps_their_merge(scenario, author):
    split = corrections.split_event(scenario, author, [key("a5")])
    order = corrections.fix_order(scenario, author, key("a5"), key("b5"))
    second_split = corrections.split_event(scenario, author, [key("a2")])
    corrections.merge_events(scenario, author, key("a2"), key("b4"))

    corrections.undo_correction(split, author)
    corrections.undo_correction(second_split, author)

    assert (steps_with(scenario, "a5"), steps_with(scenario, "a2")) == ("a5 b5 c5 d5", "a2 b4 c4")
    assert corrections.resting_corrections(scenario) == {order.pk: "Resting since an undo"}


def test_either_order_is_flexible_and_rules_out_a_fixed_order(scenario, author):
    corrections.allow_either_order(scenario, author, key("a5"), key("a1"))
    make_run(scenario)

    pair = event_with(scenario, "a1").id, event_with(scenario, "a5").id
    assert pair in shown_script(scenario).flexible
    corrections.fix_order(scenario, author, key("a1"), key("a2"))
    with pytest.raises(RefusedError, match="and also go in either order"):
        corrections.fix_order(scenario, author, key("a2"), key("a5"))


def test_replaced_esd_counts_as_new(scenario, author):
    corrections.rename_event(scenario, author, key("a5"), "savour")
    texts = list(TEA["a"])[::-1]
    scenario.esds.filter(name="a").update(steps=list(enumerate(texts, start=1)))

    make_run(scenario)

    assert (event_with(scenario, "a1").label, steps_with(scenario, "a1")) == ("savour", "a1 b5 c5 d5")


def test_undoing_a_move_leaves_a_later_name_with_its_event(scenario, author):
    move = corrections.move_steps(scenario, author, [key("d4")], key("a5"))
    corrections.rename_event(scenario, author, key("a5"), "savour")

    corrections.undo_correction(move, author)

    assert (event_with(scenario, "a5").label, steps_with(scenario, "d4")) == ("savour", "d4")


def test_restored_run_shows_later_corrections(scenario, author):
    first = current_run(scenario)
    make_run(scenario)
    corrections.rename_event(scenario, author, key("a5"), "savour")

    restore_run(first)

    assert event_with(scenario, "a5").label == "savour"
