"""How a resample's events share their steps with those of the script."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scriptloom.engine.scripts.stability.resamples import Resample, events_by_esd
from scriptloom.engine.scripts.values import Script


class Counterpart(NamedTuple):
    """The resample's event that is most like one of the script's, and their Jaccard index."""

    event: int
    overlap: float


class Overlaps(NamedTuple):
    """One resample beside the script.

    counterparts: for each of the script's events that has enough steps in the sample to be judged.
    found: for each of the resample's events that several ESDs mention, the script's with most of its steps.
    """

    resample: Resample
    counterparts: dict[int, Counterpart]
    found: list[int]


def find_overlaps(script: Script, resamples: Sequence[Resample]) -> Iterator[Overlaps]:
    """Steps outside the script, and ESDs that it no longer has, take no part."""
    own_events = events_by_esd(script)
    # A single step of a larger event cannot show whether its steps stay together.
    needed = {event.id: min(2, len(event.descriptions)) for event in script.events if not event.outside}
    for resample in resamples:
        steps = [
            (esd, own, other)
            for esd, events in own_events.items()
            if esd in resample.events
            for own, other in zip(events, resample.events[esd], strict=True)
            if own in needed
        ]
        shared = Counter((own, other) for _, own, other in steps)
        mentions = Counter(other for _, other in {(esd, other) for esd, _, other in steps})
        sources: dict[int, int] = {}
        for (own, other), _ in shared.most_common():
            sources.setdefault(other, own)
        found = [own for other, own in sources.items() if mentions[other] > 1]
        yield Overlaps(resample, _counterparts(shared, needed), found)


def _counterparts(shared: Counter[tuple[int, int]], needed: dict[int, int]) -> dict[int, Counterpart]:
    own_sizes: Counter[int] = Counter()
    other_sizes: Counter[int] = Counter()
    for (own, other), count in shared.items():
        own_sizes[own] += count
        other_sizes[other] += count
    best: dict[int, Counterpart] = {}
    for (own, other), count in shared.items():
        overlap = count / (own_sizes[own] + other_sizes[other] - count)
        if own_sizes[own] >= needed[own] and (own not in best or overlap > best[own].overlap):
            best[own] = Counterpart(other, overlap)
    return best
