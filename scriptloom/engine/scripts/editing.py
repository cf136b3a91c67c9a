"""What a researcher does to the events of a script, as corrections about steps that outlive the run.

Each function takes events of the script as it is shown, and gives only what its edit adds, so that an edit
can be stored and undone by itself. `combine` joins them, oldest first, for checking and applying.
"""

from collections.abc import Collection, Iterable
from dataclasses import fields

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.values import Corrections, Event, StepKey


def combine(edits: Iterable[Corrections]) -> Corrections:
    edits = list(edits)
    return Corrections(
        **{
            field.name: tuple(item for edit in edits for item in getattr(edit, field.name))
            for field in fields(Corrections)
        }
    )


def rename_event(event: Event, label: str) -> Corrections:
    return Corrections(labels=((_anchor(event), label),))


def merge_events(first: Event, second: Event) -> Corrections:
    if first.id == second.id:
        raise InputError("choose two different events to merge")
    return Corrections(together=((_anchor(first), _anchor(second)),))


def fix_order(earlier: Event, later: Event) -> Corrections:
    if earlier.id == later.id:
        raise InputError("choose two different events to put in order")
    return Corrections(precedes=((_anchor(earlier), _anchor(later)),))


def move_step(step: StepKey, *, source: Event, target: Event, earlier: Corrections) -> Corrections:
    """`earlier` holds the corrections so far: what followed the step stays behind."""
    if source.id == target.id:
        raise InputError("the step is in that event already")
    _check_free_to_go(step, source, earlier)
    return combine([_leave(source, {step}, earlier), Corrections(moves=((step, _anchor(target)),))])


def split_event(event: Event, steps: Collection[StepKey], *, earlier: Corrections) -> Corrections:
    """Make a new event of the chosen steps. A name or a fixed order goes where its anchor step goes."""
    if not 0 < len(set(steps)) < len(event.descriptions):
        raise InputError("to split an event, choose some of its steps, but not all")
    left_behind = _leave(event, steps, earlier)
    anchor = next(member.key for member in event.descriptions if member.key in steps)
    return combine([left_behind, Corrections(moves=tuple((step, anchor) for step in sorted(steps)))])


def mark_outside(step: StepKey, *, source: Event, earlier: Corrections) -> Corrections:
    _check_free_to_go(step, source, earlier)
    # Moving it to itself cancels an earlier move, which would contradict.
    return combine([_leave(source, {step}, earlier), Corrections(outside=(step,), moves=((step, step),))])


def _anchor(event: Event, *, avoiding: Collection[StepKey] = ()) -> StepKey:
    """The step most likely to stay in this event in later runs."""
    staying = (member for member in event.descriptions if member.key not in avoiding)
    return min(staying, key=lambda member: (-member.confidence, member.key)).key


def _check_free_to_go(step: StepKey, source: Event, earlier: Corrections) -> None:
    """A single step must not carry off the name or the order of the event that it leaves."""
    if len(source.descriptions) == 1:
        return
    if step in dict(earlier.labels):
        raise InputError(f"the name “{source.label}” is tied to this step; undo that renaming first")
    if any(step in pair for pair in earlier.precedes):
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
    # A step that the clustering put here anchors better than one that was itself moved.
    unmoved = staying - moves.keys()
    anchor = _anchor(event, avoiding=texts.keys() - (unmoved or staying))
    return Corrections(moves=tuple((step, anchor) for step in followers))
