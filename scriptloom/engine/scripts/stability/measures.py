"""A script's stability, from its resamples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from statistics import fmean

from scriptloom.engine.files.records import quoted
from scriptloom.engine.progress import tracking
from scriptloom.engine.scripts.corrections.corrected_script import scenario_of
from scriptloom.engine.scripts.inputs import warn
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.stability.growth import advise, growth_curve, share_of_new_steps
from scriptloom.engine.scripts.stability.overlaps import Overlaps, find_overlaps
from scriptloom.engine.scripts.stability.resamples import (
    FEWEST_ESDS,
    SPLITS,
    Resample,
    cluster_sample,
    draw_samples,
    main_ids,
    orders_among,
)
from scriptloom.engine.scripts.stability.values import EventStability, OrderStability, Stability
from scriptloom.engine.scripts.values import Answer, Question, Script

DECIMALS = 3
# Two events are said to merge if at least this share of the halves that judge one of them join the two.
OFTEN = 0.25


def with_stability(
    script: Script,
    answers: Sequence[Answer],
    verdicts: Sequence[tuple[Question, str]],
    settings: Settings,
    *,
    progress: bool = False,
) -> Script:
    """Resample the script's ESDs. If they are too few, warn and leave the script as it is."""
    scenario = scenario_of(script)
    samples = draw_samples(scenario, settings.seed)
    if not samples:
        warn(
            f"{quoted(scenario.name)} has too few ESDs to judge its stability: "
            f"{len(scenario.esds)}, and it takes {FEWEST_ESDS}; collect more"
        )
        return script
    with tracking(samples, "Clustering samples") if progress else nullcontext(samples) as each:
        resamples = [cluster_sample(scenario, sample, answers, verdicts, settings) for sample in each]
    return replace(script, stability=measure_stability(script, resamples))


def measure_stability(script: Script, resamples: Sequence[Resample]) -> Stability:
    """`resamples` follow `draw_samples`. This needs no model, so a page can follow each correction."""
    samples = list(find_overlaps(script, resamples))
    halves = samples[: 2 * SPLITS]
    main = main_ids(script)
    curve, new_steps = growth_curve(script, samples), share_of_new_steps(script)
    advice, reading = advise(curve, len(resamples[0].events), new_steps)
    return Stability(
        halves=len(halves),
        events=tuple(_of_event(event.id, main, halves) for event in script.events if not event.outside),
        orders=tuple(_of_orders(script, main, halves)),
        growth=curve,
        new_steps=new_steps,
        advice=advice,
        reading=reading,
    )


def _of_event(event: int, main: set[int], halves: Sequence[Overlaps]) -> EventStability:
    judging = [half.counterparts for half in halves if event in half.counterparts]
    joined = Counter(
        other
        for counterparts in judging
        for other in sorted(main - {event})
        if other in counterparts and counterparts[other].event == counterparts[event].event
    )
    often = (other for other, count in joined.most_common(1) if count >= OFTEN * len(judging))
    return EventStability(event, _mean(one[event].overlap for one in judging), next(often, None))


def _of_orders(script: Script, main: set[int], halves: Sequence[Overlaps]) -> Iterator[OrderStability]:
    fixed, flexible = orders_among(script, main)
    fixed_in = [set(half.resample.fixed) for half in halves]
    flexible_in = [{pair for a, b in half.resample.flexible for pair in ((a, b), (b, a))} for half in halves]
    for pairs, is_flexible, held_in in ((fixed, False, fixed_in), (flexible, True, flexible_in)):
        for first, second in pairs:
            kept = (
                (half.counterparts[first].event, half.counterparts[second].event) in held
                for half, held in zip(halves, held_in, strict=True)
                if first in half.counterparts and second in half.counterparts
            )
            yield OrderStability(first, second, is_flexible, _mean(kept))


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return round(fmean(listed), DECIMALS) if listed else None
