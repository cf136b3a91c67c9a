"""Which questions are worth their price."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scriptloom.engine.scripts.answers.simulation import FIND_RATE
from scriptloom.engine.scripts.answers.tallies import Tally, is_unsettled
from scriptloom.engine.scripts.events.adaptive.features import both_ways
from scriptloom.engine.scripts.events.affinity_propagation import (
    NEIGHBOURS,
    company,
    nearest_neighbours,
    propagate,
)
from scriptloom.engine.scripts.events.method import Pick
from scriptloom.engine.scripts.steps.table import Bools, Floats, Ints, StepTable

PREFERENCES = (-2, -4, -6, -9, -13, -18)
# Only the steps that keep moving matter here, so a run need not converge.
ITERATIONS = 30
# An iteration's time grows with the square of the steps, so larger scenarios get fewer iterations.
STEPS_FOR_ALL_ITERATIONS = 800
# The share of the steps that count as outliers.
OUTLIERS = 1 / 3
TARGETS_PER_STEP = 12
# Factors on a question's worth once the round has one about the same step, or about very similar steps.
SAME_STEP_AGAIN = 0.7
SAME_DOUBT_AGAIN = 0.3
# A worker reads each pair of ESDs only once, so a pair that the round already uses is this much better.
# Single answers go without: they are chosen for the best script that so many answers can give.
READ_ALREADY = 1.6
ASK_AGAIN = 1.15
# A factor for each answer that a question has. A hard question fools the next worker too.
SECOND_OPINION = 0.5
# A first question raises B-Cubed F by about this multiple of its worth, divided by the number of steps.
GAIN_OF_ONE_ANSWER, GAIN_OF_THREE = 2.65, 1.5
# Much of the doubt that is left late is never removed. So the gain decays at this rate with the answered
# questions for each step.
GAIN_DECAY = 0.45


@dataclass(frozen=True, slots=True)
class Candidates:
    """Questions, an entry of each array apiece. `leads` is the step of the target that is most in doubt.

    `again` marks a step that is put against a clearer target or, where each question buys a `single` answer,
    a question that has answers.
    """

    sources: Ints
    targets: Ints
    leads: Ints
    worths: Floats
    again: Bools
    single: bool = False


def find_outliers(table: StepTable, chances: Floats, *, seed: int) -> Floats:
    """For each step, how often runs of affinity propagation part it from its nearest neighbours."""
    similarities = np.log(chances + 1e-4)
    iterations = min(ITERATIONS, ITERATIONS * STEPS_FOR_ALL_ITERATIONS // len(table))
    runs = [
        propagate(similarities, preference, seed=seed, damping=0.6, iterations=iterations).events
        for preference in PREFERENCES
    ]
    neighbours = nearest_neighbours(chances, table.esd_of, min(NEIGHBOURS, len(table.esds) - 1))
    parted: Floats = 1 - company(runs, neighbours).mean(axis=1)
    return parted


def list_candidates(
    table: StepTable,
    chances: Floats,
    tallies: Sequence[Tally],
    allowed: Bools,
    false_alarms: Floats | None = None,
) -> Candidates:
    """Each step against its best targets, worth the doubt that an answer would remove.

    An answer on (a, b) settles much if that pair is open, and so are those of `a` with the steps like `b`.
    A pair weighs as in B-Cubed: more in a small event. Give `false_alarms` if each question buys one answer.
    """
    doubt = chances * (1 - chances)
    smallness = 1 / chances.sum(axis=1)
    gains = doubt * both_ways(doubt * (smallness[:, None] + smallness) @ chances**2)
    single = false_alarms is not None
    if false_alarms is not None:
        # The share of a pair's variance that one answer removes. It is small where the pair is nearly sure,
        # and where a worker might well name the step in error.
        named = FIND_RATE * chances + false_alarms * (1 - chances)
        gains *= doubt * (FIND_RATE - false_alarms) ** 2 / (named * (1 - named))
    worths = np.add.reduceat(gains, table.starts, axis=1) + 1e-12

    if single:
        again = np.zeros_like(allowed)
        for tally in tallies:
            again[tally.source, tally.target] = True
            worths[tally.source, tally.target] *= SECOND_OPINION ** len(tally.votes)
    else:
        again = _clearer_targets(table, chances, tallies)
        worths = np.where(again, ASK_AGAIN * worths, worths)
    worths = worths * allowed
    best = np.argsort(-worths, axis=1, kind="stable")[:, :TARGETS_PER_STEP]
    sources, ranks = np.nonzero(np.take_along_axis(allowed, best, axis=1))
    targets = best[sources, ranks]
    parts = np.split(gains, table.starts[1:], axis=1)
    leads = np.column_stack([part.argmax(axis=1) for part in parts]) + table.starts
    chosen = sources, targets
    return Candidates(sources, targets, leads[chosen], worths[chosen], again[chosen], single)


def _clearer_targets(table: StepTable, chances: Floats, tallies: Sequence[Tally]) -> Bools:
    """For the steps on which workers have never agreed, the ESDs where one match stands out more."""
    best = np.maximum.reduceat(chances, table.starts, axis=1)
    clarity = best**2 / (np.add.reduceat(chances, table.starts, axis=1) + 1e-9)
    settled = {tally.source for tally in tallies if tally.accepted is not None}
    tried = np.full(len(table), np.nan)
    for tally in tallies:
        if is_unsettled(tally) and tally.source not in settled:
            tried[tally.source] = np.fmax(tried[tally.source], clarity[tally.source, tally.target])
    clearer: Bools = clarity > tried[:, None]
    return clearer


def choose_round(
    table: StepTable, chances: Floats, candidates: Candidates, *, count: int, outliers: Bools, quota: int
) -> dict[int, float]:
    """The best candidates, one by one, each making its like worth less. The first `quota` ask of outliers.

    Each comes with what it is worth beside those before it.
    """
    sources, targets, leads = candidates.sources, candidates.targets, candidates.leads
    worths = candidates.worths.astype(np.float64)
    alike = chances**2
    esd_pairs = table.esd_of[sources] * len(table.esds) + targets
    bonus = np.ones(len(worths))
    free = np.ones(len(worths), dtype=bool)
    about_outlier = outliers[sources]
    chosen: dict[int, float] = {}
    while len(chosen) < count and free.any():
        wanted = free & about_outlier
        pool = wanted if len(chosen) < quota and wanted.any() else free
        index = int(np.where(pool, worths * bonus, -1).argmax())
        chosen[index] = float(worths[index])
        free[index] = False

        source, target = sources[index], table.rows(targets[index])
        like_source, like_target = alike[source], alike[target.start : target.stop].max(axis=0)
        for first, second in ((sources, leads), (leads, sources)):
            worths *= 1 - (1 - SAME_DOUBT_AGAIN) * like_source[first] * like_target[second]
            worths[first == source] *= SAME_STEP_AGAIN
        bonus[esd_pairs == esd_pairs[index]] = 1 if candidates.single else READ_ALREADY
    return chosen


def pick_questions(
    table: StepTable,
    chances: Floats,
    events: Ints,
    candidates: Candidates,
    *,
    count: int,
    answered: int,
    outlier_share: float,
    seed: int,
) -> list[Pick]:
    quota = math.ceil(outlier_share * count)
    parted = find_outliers(table, chances, seed=seed) if quota else np.zeros(len(table))
    outliers = (parted > 0) & (parted >= np.quantile(parted, 1 - OUTLIERS))
    sizes = np.bincount(events)

    def reason(index: int, place: int) -> str:
        source, lead = candidates.sources[index], candidates.leads[index]
        match = f"“{table.texts[lead]}”"
        if candidates.again[index] and candidates.single:
            return f"A second opinion: the answers so far leave it open whether this step matches {match}."
        if candidates.again[index]:
            return "Asked again: workers did not agree on this step, and this ESD has a clearer match."
        if outliers[source] and place < quota:
            return (
                f"Outlier: clustering runs part this step from its nearest neighbours {parted[source]:.0%} "
                f"of the time. It may match {match}."
            )
        if events[source] == events[lead]:
            return f"Tests whether this step is rightly in one event with {match}."
        if sizes[events[source]] == 1:
            return f"Tests whether this lone step belongs with {match}."
        return f"Tests whether this step's event and that of {match} are one."

    chosen = choose_round(table, chances, candidates, count=count, outliers=outliers, quota=quota)
    gain = (GAIN_OF_ONE_ANSWER if candidates.single else GAIN_OF_THREE) / len(table)
    gain *= math.exp(-GAIN_DECAY * answered / len(table))
    return [
        Pick(
            int(candidates.sources[index]),
            int(candidates.targets[index]),
            reason(index, place),
            gain * worth,
        )
        for place, (index, worth) in enumerate(chosen.items())
    ]
