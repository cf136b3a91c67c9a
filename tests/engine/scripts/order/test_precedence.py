from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.order.precedence import Order, derive_order, transitive_reduction


def test_the_majority_decides():
    assert derive_order([[1, 2], [1, 2], [2, 1]]) == Order(((1, 2),), ())


def test_events_never_seen_together_are_neither_ordered_nor_any_order():
    assert derive_order([[1], [2]]) == Order((), ())


def test_the_weakest_majority_of_a_cycle_is_skipped():
    assert derive_order([[1, 2]] * 3 + [[2, 3]] * 2 + [[3, 1]]).precedes == ((1, 2), (1, 3), (2, 3))


def test_any_order_groups_hold_no_ordered_pair():
    assert derive_order([[1, 2, 3], [3, 1, 2]]) == Order(((1, 2),), ((1, 3), (2, 3)))


def test_a_hint_orders_events_that_no_esd_does():
    assert derive_order([[1], [2]], hints=[(2, 1, 0.2)]).precedes == ((2, 1),)


@pytest.mark.parametrize(("weight", "expected"), [(0.5, Order((), ((1, 2),))), (1, Order(((2, 1),), ()))])
def test_hints_break_a_tie_only_if_they_weigh_as_much_as_an_esd(weight, expected):
    assert derive_order([[1, 2], [2, 1]], hints=[(2, 1, weight)]) == expected


def test_fixed_orders_beat_majorities_and_may_form_no_cycle():
    assert derive_order([[1, 2]] * 5, fixed=[(2, 1)]).precedes == ((2, 1),)
    with pytest.raises(InputError, match="cycle"):
        derive_order([[1, 2]], fixed=[(2, 1), (1, 2)])


def test_the_reduction_drops_implied_pairs():
    assert transitive_reduction([(1, 2), (2, 3), (1, 3)]) == [(1, 2), (2, 3)]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.integers(1, 6), max_size=7), max_size=8))
def test_the_order_is_transitive_has_no_cycle_and_ignores_the_order_of_esds(sequences):
    order = derive_order(sequences)

    pairs = set(order.precedes)
    assert all(a != b for a, b in pairs)
    assert all((a, d) in pairs for a, b in pairs for c, d in pairs if b == c)
    assert not pairs & {pair for group in order.any_order for pair in permutations(group, 2)}
    assert derive_order(sequences[::-1]) == order
