"""How likely each vote is under each thing that might be true of its question."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from scriptloom.engine.scripts.answers.simulation import (
    FALSE_RATE,
    FIND_RATE,
    WRONG_STEP_SHARE,
    content_words,
    shared_words,
)
from scriptloom.engine.scripts.answers.tallies import NO_MATCH, Tally
from scriptloom.engine.scripts.steps.table import Floats, Ints, StepTable
from scriptloom.engine.scripts.steps.words import count_words

# The script is itself in doubt on what it asks about, so this share of a question's prior ignores it.
SCRIPT_DOUBT = 0.05
# This share of mistakes follows the words that steps share, by a softmax of this temperature.
LURED_SHARE, LURE_TEMPERATURE = 0.8, 0.07


@dataclass(frozen=True, slots=True)
class Ballots:
    """A row for each vote. A column is a possible truth: 0 is no match, and the others the target's steps.

    `attentive` and `at_random` are the chance of the vote, from a worker who reads and one who does not.
    """

    workers: list[str]
    worker_of: Ints
    question_of: Ints
    prior: Floats
    attentive: Floats
    at_random: Floats

    def log_likelihoods(self, trust: Floats) -> Floats:
        own = trust[self.worker_of, None]
        return np.log(own * self.attentive + (1 - own) * self.at_random)

    def by_question(self, values: Floats) -> Floats:
        totals = np.zeros((self.question_of.max() + 1, values.shape[1]))
        np.add.at(totals, self.question_of, values)
        return totals


def read_ballots(
    table: StepTable, tallies: Sequence[Tally], *, chances: Floats | None = None, by_wording: bool = False
) -> Ballots:
    """There must be a vote. `chances` are the script's before any answer, and say which truths are likely.

    `by_wording` expects a mistake to name a step that looks like the source. So naming such a step says less
    than naming one that shares no word with it.
    """
    votes = [(index, vote) for index, tally in enumerate(tallies) for vote in tally.votes]
    workers = {name: number for number, name in enumerate(sorted({vote.worker for _, vote in votes}))}
    question_of = np.array([index for index, _ in votes])
    sources, targets = np.array([(tally.source, tally.target) for tally in tallies])[question_of].T
    matches = np.array([vote.match for _, vote in votes])
    said = np.where(matches == NO_MATCH, 0, matches - table.starts[targets] + 1)[:, None]
    length = table.lengths[targets][:, None]
    truth = np.arange(length.max() + 1)

    prior = np.where(truth == 0, 0.4, (truth <= length) * 0.6 / length)
    if chances is not None:
        rows = np.minimum(table.starts[targets, None] + truth[:-1], len(table) - 1)
        likely = chances[sources[:, None], rows] * (truth[1:] <= length)
        by_script = np.column_stack([np.prod(1 - likely, axis=1), likely])
        prior = SCRIPT_DOUBT * prior + (1 - SCRIPT_DOUBT) * by_script / by_script.sum(axis=1, keepdims=True)
    lure: Floats = 1 / length
    if by_wording:
        lures = [[_lure(table, tallies[index], vote.match)] for index, vote in votes]
        lure = LURED_SHARE * np.array(lures) + (1 - LURED_SHARE) * lure
    return Ballots(
        workers=list(workers),
        worker_of=np.array([workers[vote.worker] for _, vote in votes]),
        question_of=question_of,
        prior=prior,
        attentive=_attentive_likelihood(said, truth, lure),
        at_random=np.where(said == 0, length + 2, 1) / (2 * length + 2),
    )


def false_alarms(table: StepTable) -> Floats:
    """For each source (rows) and step, the chance that a worker names that step where none matches."""
    words = count_words(map(content_words, table.texts))
    shared = (words @ words.T).toarray()
    counts = shared.diagonal()
    overlaps = shared / np.maximum(counts[:, None] + counts - shared, 1)
    lures = [
        LURED_SHARE * softmax(part / LURE_TEMPERATURE, axis=1) + (1 - LURED_SHARE) / part.shape[1]
        for part in np.split(overlaps, table.starts[1:], axis=1)
    ]
    return np.asarray(FALSE_RATE * np.hstack(lures))


def _lure(table: StepTable, tally: Tally, match: int) -> float:
    if match == NO_MATCH:
        return 0
    rows = table.rows(tally.target)
    overlaps = np.array([shared_words(table.texts[tally.source], table.texts[row]) for row in rows])
    return float(softmax(overlaps / LURE_TEMPERATURE)[match - rows.start])


def _attentive_likelihood(said: Floats, truth: Floats, lure: Floats) -> Floats:
    """`lure` is the share, of the wrong votes that name a step, that name the one that this vote does."""
    missed = 1 - FIND_RATE
    if_no_match = np.where(said == 0, 1 - FALSE_RATE, FALSE_RATE * lure)
    if_mistaken = missed * np.where(said == 0, 1 - WRONG_STEP_SHARE, WRONG_STEP_SHARE * lure)
    return np.where(truth == 0, if_no_match, np.where(said == truth, FIND_RATE, if_mistaken))
