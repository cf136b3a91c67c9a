"""What changed between two scripts of one scenario. Every run makes new events, so steps tie them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from scriptloom.engine.scripts.evaluation.scores import event_ids
from scriptloom.engine.scripts.values import Event, Script, StepKey


@dataclass(frozen=True, slots=True)
class Comparison:
    """The changes from an earlier script to a later one. The lists of events leave rare ones out.

    moved: steps of both scripts that did not stay with their event. Each earlier event lives on in at most
        one later event, so a merge or a split moves the steps of the smaller part.
    moved_share: their share of the steps of both scripts, from 0 to 1; 1 if the scripts share no step.
    added_steps, removed_steps: how many steps only the later script has, and only the earlier one.
    appeared: later events that continue no earlier one and came of no split.
    vanished: earlier events that live on in no later one and went into no merge.
    merged: earlier events, and the later event that holds most of each.
    split: an earlier event, and the later events that each came mostly from it.
    reordered: later events (first, second) that used to stand in the opposite order.
    """

    moved: tuple[StepKey, ...]
    moved_share: float
    added_steps: int
    removed_steps: int
    appeared: tuple[Event, ...]
    vanished: tuple[Event, ...]
    merged: tuple[tuple[tuple[Event, ...], Event], ...]
    split: tuple[tuple[Event, tuple[Event, ...]], ...]
    reordered: tuple[tuple[Event, Event], ...]


def compare_scripts(before: Script, after: Script) -> Comparison:
    old_ids, new_ids = event_ids(before), event_ids(after)
    shared = sorted(old_ids.keys() & new_ids.keys())
    overlaps = Counter((old_ids[key], new_ids[key]) for key in shared)
    successors = _successors(overlaps)
    moved = tuple(key for key in shared if successors.get(old_ids[key]) != new_ids[key])

    old, new = _main_events(before), _main_events(after)
    merges = _gathered(overlaps, old, new)
    splits = _gathered(Counter({(b, a): size for (a, b), size in overlaps.items()}), new, old)
    lasting = {earlier: later for earlier, later in successors.items() if earlier in old and later in new}
    old_explained = {*lasting, *splits, *(event.id for parts in merges.values() for event in parts)}
    new_explained = {*lasting.values(), *merges, *(event.id for parts in splits.values() for event in parts)}
    old_order = {(lasting[a], lasting[b]) for a, b in before.precedes if a in lasting and b in lasting}
    return Comparison(
        moved=moved,
        moved_share=len(moved) / len(shared) if shared else 1.0,
        added_steps=len(new_ids) - len(shared),
        removed_steps=len(old_ids) - len(shared),
        appeared=tuple(event for event in new.values() if event.id not in new_explained),
        vanished=tuple(event for event in old.values() if event.id not in old_explained),
        merged=tuple((parts, new[whole]) for whole, parts in merges.items()),
        split=tuple((old[whole], parts) for whole, parts in splits.items()),
        reordered=tuple((new[a], new[b]) for a, b in after.precedes if (b, a) in old_order),
    )


def _main_events(script: Script) -> dict[int, Event]:
    return {event.id: event for event in script.events if not event.rare}


def _successors(overlaps: Counter[tuple[int, int]]) -> dict[int, int]:
    """Pair earlier events with later ones, one to one, the largest overlaps first."""
    successors: dict[int, int] = {}
    taken = set()
    for (earlier, later), _ in overlaps.most_common():
        if earlier not in successors and later not in taken:
            successors[earlier] = later
            taken.add(later)
    return successors


def _gathered(
    overlaps: Counter[tuple[int, int]], parts: dict[int, Event], wholes: dict[int, Event]
) -> dict[int, tuple[Event, ...]]:
    """The wholes that hold most of the steps of each of several parts, with those parts."""
    sizes: Counter[int] = Counter()
    for (part, _), size in overlaps.items():
        sizes[part] += size
    gathered = defaultdict(list)
    for (part, whole), size in sorted(overlaps.items()):
        if part in parts and whole in wholes and 2 * size > sizes[part]:
            gathered[whole].append(parts[part])
    return {whole: tuple(events) for whole, events in gathered.items() if len(events) > 1}
