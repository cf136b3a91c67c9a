"""From groups of steps to a script that a person can read: order, ids, labels, shares and rare events."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter
from heapq import heappop, heappush
from statistics import fmean

from scriptloom.engine.scripts.corrections.constraints import Group, check_corrections, regroup
from scriptloom.engine.scripts.events.labels import choose_labels
from scriptloom.engine.scripts.order.flexibility import count_orders, flexible_pairs
from scriptloom.engine.scripts.order.precedence import Order, derive_order
from scriptloom.engine.scripts.values import Corrections, Description, Event, Scenario, Script, StepKey

# Evidence beside the ESDs' own order: an earlier step, a later one, and a weight, where one ESD weighs 1.
OrderHint = tuple[StepKey, StepKey, float]

NO_CORRECTIONS = Corrections()
RARE_BELOW_SHARE = 0.2
# With fewer ESDs than this, no event counts as rare: even a usual step may have only one mention.
ESDS_TO_JUDGE_RARITY = 4
# Where people agree on little, this many of the most mentioned events still make a picture.
FEWEST_MAIN_EVENTS = 5
DECIMALS = 3


def assemble_script(
    scenario: Scenario,
    groups: Sequence[Group],
    *,
    order_hints: Iterable[OrderHint] = (),
    corrections: Corrections = NO_CORRECTIONS,
    warnings: Iterable[str] = (),
) -> Script:
    """The script whose events are these groups, as far as the corrections allow.

    Each group maps its steps to the chance that they belong there, and every step is in exactly one group.
    Ids count from 1 in script order, the rare events last. The order of the groups makes no difference.
    """
    check_corrections(scenario, corrections)
    groups = sorted(regroup(groups, corrections), key=min)
    home = {key: index for index, group in enumerate(groups) for key in group}
    outside = {home[key] for key in corrections.outside}
    order = _derive_order(scenario, home, outside, order_hints, corrections)

    names = {home[key]: " ".join(label.split()) for key, label in corrections.labels}
    wanted = {
        *names,
        *(home[key] for pair in (*corrections.precedes, *corrections.either_order) for key in pair),
    }
    mentions = [len({key.esd for key in group}) for group in groups]
    rare = (_rare_events(mentions, len(scenario.esds)) - wanted) | outside
    ranking = sorted(_in_script_order(scenario, groups, order), key=lambda index: index in rare)
    ids = {index: number for number, index in enumerate(ranking, start=1)}

    members = _describe(scenario, [groups[index] for index in ranking])
    labels = choose_labels(members, {ids[index] - 1: name for index, name in names.items()})
    events = tuple(
        Event(
            id=ids[index],
            label=label,
            descriptions=descriptions,
            share=round(mentions[index] / len(scenario.esds), DECIMALS),
            confidence=round(fmean(description.confidence for description in descriptions), DECIMALS),
            rare=index in rare,
            outside=index in outside,
        )
        for index, label, descriptions in zip(ranking, labels, members, strict=True)
    )
    fixed = [(ids[home[earlier]], ids[home[later]]) for earlier, later in corrections.precedes]
    either = [(ids[home[a]], ids[home[b]]) for a, b in corrections.either_order if home[a] != home[b]]
    return Script(
        scenario=scenario.name,
        events=events,
        precedes=tuple(sorted((ids[earlier], ids[later]) for earlier, later in order.precedes)),
        any_order=tuple(sorted(tuple(sorted(ids[index] for index in group)) for group in order.any_order)),
        warnings=tuple(warnings),
        flexible=flexible_pairs(events, fixed=fixed, either=either),
        order_counts=count_orders(events),
        corrected_pairs=tuple(sorted({*fixed, *((min(pair), max(pair)) for pair in either)})),
    )


def _derive_order(
    scenario: Scenario,
    home: dict[StepKey, int],
    outside: set[int],
    hints: Iterable[OrderHint],
    corrections: Corrections,
) -> Order:
    sequences = ([home[StepKey(esd.id, step.number)] for step in esd.steps] for esd in scenario.esds)
    return derive_order(
        ([index for index in sequence if index not in outside] for sequence in sequences),
        fixed=[(home[earlier], home[later]) for earlier, later in corrections.precedes],
        hints=[(home[earlier], home[later], weight) for earlier, later, weight in hints],
    )


def _rare_events(mentions: Sequence[int], esd_count: int) -> set[int]:
    if esd_count < ESDS_TO_JUDGE_RARITY or max(mentions, default=0) < 2:
        return set()
    always_shown = min(sorted(mentions)[-FEWEST_MAIN_EVENTS:])
    needed = max(2, min(round(RARE_BELOW_SHARE * esd_count, DECIMALS), always_shown))
    return {index for index, count in enumerate(mentions) if count < needed}


def _in_script_order(scenario: Scenario, groups: Sequence[Group], order: Order) -> list[int]:
    """The groups' indexes, each after all that precede it, and otherwise by mean position in the ESDs."""
    positions = {
        (esd.id, step.number): (place + 0.5) / len(esd.steps)
        for esd in scenario.esds
        for place, step in enumerate(esd.steps)
    }
    earlier_ones = defaultdict(list)
    for earlier, later in order.precedes:
        earlier_ones[later].append(earlier)
    sorter = TopologicalSorter({index: earlier_ones[index] for index in range(len(groups))})
    sorter.prepare()
    ready: list[tuple[float, int]] = []
    ranking = []
    while sorter.is_active():
        for index in sorter.get_ready():
            heappush(ready, (fmean(positions[key] for key in groups[index]), index))
        ranking.append(heappop(ready)[1])
        sorter.done(ranking[-1])
    return ranking


def _describe(scenario: Scenario, groups: Sequence[Group]) -> list[tuple[Description, ...]]:
    """Each group's steps with their texts, the surest first."""
    texts = {(esd.id, step.number): step.text for esd in scenario.esds for step in esd.steps}
    described = []
    for group in groups:
        members = (Description(*key, texts[key], round(float(group[key]), DECIMALS)) for key in group)
        described.append(tuple(sorted(members, key=lambda member: (-member.confidence, member.key))))
    return described
