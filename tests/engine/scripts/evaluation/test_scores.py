from dataclasses import astuple

import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.evaluation.comparison import compare_scripts
from scriptloom.engine.scripts.evaluation.scores import b_cubed, pair_score
from scriptloom.engine.scripts.values import Description, Event, GoldStep, LabelledPair, Script, StepKey


def script(*groups, precedes=(), any_order=()):
    """Each letter is the one step of an ESD. An event of one step is rare."""
    events = (
        Event(number, group, tuple(Description(esd, 1, esd, 1) for esd in group), 1, 1, len(group) == 1)
        for number, group in enumerate(groups, start=1)
    )
    return Script("tea", tuple(events), precedes, any_order)


def gold(*groups):
    return [GoldStep("tea", esd, 1, group) for group in groups for esd in group]


def pairs(relation, yes, no):
    return [
        LabelledPair("tea", StepKey(a, 1), StepKey(b, 1), relation, holds)
        for holds, names in ((True, yes), (False, no))
        for a, b in names.split()
    ]


def labels(events):
    return [event.label for event in events]


def test_b_cubed_averages_over_steps():
    score = b_cubed(script("abc", "d"), gold("ab", "cd"))
    assert astuple(score) == pytest.approx((2 / 3, 3 / 4, 12 / 17, 4))


def test_outside_unknown_and_foreign_steps_are_not_scored():
    extra = [GoldStep("tea", "c", 1, None), GoldStep("tea", "z", 1, "ab"), GoldStep("soup", "d", 1, "x")]
    assert astuple(b_cubed(script("abcd"), gold("ab") + extra)) == (1, 1, 1, 2)


def test_gold_that_fits_no_step_is_an_error():
    with pytest.raises(InputError, match="no step of “tea” has a gold event"):
        b_cubed(script("ab"), gold("xy"))


def test_paraphrases_share_an_event():
    score = pair_score(script("abc", "d"), pairs("paraphrase", "ab ad cd az", "ac bd"), "paraphrase")
    assert astuple(score) == pytest.approx((1 / 2, 1 / 3, 0.4, 5))


def test_any_order_events_precede_each_other_both_ways():
    found = script("ax", "b", "c", precedes=((1, 2), (1, 3)), any_order=((2, 3),))
    assert astuple(pair_score(found, pairs("precedes", "ab bc cb", "ba ax"), "precedes")) == (1, 1, 1, 5)


def test_a_relation_with_no_pairs_has_no_score():
    assert pair_score(script("ab"), pairs("paraphrase", "ab", ""), "precedes") is None


def test_new_ids_alone_are_no_change():
    change = compare_scripts(script("ab", "cd", precedes=((1, 2),)), script("cd", "ab", precedes=((2, 1),)))
    assert not any(astuple(change))


def test_a_merge_moves_the_smaller_part_and_its_reverse_is_a_split():
    apart, together = script("abc", "de"), script("abcde")
    merge, split = compare_scripts(apart, together), compare_scripts(together, apart)
    assert [(labels(parts), whole.label) for parts, whole in merge.merged] == [(["abc", "de"], "abcde")]
    assert [(whole.label, labels(parts)) for whole, parts in split.split] == [("abcde", ["abc", "de"])]
    assert merge.moved == split.moved == (("d", 1), ("e", 1))
    assert (merge.moved_share, merge.vanished, split.appeared) == (0.4, (), ())


def test_events_appear_from_rare_or_new_steps_and_vanish_likewise():
    before, after = script("ab", "c", "d"), script("ab", "cd", "xy")
    change = compare_scripts(before, after)
    assert (labels(change.appeared), change.added_steps) == (["cd", "xy"], 2)
    assert labels(compare_scripts(after, before).vanished) == ["cd", "xy"]


def test_a_turned_order_is_reported():
    change = compare_scripts(script("ab", "cd", precedes=((1, 2),)), script("ab", "cd", precedes=((2, 1),)))
    assert list(map(labels, change.reordered)) == [["cd", "ab"]]
