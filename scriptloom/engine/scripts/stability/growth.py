"""Events found against the number of ESDs, and whether to collect more."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from scriptloom.engine.scripts.stability.overlaps import Overlaps
from scriptloom.engine.scripts.stability.resamples import main_ids
from scriptloom.engine.scripts.stability.values import Advice, GrowthPoint
from scriptloom.engine.scripts.values import Script

# The curve has levelled off once half of the ESDs find this share of what all of them find.
LEVEL_FROM = 0.85
# With fewer ESDs, a level curve is luck: 12 miss a quarter of the events that one person in five mentions.
FEWEST_ENOUGH = 20
# Slips and asides keep the share of new steps above zero, however many ESDs there are.
FEW_NEW_STEPS = 0.1


def growth_curve(script: Script, samples: Sequence[Overlaps]) -> tuple[GrowthPoint, ...]:
    main = main_ids(script)
    by_size = defaultdict(list)
    for sample in samples:
        by_size[len(sample.resample.events)].append(sample.found)
    return tuple(
        GrowthPoint(
            esds=size,
            main_events=round(fmean(len(main.intersection(found)) for found in by_size[size]), 1),
            recurring_events=round(fmean(map(len, by_size[size])), 1),
        )
        for size in sorted(by_size)
    )


def share_of_new_steps(script: Script) -> float:
    """Good and Turing's estimate: what only one ESD has now is what the next one will add."""
    inside = [event.descriptions for event in script.events if not event.outside]
    lone = sum(len(steps) for steps in inside if len({step.esd for step in steps}) == 1)
    return round(lone / max(sum(map(len, inside)), 1), 3)


def advise(curve: Sequence[GrowthPoint], half_size: int, new_steps: float) -> tuple[Advice, str]:
    whole = curve[-1]
    half = next(point for point in curve if point.esds == half_size)
    if not whole.main_events:
        return (
            "collect more",
            "Collect more ESDs, and check that these describe one activity: they share no event.",
        )
    reasons = (
        f"On average, {half.esds:,} of the {whole.esds:,} ESDs find {half.main_events:g} main events, "
        f"and all of them find {whole.main_events:g}. "
        f"About {new_steps:.0%} of another ESD’s steps would be new."
    )
    if half.main_events < LEVEL_FROM * whole.main_events:
        return "collect more", f"Collect more ESDs: half of them miss too many main events. {reasons}"
    if whole.esds < FEWEST_ENOUGH:
        verdict = f"Collect more ESDs: fewer than {FEWEST_ENOUGH} easily miss an event that many people know."
        return "collect more", f"{verdict} {reasons}"
    if round(new_steps, 2) > FEW_NEW_STEPS:
        verdict = "There are enough ESDs for the main events. Collect more if rare events matter to you."
        return "enough for the main events", f"{verdict} {reasons}"
    return "enough", f"There are enough ESDs: more would add only rare events, and slowly. {reasons}"
