"""What a researcher does to the events of a script, as corrections about steps that outlive the run.

Each function takes events of the script as it is shown, and gives only what its edit adds, so that an edit
can be stored and undone by itself. `combine` joins them, oldest first, for checking and applying.
`earlier` holds the corrections so far.
"""

from collections.abc import Collection, Iterable
from dataclasses import fields
from graphlib import CycleError, TopologicalSorter

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.assembly import NO_CORRECTIONS
from scriptloom.engine.scripts.values import Corrections, Event, Script, StepKey


def combine(edits: Iterable[Corrections]) -> Corrections:
    edits = list(edits)
    return Corrections(
        **{
            field.name: tuple(item for edit in edits for item in getattr(edit, field.name))
            for field in fields(Corrections)
        }
    )


def rename_event(event: Event, label: str, *, earlier: Corrections = NO_CORRECTIONS) -> Corrections:
    return Corrections(labels=((_anchor(event, earlier), label),))


def merge_events(first: Event, second: Event, *, earlier: Corrections = NO_CORRECTIONS) -> Corrections:
    if first.id == second.id:
        raise InputError("choose two different events to merge")
    return Corrections(together=((_anchor(first, earlier), _anchor(second, earlier)),))


def fix_order(first: Event, second: Event, *, earlier: Corrections = NO_CORRECTIONS) -> Corrections:
    if first.id == second.id:
        raise InputError("choose two different events to put in order")
    return Corrections(precedes=((_anchor(first, earlier), _anchor(second, earlier)),))


def move_steps(
    steps: Collection[StepKey], *, source: Event, target: Event, earlier: Corrections
) -> Corrections:
    """What was moved to one of the steps before stays behind."""
    if source.id == target.id:
        raise InputError("the step is in that event already")
    _check_free_to_go(steps, source, earlier)
    moves = tuple((step, _anchor(target, earlier)) for step in sorted(steps))
    return combine([_leave(source, steps, earlier), Corrections(moves=moves)])


def split_event(event: Event, steps: Collection[StepKey], *, earlier: Corrections) -> Corrections:
    """Make a new event of the chosen steps. A name or a fixed order goes where its anchor step goes."""
    if not 0 < len(set(steps)) < len(event.descriptions):
        raise InputError("to split an event, choose some of its steps, but not all")
    left_behind = _leave(event, steps, earlier)
    anchor = next(member.key for member in event.descriptions if member.key in steps)
    return combine([left_behind, Corrections(moves=tuple((step, anchor) for step in sorted(steps)))])


def mark_outside(steps: Collection[StepKey], *, source: Event, earlier: Corrections) -> Corrections:
    if source.outside:
        raise InputError("the step is outside the script already")
    _check_free_to_go(steps, source, earlier)
    outside = tuple(sorted(steps))
    # Moving a step to itself cancels an earlier move, which would contradict.
    edit = Corrections(outside=outside, moves=tuple((step, step) for step in outside))
    return combine([_leave(source, steps, earlier), edit])


def check_fixed_orders(script: Script, corrections: Corrections) -> None:
    """Refuse what contradicts among the script's events, though it names different steps of them."""
    events = {member.key: event for event in script.events for member in event.descriptions}
    for first, second in corrections.together:
        if first in events and second in events:
            whole, part = events[first], events[second]
            events = {key: whole if event is part else event for key, event in events.items()}
    labels = {event.id: event.label for event in script.events}
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for first, second in corrections.precedes:
        if first in events and second in events:
            if events[first] is events[second]:
                raise InputError(
                    "the order of these two events is fixed, so they cannot be one; undo that first"
                )
            sorter.add(events[second].id, events[first].id)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = " before ".join(f"“{labels[event]}”" for event in error.args[1])
        raise InputError(f"the fixed orders would form a cycle: {cycle}; undo one of them first") from None


def _anchor(event: Event, earlier: Corrections, *, avoiding: Collection[StepKey] = ()) -> StepKey:
    """The step most likely to stay in this event: one that was moved here leaves when that is undone."""
    moved = dict(earlier.moves)
    staying = (member for member in event.descriptions if member.key not in avoiding)
    return min(staying, key=lambda member: (member.key in moved, -member.confidence, member.key)).key


def _check_free_to_go(steps: Collection[StepKey], source: Event, earlier: Corrections) -> None:
    """Some steps must not carry off the name or the order of the event that they leave."""
    if len(source.descriptions) == len(steps):
        return
    if any(step in steps for step, _ in earlier.labels):
        raise InputError(f"the name “{source.label}” is tied to this step; undo that renaming first")
    if any(step in steps for pair in earlier.precedes for step in pair):
        raise InputError(f"a fixed order of “{source.label}” is tied to this step; undo that order first")


def _leave(event: Event, steps: Collection[StepKey], earlier: Corrections) -> Corrections:
    """Tie the steps that were moved to one of the leaving steps to one that stays."""
    texts = {member.key: member.text for member in event.descriptions}
    if not texts.keys() >= set(steps):
        raise InputError(f"a chosen step is no longer in “{event.label}”; look at the script again")
    for step in steps:
        if any(step in pair for pair in earlier.together):
            raise InputError(f"an earlier merge is tied to “{texts[step]}”; undo that merge first")
    staying = texts.keys() - set(steps)
    if not staying:
        return Corrections()
    moves = dict(earlier.moves)
    followers = sorted(step for step in staying if moves.get(step) in steps)
    anchor = _anchor(event, earlier, avoiding=steps)
    return Corrections(moves=tuple((step, anchor) for step in followers))
