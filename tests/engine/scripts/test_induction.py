"""Both methods through their one interface, with the real models."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.events import large_scenarios
from scriptloom.engine.scripts.induction import choose_questions, induce_script, stable_cases
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import Corrections, Esd, Scenario, Step
from tests.support.scripts import (
    TEA,
    TEA_ESDS,
    TEA_GROUPS,
    groups,
    key,
    question,
    scenario_of,
    together,
    votes,
)

ADAPTIVE, PAPER = Settings(), Settings(method="paper")
both_methods = pytest.mark.parametrize("settings", [ADAPTIVE, PAPER], ids=["adaptive", "paper"])
# The last ESD words its first step so that no model can place it.
RIDDLE = scenario_of(*TEA_ESDS, ["ask grandmother", *TEA_ESDS[0][2:]])


def questions(scenario, answers=(), **options):
    return [chosen.question for chosen in choose_questions(scenario, answers, **options)]


@pytest.mark.parametrize("settings", [ADAPTIVE, PAPER, replace(PAPER, clustering="spectral")])
def test_paraphrases_become_ordered_events(settings):
    script = induce_script(TEA, [], settings=settings)

    assert groups(script) == TEA_GROUPS
    assert script.precedes == tuple((a, b) for a in range(1, 6) for b in range(a + 1, 6))
    assert script.warnings == ()


@both_methods
def test_links_place_a_step_that_its_words_do_not(settings):
    answers = votes("e1", "a", 2, 2, 2) + votes("e1", "b", 2, 2, "none", 2)

    assert not together(induce_script(RIDDLE, [], settings=settings), "e1", "c2")
    assert together(induce_script(RIDDLE, answers, settings=settings), "e1", "c2")


@both_methods
def test_unsettled_votes_count_only_when_asked_for(settings):
    answers = [answer for target in "abc" for answer in votes("e1", target, 2, 2, 4, "none")]

    assert induce_script(RIDDLE, answers, settings=settings) == induce_script(RIDDLE, [], settings=settings)
    assert together(induce_script(RIDDLE, answers, settings=replace(settings, votes="all")), "e1", "c2")


@both_methods
def test_a_verdict_counts_whatever_the_votes(settings):
    verdicts = Corrections(verdicts=((question("e1", "a"), "2"),))

    script = induce_script(RIDDLE, votes("e1", "a", 5, 5, 5), settings=settings, corrections=verdicts)

    assert together(script, "e1", "a2")


@both_methods
def test_corrections_overrule_answers(settings):
    corrections = Corrections(apart=((key("a1"), key("b1")),))

    script = induce_script(TEA, votes("a1", "b", 1, 1, 1), settings=settings, corrections=corrections)

    assert not together(script, "a1", "b1")


def test_one_wrong_link_does_not_join_two_clear_events():
    answers = votes("a1", "b", 5, 5, 5) + votes("a1", "c", 1, 1, 1) + votes("b5", "c", 5, 5, 5)

    assert groups(induce_script(TEA, answers)) == TEA_GROUPS


def test_a_stray_step_stands_alone_and_is_rare():
    script = induce_script(scenario_of(*TEA_ESDS, [*TEA_ESDS[0][:3], "call mum", *TEA_ESDS[0][3:]]), [])

    assert [(event.label, len(event.descriptions)) for event in script.events if event.rare] == [
        ("call mum", 1)
    ]


@both_methods
@pytest.mark.parametrize(
    ("esds", "expected"),
    [
        ([["boil water"]], [{"a1"}]),
        ([["boil water", "wait", "wait"]], [{"a1"}, {"a2"}, {"a3"}]),
        ([["stir"]] * 3, [{"a1", "b1", "c1"}]),
        ([["boil water", "drink tea"]] * 2, [{"a1", "b1"}, {"a2", "b2"}]),
        ([["🙂", "..."]] * 2, [{"a1", "b1"}, {"a2", "b2"}]),
    ],
    ids=["one step", "one ESD", "one wording", "identical ESDs", "no words"],
)
def test_the_smallest_scenarios(settings, esds, expected):
    assert groups(induce_script(scenario_of(*esds), [], settings=settings)) == set(map(frozenset, expected))


@both_methods
def test_similar_steps_that_identical_esds_all_list_are_separate_events(settings):
    steps = ["put the bike on a stand", "remove the wheel", "remove tyre", "find the hole"]
    steps += ["roughen the rubber", "apply patch", "pump air in"]

    script = induce_script(scenario_of(*[steps] * 5), [], settings=settings)

    assert [event.label for event in script.events] == steps


def test_a_step_repeated_within_an_esd_is_one_event():
    script = induce_script(scenario_of(*[["add milk", "stir", "add sugar", "stir"]] * 3), [])

    assert together(script, "a2", "a4")
    assert len(script.events) == 3


@both_methods
def test_the_order_of_rows_changes_nothing(settings):
    answers = votes("e1", "a", 2, 2, 2) + votes("b3", "d", "none", "after_5", "between_2_3")
    shuffled = Scenario("tea", tuple(Esd(esd.id, esd.steps[::-1]) for esd in RIDDLE.esds[::-1]))
    mixed = random.Random(0).sample(answers, len(answers))

    assert induce_script(shuffled, mixed, settings=settings) == induce_script(
        RIDDLE, answers, settings=settings
    )
    assert questions(shuffled, mixed, count=9, settings=settings) == questions(
        RIDDLE, answers, count=9, settings=settings
    )


@both_methods
def test_asking_for_more_than_exist_gives_each_open_question_once(settings):
    closed = {question("a1", "b"), question("a2", "b"), question("a3", "b")}
    corrections = Corrections(verdicts=((question("a3", "b"), "3"),), outside=(key("d5"),))
    every = {question(f"{a}{n}", b) for a in "abcd" for n in range(1, 6) for b in "abcd" if a != b}

    chosen = questions(
        TEA,
        votes("a1", "b", 1),
        count=10**30,
        settings=settings,
        corrections=corrections,
        asked=[question("a2", "b")],
    )

    assert sorted(chosen) == sorted(every - closed - {question("d5", target) for target in "abc"})


@both_methods
def test_one_esd_has_no_questions(settings):
    assert questions(scenario_of(TEA_ESDS[0]), count=5, settings=settings) == []


def test_a_negative_count_is_refused():
    with pytest.raises(InputError, match="0 or more, not -1"):
        choose_questions(TEA, [], count=-1)


def test_the_first_question_is_about_the_step_in_doubt():
    (chosen,) = choose_questions(scenario_of(*TEA_ESDS, ["heat it up", *TEA_ESDS[0][1:]]), [], count=1)

    assert (chosen.question.source_esd, chosen.question.source_step) == ("e", 1)


@pytest.mark.parametrize(("share", "outliers"), [(None, 4), (0, 0), (1, 6)])
def test_the_paper_method_mixes_outliers_and_stable_cases(share, outliers):
    chosen = choose_questions(RIDDLE, [], count=6, settings=replace(PAPER, outlier_share=share))

    kinds = [one.reason.partition(":")[0] for one in chosen]
    assert kinds == ["Outlier"] * outliers + ["Stable case"] * (6 - outliers)


@both_methods
def test_stable_cases_name_the_match_and_take_the_events_in_turn(settings):
    cases = stable_cases(TEA, count=4, settings=settings)

    assert [choice for _, choice in cases] == [str(asked.source_step) for asked, _ in cases]
    assert len({choice for _, choice in cases}) == 4


def test_a_step_that_the_target_has_twice_is_no_stable_case():
    cases = stable_cases(scenario_of(*[["boil water", "stir", "add sugar", "stir"]] * 3), count=99)

    assert {asked.source_step for asked, _ in cases} == {1, 3}


@both_methods
def test_steps_beyond_the_core_join_its_events_or_stand_alone(settings, monkeypatch):
    monkeypatch.setattr(large_scenarios, "CORE_STEPS", 20)
    scenario = scenario_of(*TEA_ESDS, TEA_ESDS[1], [*TEA_ESDS[2], "call mum"])
    answers = votes("a1", "b", 1, 1, 1) + votes("c1", "d", 1, 1, 1)

    script = induce_script(scenario, answers, settings=settings)

    expected = {frozenset(f"{esd}{step}" for esd in "abcdef") for step in range(1, 6)}
    assert groups(script) == expected | {frozenset({"f6"})}
    assert len(set(questions(scenario, answers, count=999, settings=settings))) == 31 * 5 - 2


@pytest.mark.parametrize(
    ("esds", "message"),
    [
        ([["stir"] * 201], "has 201 steps, and the limit is 200"),
        ([["stir"] * 200] * 151, "has 30,200 steps, and the limit is 30,000"),
        ([[]], "has no steps"),
    ],
)
def test_a_scenario_past_a_limit_is_refused(esds, message):
    with pytest.raises(InputError, match=message):
        induce_script(scenario_of(*esds), [])


def test_two_steps_with_one_number_are_refused():
    with pytest.raises(InputError, match="two steps numbered 1"):
        induce_script(Scenario("tea", (Esd("a", (Step(1, "boil"), Step(1, "pour"))),)), [])


TEXTS = st.sampled_from([*TEA_ESDS[0], *TEA_ESDS[1], "call mum", "?"])
LINKS = st.tuples(st.sampled_from("abcd"), st.integers(1, 4), st.sampled_from("abcd"), st.integers(0, 4))


@both_methods
@hypothesis_settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.lists(TEXTS, min_size=1, max_size=5), min_size=1, max_size=4), st.lists(LINKS, max_size=12)
)
def test_any_esds_and_links_give_a_partition_and_a_strict_order(settings, esds, links):
    answers = [one for a, n, b, match in links for one in votes(f"{a}{n}", b, *[match or "none"] * 3)]
    scenario = scenario_of(*esds)

    script = induce_script(scenario, answers, settings=settings)

    members = [one for event in script.events for one in event.descriptions]
    assert sorted(one.key for one in members) == [(e.id, s.number) for e in scenario.esds for s in e.steps]
    assert all(0 <= one.confidence <= 1 for one in members)
    order = set(script.precedes)
    assert all(a != b for a, b in order)
    assert all((a, d) in order for a, b in order for c, d in order if b == c)
    chosen = questions(scenario, answers, count=6, settings=settings)
    assert len(set(chosen) - {answer.question for answer in answers}) == len(chosen)
