"""What a researcher does to the events of a script, as edits that name every step they saw there."""

from collections.abc import Collection

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.values import Edit, Event, StepKey


def rename_event(event: Event, label: str) -> Edit:
    return Edit("rename", (steps_of(event),), label=label)


def merge_events(first: Event, second: Event) -> Edit:
    if first.id == second.id:
        raise InputError("choose two different events to merge")
    return Edit("merge", (steps_of(first), steps_of(second)))


def fix_order(first: Event, second: Event) -> Edit:
    return Edit("order", (steps_of(first), steps_of(second)))


def allow_either_order(first: Event, second: Event) -> Edit:
    return Edit("either", (steps_of(first), steps_of(second)))


def move_steps(steps: Collection[StepKey], *, source: Event, target: Event) -> Edit:
    """The name and the order stay with the source, unless all its steps go, which merges it."""
    if source.id == target.id:
        raise InputError("the step is in that event already")
    chosen = _chosen(steps, source)
    if chosen == steps_of(source):
        return merge_events(source, target)
    return Edit("move", (steps_of(source), steps_of(target)), chosen)


def split_event(event: Event, steps: Collection[StepKey]) -> Edit:
    """Make a new event of the chosen steps. The name and the order stay with the others."""
    chosen = _chosen(steps, event)
    if not 0 < len(chosen) < len(event.descriptions):
        raise InputError("to split an event, choose some of its steps, but not all")
    return Edit("split", (steps_of(event),), chosen)


def mark_outside(steps: Collection[StepKey], *, source: Event) -> Edit:
    if source.outside:
        raise InputError("the step is outside the script already")
    return Edit("outside", (steps_of(source),), _chosen(steps, source))


def steps_of(event: Event) -> tuple[StepKey, ...]:
    return tuple(sorted(member.key for member in event.descriptions))


def _chosen(steps: Collection[StepKey], event: Event) -> tuple[StepKey, ...]:
    if not set(steps) <= set(steps_of(event)):
        raise InputError(f"a chosen step is no longer in “{event.label}”; look at the script again")
    return tuple(sorted(set(steps)))
