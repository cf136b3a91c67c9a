import random
from collections import Counter

import numpy as np
import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.answers.choices import possible_choices
from scriptloom.engine.scripts.answers.tallies import tally_answers
from scriptloom.engine.scripts.events.adaptive import pair_model, single_answers
from scriptloom.engine.scripts.events.adaptive.questions import Candidates, pick_questions
from scriptloom.engine.scripts.events.adaptive.single_answers import (
    lone_bridges,
    lone_joins,
    weigh_single_answers,
)
from scriptloom.engine.scripts.events.method import Knowledge
from scriptloom.engine.scripts.induction import choose_questions, induce_script
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps.table import tabulate_steps
from scriptloom.engine.scripts.values import Answer
from tests.support.scripts import TEA, TEA_GROUPS, groups, question, votes

TABLE = tabulate_steps(TEA)
SINGLE = Settings(votes="single")
CLEAR = np.where(TABLE.places[:, None] == TABLE.places, 0.99, 0.001)


def strength(answers, grades=(), chances=None, verdicts=()):
    """Of the evidence that a1 and b1 are one event."""
    knowledge = Knowledge(tally_answers(TABLE, answers, verdicts))
    return weigh_single_answers(TABLE, knowledge, grades, chances).matrix(len(TABLE))[0, 5]


def test_one_answer_is_evidence_and_a_second_adds_less():
    one, two, split = (strength(votes("a1", "b", *choices)) for choices in ([1], [1, 1], [1, "none"]))

    assert 0 < split < one < two < 2 * one
    assert strength(votes("a1", "b", "none")) < 0


def test_a_verdict_counts_in_place_of_the_answers():
    assert strength(votes("a1", "b", 1), verdicts=[(question("a1", "b"), "none")]) < -3


def test_failed_checks_take_the_weight_from_an_answer():
    passed, failed = (strength(votes("a1", "b", 1), [("w0", right, 5)]) for right in (5, 0))

    assert failed < passed / 3


def test_the_script_exposes_a_clicker_whom_no_other_worker_has_met():
    rng, options = random.Random(0), possible_choices(range(1, 6))
    places = [(f"{esd}{step}", target) for esd in "cd" for step in range(1, 6) for target in "ab"]
    clicks = [Answer(question(*place), "w0", rng.choice(options)) for place in places]
    careful = [Answer(question(*place), "w0", place[0][1]) for place in places]

    weak, strong = (strength(record + votes("a1", "b", 1), chances=CLEAR) for record in (clicks, careful))

    assert weak < strong / 4


def test_one_wrong_answer_joins_no_two_events_however_much_it_weighs(monkeypatch):
    monkeypatch.setattr(single_answers, "NAMED_FACTOR", 10)
    for first in range(1, 6):
        for second in set(range(1, 6)) - {first}:
            found = groups(induce_script(TEA, votes(f"a{first}", "b", second), settings=SINGLE))
            assert not any({f"c{first}", f"d{first}", f"c{second}", f"d{second}"} <= one for one in found)


def test_a_bridge_between_large_events_needs_a_second_answer():
    joined = np.maximum(TABLE.places, 1)
    one = tally_answers(TABLE, votes("a1", "b", 2))
    two = tally_answers(TABLE, votes("a1", "b", 2) + votes("c2", "d", 1))

    assert lone_bridges(TABLE, one, TABLE.places, joined) == set(one)
    assert not lone_bridges(TABLE, two, TABLE.places, joined)
    assert not lone_bridges(TABLE, one, TABLE.places, TABLE.places)


def test_a_join_of_large_clusters_needs_a_second_answer_whatever_the_script_was_without_answers():
    joined = np.maximum(TABLE.places, 1)
    within = votes("a1", "c", 1) + votes("b2", "d", 2)
    one = tally_answers(TABLE, votes("a1", "b", 2))
    two = tally_answers(TABLE, votes("a1", "b", 2) + votes("c2", "d", 1))
    decided = tally_answers(TABLE, [], [(question("a1", "b"), "2")])

    assert lone_joins(TABLE, one + tally_answers(TABLE, within), CLEAR, joined) == set(one)
    assert not lone_joins(TABLE, two, CLEAR, joined)
    assert not lone_joins(TABLE, decided, CLEAR, joined)
    assert not lone_joins(TABLE, one, CLEAR, TABLE.places)


def test_one_wrong_answer_joins_no_events_that_answers_have_made(monkeypatch):
    monkeypatch.setattr(pair_model.PairModel, "unaided_events", lambda model: np.arange(len(model.table)))

    test_one_wrong_answer_joins_no_two_events_however_much_it_weighs(monkeypatch)


def test_every_question_is_asked_three_times_at_most_and_once_in_a_round():
    answers = []
    for number in range(20):
        chosen = [one.question for one in choose_questions(TEA, answers, count=25, settings=SINGLE)]
        assert len(set(chosen)) == len(chosen)
        answers += [Answer(one, f"w{number}", str(one.source_step)) for one in chosen]

    assert Counter(Counter(answer.question for answer in answers).values()) == {3: 60}
    assert groups(induce_script(TEA, answers, settings=SINGLE)) == TEA_GROUPS


@pytest.mark.parametrize(("single", "first"), [(True, 2.65), (False, 1.5)])
def test_the_same_doubt_promises_less_after_many_answers(single, first):
    chances = np.full((len(TABLE), len(TABLE)), 0.5)
    only = Candidates(*np.array([[0], [1], [5]]), np.array([0.2]), np.array([False]), single)

    def gain(answered):
        options = {"count": 1, "answered": answered, "outlier_share": 0, "seed": 0}
        return pick_questions(TABLE, chances, TABLE.places, only, **options)[0].gain

    assert gain(0) == pytest.approx(first * 0.2 / len(TABLE))
    assert gain(len(TABLE)) / gain(0) == pytest.approx(0.64, abs=0.005)


@pytest.mark.parametrize("kind", ["agreed", "single"])
def test_a_round_clusters_once_and_gives_what_a_fresh_process_would(kind, monkeypatch):
    settings, answers = Settings(votes=kind), votes("a1", "b", 1, 1, 1)
    induce_script(TEA, votes("a2", "c", 3, 3, 3), settings=settings)
    calls, real = [], pair_model.pair_chances
    monkeypatch.setattr(pair_model, "pair_chances", lambda *given: calls.append(1) or real(*given))

    def round_():
        return (
            induce_script(TEA, answers + votes("d4", "a", 4, 4, 4), settings=settings),
            choose_questions(TEA, answers + votes("d4", "a", 4, 4, 4), count=5, settings=settings),
        )

    warm = round_()
    assert len(calls) == 1
    pair_model.pair_model.cache_clear()
    assert round_() == warm


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"votes": "single", "method": "paper"}, "adaptive method"),
        ({"check_grades": [("w", 1, 2)]}, "weigh single answers"),
        ({"votes": "single", "check_grades": [("w", 3, 2)]}, "a check grade is"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Settings(**options)
