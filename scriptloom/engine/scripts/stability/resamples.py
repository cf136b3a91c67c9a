"""Drawing samples of a scenario's ESDs, and clustering each on its own.

Samples are drawn without replacement, since the copies of an ESD would always find each other. A figure
varies between halves about as much as it would between new collections of the full size.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from scriptloom.engine.scripts.evaluation.scores import event_ids
from scriptloom.engine.scripts.order.precedence import Pair
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import Answer, Corrections, Question, Scenario, Script

# A half with fewer than three ESDs has no majority on anything.
FEWEST_ESDS = 6
SPLITS = 10
# The other points of the growth curve: a share of the ESDs, and how many samples have it.
OTHER_SAMPLES = ((1 / 8, 6), (1 / 4, 6), (3 / 4, 3), (1, 1))


@dataclass(frozen=True, slots=True)
class Resample:
    """A sample's script without any text. `events` has, for each ESD, the event of each of its steps.

    `fixed` (earlier, later) and `flexible` leave out the many rare events that have a single step.
    """

    events: dict[str, list[int]]
    fixed: list[Pair]
    flexible: list[Pair]

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Resample":
        fixed, flexible = ([(a, b) for a, b in data[name]] for name in ("fixed", "flexible"))
        return cls(data["events"], fixed, flexible)


def draw_samples(scenario: Scenario, seed: int) -> list[list[str]]:
    """The ESD ids of each sample; none if there are too few. Both halves of each split are used."""
    ids = sorted(esd.id for esd in scenario.esds if esd.steps)
    if len(ids) < FEWEST_ESDS:
        return []
    random = np.random.default_rng(seed)

    def shuffled() -> list[str]:
        return [ids[index] for index in random.permutation(len(ids))]

    half = len(ids) // 2
    splits = [shuffled() for _ in range(SPLITS)]
    samples = [split[start : start + half] for split in splits for start in (0, half)]
    for share, count in OTHER_SAMPLES:
        if (size := round(share * len(ids))) > 1:
            samples += [shuffled()[:size] for _ in range(count)]
    return samples


def cluster_sample(
    scenario: Scenario,
    sample: Collection[str],
    answers: Iterable[Answer],
    verdicts: Iterable[tuple[Question, str]],
    settings: Settings,
) -> Resample:
    """With the answers and verdicts among its ESDs. Corrections are left out, as they would make it agree."""
    # Imported here, so that web processes can read resamples without loading the models.
    from scriptloom.engine.scripts.induction import induce_script

    chosen = set(sample)
    within = tuple(
        (question, choice)
        for question, choice in verdicts
        if {question.source_esd, question.target_esd} <= chosen
    )
    part = Scenario(scenario.name, tuple(esd for esd in scenario.esds if esd.id in chosen))
    script = induce_script(part, answers, settings=settings, corrections=Corrections(verdicts=within))
    return resample_of(script)


def resample_of(script: Script) -> Resample:
    kept = {event.id for event in script.events if len(event.descriptions) > 1 or not event.rare}
    return Resample(events_by_esd(script), *orders_among(script, kept))


def events_by_esd(script: Script) -> dict[str, list[int]]:
    """For each ESD, the event of each of its steps, in order."""
    events = defaultdict(list)
    for key, event in sorted(event_ids(script).items()):
        events[key.esd].append(event)
    return dict(events)


def main_ids(script: Script) -> set[int]:
    return {event.id for event in script.events if not event.rare}


def orders_among(script: Script, events: set[int]) -> tuple[list[Pair], list[Pair]]:
    """The fixed orders (earlier, later), and the flexible pairs."""
    flexible = list(filter(events.issuperset, script.flexible))
    either = set(map(frozenset, flexible))
    usual = filter(events.issuperset, script.precedes)
    return [pair for pair in usual if frozenset(pair) not in either], flexible
