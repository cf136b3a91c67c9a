"""A script with a researcher's edits. It needs no model, so a page shows just what a run would give."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from scriptloom.engine.scripts.assembly import NO_CORRECTIONS, OrderHint, assemble_script
from scriptloom.engine.scripts.corrections.bindings import MAX_LABEL_LENGTH, Bindings
from scriptloom.engine.scripts.corrections.constraints import Group
from scriptloom.engine.scripts.values import Corrections, Edit, Esd, Scenario, Script, Step, StepKey

# The script's order may rest on gap answers that are not at hand here, so it counts as one more ESD.
# For an event that has gained or lost steps it counts for less, and never outweighs one.
UNCHANGED_ORDER_WEIGHT = 1.0
CHANGED_ORDER_WEIGHT = 0.5


def apply_edits(script: Script, edits: Sequence[Edit], *, met: Corrections = NO_CORRECTIONS) -> Script:
    """The script with the edits, as far as it has their steps. Events may get new ids.

    `met` holds the corrections that the script was made with, whose names and orders it keeps.
    Raises `InputError` if the edits contradict each other.
    """
    bindings = Bindings(edits)
    present = (step.key for event in script.events for step in event.descriptions)
    anchors = {bindings.event_of[key]: key for key in present if key in bindings.event_of}
    if not anchors:
        return script
    groups: list[Group] = [
        {step.key: 1.0 if step.key in bindings.placed else step.confidence for step in steps}
        for steps in bindings.regroup(event.descriptions for event in script.events)
    ]

    def anchored(pairs: Iterable[tuple[int, int]]) -> Iterator[tuple[StepKey, StepKey]]:
        return ((anchors[a], anchors[b]) for a, b in pairs if a in anchors and b in anchors)

    remaining = Corrections(
        labels=(*met.labels, *_distinct_names(bindings.names, anchors)),
        precedes=(*met.precedes, *anchored(bindings.precedes)),
        either_order=(*met.either_order, *anchored(bindings.either)),
        outside=(
            *(key for key in met.outside if key not in bindings.event_of),
            *(key for key in anchors.values() if key in bindings.outside),
        ),
    )
    return assemble_script(
        scenario_of(script),
        groups,
        order_hints=_order_hints(script, groups),
        corrections=remaining,
        warnings=script.warnings,
    )


def scenario_of(script: Script) -> Scenario:
    """The ESDs as they were when the script was made."""
    members = sorted(
        (member for event in script.events for member in event.descriptions), key=attrgetter("key")
    )
    esds = (
        Esd(esd, tuple(Step(member.step, member.text) for member in steps))
        for esd, steps in groupby(members, key=attrgetter("esd"))
    )
    return Scenario(script.scenario, tuple(esds))


def _distinct_names(
    names: Mapping[int, str], anchors: Mapping[int, StepKey]
) -> Iterator[tuple[StepKey, str]]:
    """An undo can bring back a name that another event has been given since."""
    uses: Counter[str] = Counter()
    for event, name in names.items():
        if event in anchors:
            uses[name] += 1
            number = f" ({uses[name]})" if uses[name] > 1 else ""
            yield anchors[event], name[: MAX_LABEL_LENGTH - len(number)] + number


def _order_hints(script: Script, groups: Sequence[Group]) -> list[OrderHint]:
    """The script's order, for the groups that have most of each of its events."""
    home = {key: index for index, group in enumerate(groups) for key in group}
    anchors, weights = {}, {}
    for event in script.events:
        index, kept = Counter(home[step.key] for step in event.descriptions).most_common(1)[0]
        unchanged = kept == len(event.descriptions) == len(groups[index])
        anchors[event.id] = next(iter(groups[index]))
        weights[event.id] = UNCHANGED_ORDER_WEIGHT if unchanged else CHANGED_ORDER_WEIGHT
    return [(anchors[a], anchors[b], min(weights[a], weights[b])) for a, b in script.precedes]
