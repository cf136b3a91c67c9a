import random

import pytest

from scriptloom.engine.scripts.answers.choices import possible_choices
from scriptloom.engine.scripts.answers.tallies import tally_answers
from scriptloom.engine.scripts.events.adaptive.evidence import weigh_evidence
from scriptloom.engine.scripts.events.adaptive.worker_trust import estimate_trust
from scriptloom.engine.scripts.events.method import Knowledge
from scriptloom.engine.scripts.steps.table import tabulate_steps
from scriptloom.engine.scripts.values import Answer
from tests.support.scripts import TEA, question, votes

TABLE = tabulate_steps(TEA)


def weigh(answers):
    return weigh_evidence(TABLE, Knowledge(tally_answers(TABLE, answers)), "agreed")


def first_step_against_b(answers):
    return weigh(answers).matrix(len(TABLE))[0, 5:10]


def record_with_a_clicker():
    """`w0` to `w2` are always right, and `w3` clicks at random."""
    rng = random.Random(0)
    options = possible_choices(range(1, 6))
    pairs = [(esd, step, target) for esd in "cd" for step in range(1, 6) for target in "ab"]
    return [
        one for esd, n, target in pairs for one in votes(f"{esd}{n}", target, n, n, n, rng.choice(options))
    ]


def test_a_link_speaks_for_its_pair_and_against_the_steps_passed_over():
    assert first_step_against_b(votes("a1", "b", 2, 2, 2)) == pytest.approx([-1, 4, -1, -1, -1], rel=0.06)


def test_gaps_and_none_agree_that_nothing_matches():
    answers = votes("a1", "b", "none", "before_1", "between_2_3")

    assert first_step_against_b(answers) == pytest.approx([-1.6] * 5, rel=0.1)


def test_a_gap_puts_the_source_between_its_two_steps():
    hints = weigh(votes("a1", "b", "none", "before_1", "between_2_3")).order

    assert [hint[:2] for hint in hints] == [(0, 5), (6, 0), (0, 7)]


def test_a_random_clicker_loses_trust():
    trust = estimate_trust(TABLE, tally_answers(TABLE, record_with_a_clicker()))

    assert trust == pytest.approx({"w0": 1, "w1": 1, "w2": 1, "w3": 0}, abs=0.05)


def test_a_link_that_needs_a_clickers_vote_weighs_less():
    def strength(*workers):
        link = [Answer(question("a1", "b"), worker, "1") for worker in workers]
        return first_step_against_b(record_with_a_clicker() + link)[0]

    assert strength("w0", "w1", "w3") / strength("w0", "w1", "w2") == pytest.approx(2 / 3, abs=0.03)
