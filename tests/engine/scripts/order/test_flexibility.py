import pytest

from scriptloom.engine.scripts.values import Corrections, StepKey
from tests.support.letters import script_of_letters


def flexible(*esds, **options):
    script = script_of_letters(*esds, **options)
    labels = {event.id: event.label for event in script.events}
    return sorted("".join(sorted(labels[a] + labels[b])) for a, b in script.flexible)


@pytest.mark.parametrize(
    ("usual", "reversed_", "pairs"),
    [(1, 0, []), (3, 0, []), (1, 1, ["cd"]), (34, 27, ["cd"]), (30, 10, ["cd"]), (9, 1, []), (90, 10, [])],
)
def test_a_pair_is_flexible_if_enough_people_reverse_it(usual, reversed_, pairs):
    assert flexible(*["bcde"] * usual, *["bdce"] * reversed_) == pairs


def test_a_flexible_pair_keeps_its_usual_order():
    script = script_of_letters(*["bc"] * 34, *["cb"] * 27)
    assert (script.precedes, script.any_order, script.flexible) == (((1, 2),), (), ((1, 2),))
    assert script.order_counts == ((1, 2, 34), (2, 1, 27))


def test_reversals_by_doubtful_steps_count_for_little():
    assert flexible(*["bcde"] * 12, *["bdce"] * 5) == ["cd"]
    assert flexible(*["bcde"] * 12, *["bDce"] * 5) == []


def test_doubt_about_the_usual_order_does_not_free_a_pair_that_hardly_anyone_reverses():
    assert flexible(*["bCde"] * 18, *["bdce"] * 3) == ["cd"]
    assert flexible(*["bCde"] * 18, *["bdce"] * 2) == []


def test_a_rare_event_borrows_from_one_that_roams_across_its_place():
    roaming = ["bocdef", "bcodef", "bcdoef"] * 5
    assert "or" in flexible(*roaming, "bocrdef", "bcrdef")
    assert "or" not in flexible(*roaming, "bocdefr", "bcdefr")


def test_events_that_share_no_esd_are_not_flexible():
    assert flexible(*["bcxe", "cbye", "bcye", "cbxe"] * 3) == ["bc"]


def test_an_esd_counts_once_by_its_first_mentions():
    assert script_of_letters("bcbc", "bc").order_counts == ((1, 2, 2),)


def test_fixed_orders_and_what_follows_from_them_are_not_flexible():
    b, c, d = (StepKey("0", number) for number in range(3))
    assert flexible("bcd", "dcb") == ["bc", "bd", "cd"]
    assert flexible("bcd", "dcb", corrections=Corrections(precedes=((b, c), (c, d)))) == []


def test_a_step_outside_the_script_has_no_order():
    script = script_of_letters("bz", corrections=Corrections(outside=(StepKey("0", 1),)))
    assert script.order_counts == ()
