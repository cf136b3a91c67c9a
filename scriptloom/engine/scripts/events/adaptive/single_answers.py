"""Evidence where each question buys one answer, and no agreement is waited for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from scriptloom.engine.scripts.answers.agreement import QUORUM
from scriptloom.engine.scripts.answers.simulation import CORRELATION
from scriptloom.engine.scripts.answers.tallies import NO_MATCH, Tally
from scriptloom.engine.scripts.events.adaptive.ballots import read_ballots
from scriptloom.engine.scripts.events.adaptive.evidence import Evidence, gap_hints, weigh_evidence
from scriptloom.engine.scripts.events.adaptive.linkage import large_joins
from scriptloom.engine.scripts.events.adaptive.worker_trust import trust_in
from scriptloom.engine.scripts.events.method import Knowledge
from scriptloom.engine.scripts.settings import CheckGrade
from scriptloom.engine.scripts.steps.table import Floats, Ints, StepTable, membership

# Even the best worker slips, so no one answer outweighs everything else.
MOST_TRUST = 0.97
# The passes were fitted on links that three workers agree on. These factors on an answer's log likelihood
# ratios, for the step that it names and for those that it passes over, bring it to their scale.
NAMED_FACTOR, PASSED_OVER_FACTOR = 1.6, 0.5
# An event is large if it has a step for this share of the ESDs, and at least this many.
LARGE_SHARE, FEWEST_IN_LARGE = 1 / 3, 3


def weigh_single_answers(
    table: StepTable, knowledge: Knowledge, grades: Sequence[CheckGrade] | None, chances: Floats | None = None
) -> Evidence:
    """Each vote weighs as far as its worker is trusted. `chances` are the script's before any answer."""
    verdicts = [tally for tally in knowledge.tallies if tally.adjudicated]
    decided = weigh_evidence(table, replace(knowledge, tallies=verdicts), "agreed")
    if len(verdicts) == len(knowledge.tallies):
        return decided
    tallies = [tally for tally in knowledge.tallies if tally.votes]
    ballots = read_ballots(table, tallies, chances=chances, by_wording=True)
    trust = np.minimum(trust_in(ballots, grades or ()), MOST_TRUST)
    fits = ballots.log_likelihoods(trust)
    ratios = fits[:, 1:] - fits[:, :1]
    names_a_step = np.array([[vote.match != NO_MATCH] for tally in tallies for vote in tally.votes])
    ratios *= np.where(ratios > 0, NAMED_FACTOR, np.where(names_a_step, PASSED_OVER_FACTOR, 1))

    trust_of = dict(zip(ballots.workers, trust.tolist(), strict=True))
    pairs, order = list(decided.pairs), []
    for tally, odds in zip(tallies, ballots.by_question(ratios).tolist(), strict=True):
        if not tally.adjudicated:
            rows, count = table.rows(tally.target), len(tally.votes)
            # A hard question fools several workers, so each further vote adds less.
            weight = 1 / (1 + CORRELATION * (count - 1))
            pairs += [(tally.source, row, weight * odds[row - rows.start]) for row in rows]
            for vote in tally.votes:
                order += gap_hints(tally.source, rows, vote.gap, trust_of[vote.worker] / max(QUORUM, count))
    return Evidence(pairs, order)


def lone_bridges(table: StepTable, tallies: Sequence[Tally], unaided: Ints, events: Ints) -> set[Tally]:
    """The questions whose one vote is the only link between two large events that have become one.

    `unaided` are the events before any answer, and `events` those with all of them.
    """
    large = np.bincount(unaided) >= _least_in_large(table)
    successor = (membership(unaided).T @ membership(events)).argmax(axis=1)
    bridges: dict[tuple[int, int], list[Tally]] = defaultdict(list)
    for tally, match in _named_steps(tallies):
        first, second = sorted(unaided[[tally.source, match]])
        if first != second and large[first] and large[second] and successor[first] == successor[second]:
            bridges[first, second].append(tally)
    return {only for only, *others in bridges.values() if not (others or only.adjudicated)}


def lone_joins(table: StepTable, tallies: Sequence[Tally], chances: Floats, events: Ints) -> set[Tally]:
    """As `lone_bridges`, between the large parts that an event was made of, which answers have shaped."""
    named, lone = list(_named_steps(tallies)), set()
    for parts in large_joins(chances, events, _least_in_large(table)):
        across = [tally for tally, match in named if all({tally.source, match} & part for part in parts)]
        if len(across) == 1 and not across[0].adjudicated:
            lone.add(across[0])
    return lone


def _least_in_large(table: StepTable) -> float:
    return max(LARGE_SHARE * len(table.esds), FEWEST_IN_LARGE)


def _named_steps(tallies: Sequence[Tally]) -> Iterator[tuple[Tally, int]]:
    for tally in tallies:
        named = [tally.accepted] if tally.adjudicated else [vote.match for vote in tally.votes]
        yield from ((tally, match) for match in named if match is not None and match != NO_MATCH)
