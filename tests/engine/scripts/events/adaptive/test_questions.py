import numpy as np

from scriptloom.engine.scripts.answers.tallies import tally_answers
from scriptloom.engine.scripts.events.adaptive.questions import (
    Candidates,
    choose_round,
    find_outliers,
    list_candidates,
)
from scriptloom.engine.scripts.steps.table import tabulate_steps
from tests.support.scripts import TEA, votes

TABLE = tabulate_steps(TEA)
CLEAR = np.where(TABLE.places[:, None] == TABLE.places, 0.99, 0.001)
ALLOWED = TABLE.esd_of[:, None] != np.arange(4)


def choose(questions, *, count=2, outliers=(), quota=0):
    """`questions` are a source row, a target ESD and a worth."""
    sources, targets, worths = map(np.array, zip(*questions, strict=True))
    leads = TABLE.starts[targets] + TABLE.places[sources]
    candidates = Candidates(sources, targets, leads, worths, np.zeros(len(worths), dtype=bool))
    marked = np.isin(np.arange(len(TABLE)), outliers)
    return list(choose_round(TABLE, CLEAR, candidates, count=count, outliers=marked, quota=quota))


def test_a_pair_of_esds_already_in_the_round_wins_over_a_slightly_better_one():
    assert choose([(0, 1, 9), (1, 2, 1.2), (1, 1, 1)]) == [0, 2]


def test_a_much_better_question_wins_all_the_same():
    assert choose([(0, 1, 9), (1, 2, 3), (1, 1, 1)]) == [0, 1]


def test_a_round_does_not_ask_about_one_doubt_twice():
    assert choose([(0, 1, 9), (10, 3, 8), (11, 3, 5)]) == [0, 2]


def test_outliers_get_their_share_first():
    assert choose([(0, 1, 9), (6, 2, 5), (12, 3, 1)], outliers=[12], quota=1) == [2, 0]


def test_the_step_that_runs_part_from_its_neighbours_is_the_outlier():
    chances = CLEAR.copy()
    chances[0, [5, 10, 15]] = chances[[5, 10, 15], 0] = 0.003

    parted = find_outliers(TABLE, chances, seed=0)

    assert parted.argmax() == 0
    assert not parted[TABLE.places > 0].any()


def test_an_unsettled_step_is_asked_again_only_against_a_clearer_target():
    chances = CLEAR.copy()
    chances[0, [5, 6]] = chances[[5, 6], 0] = 0.5
    chances[0, [10, 11]] = chances[[10, 11], 0] = 0.3

    found = list_candidates(TABLE, chances, tally_answers(TABLE, votes("a1", "b", 1, 2, "none")), ALLOWED)

    assert (found.sources[found.again].tolist(), found.targets[found.again].tolist()) == ([0], [3])
