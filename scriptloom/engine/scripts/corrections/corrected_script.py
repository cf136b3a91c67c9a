"""Showing a researcher's corrections on a stored script at once, with no model and no reclustering."""

from itertools import groupby
from operator import attrgetter

from scriptloom.engine.scripts.assembly import assemble_script
from scriptloom.engine.scripts.corrections.constraints import Group, check_corrections, named_steps, regroup
from scriptloom.engine.scripts.values import Corrections, Esd, Scenario, Script, Step, StepKey

__all__ = ["apply_corrections", "check_corrections", "scenario_of"]

# The stored order may rest on gap answers that are not at hand here. At this weight it settles ties only.
STORED_ORDER_WEIGHT = 0.5


def apply_corrections(script: Script, scenario: Scenario, corrections: Corrections) -> Script:
    """The script with every correction met. Applying them again changes nothing. Events may get new ids.

    The scenario may have gained or lost ESDs since the script was made; a correction that names a step
    which the script lacks waits for the next run. Raises `InputError` if the corrections contradict.
    """
    check_corrections(scenario, corrections)
    groups: list[Group] = [
        {member.key: member.confidence for member in event.descriptions} for event in script.events
    ]
    corrections = _within({key for group in groups for key in group}, corrections)
    if not any(named_steps(corrections)):
        return script
    if _regroups_nothing(groups, corrections) and _shows(script, corrections):
        return script
    anchors = {event.id: event.descriptions[0].key for event in script.events}
    return assemble_script(
        scenario_of(script),
        groups,
        order_hints=[
            (anchors[first], anchors[second], STORED_ORDER_WEIGHT) for first, second in script.precedes
        ],
        corrections=corrections,
        warnings=script.warnings,
    )


def _within(steps: set[StepKey], corrections: Corrections) -> Corrections:
    def kept(pairs: tuple[tuple[StepKey, StepKey], ...]) -> tuple[tuple[StepKey, StepKey], ...]:
        return tuple(pair for pair in pairs if steps.issuperset(pair))

    return Corrections(
        together=kept(corrections.together),
        apart=kept(corrections.apart),
        precedes=kept(corrections.precedes),
        moves=kept(tuple(dict(corrections.moves).items())),
        outside=tuple(key for key in corrections.outside if key in steps),
        labels=tuple((key, label) for key, label in corrections.labels if key in steps),
    )


def _regroups_nothing(groups: list[Group], corrections: Corrections) -> bool:
    return set(map(frozenset, regroup(groups, corrections))) == set(map(frozenset, groups))


def _shows(script: Script, corrections: Corrections) -> bool:
    """Whether the names, the fixed orders and the outside marks are in place."""
    events = {member.key: event for event in script.events for member in event.descriptions}
    names = {events[key].id: (events[key], " ".join(label.split())) for key, label in corrections.labels}
    precedes = set(script.precedes)
    return (
        all(event.label == name and event.rare == event.outside for event, name in names.values())
        and all(events[key].outside for key in corrections.outside)
        and all(
            (events[earlier].id, events[later].id) in precedes
            and not (events[earlier].rare or events[later].rare)
            for earlier, later in corrections.precedes
        )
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
