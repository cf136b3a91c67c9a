"""Keeping an edit in force when the ESD of one of its anchor steps is no longer in use."""

from collections.abc import Collection, Mapping, Sequence

from scriptloom.engine.scripts.evaluation.scores import event_ids
from scriptloom.engine.scripts.values import Corrections, Script, StepKey

MOST_STAND_INS = 30

StandIns = Mapping[StepKey, Sequence[StepKey]]
Pairs = tuple[tuple[StepKey, StepKey], ...]


def find_stand_ins(edit: Corrections, before: Script, after: Script) -> dict[StepKey, list[StepKey]]:
    """For each anchor of the edit, the steps that share its event both before and after, the surest first."""
    anchors = [
        *(step for pair in (*edit.together, *edit.precedes) for step in pair),
        *(step for step, _ in edit.labels),
        *(anchor for _, anchor in edit.moves),
    ]
    events = {member.key: event for event in before.events for member in event.descriptions}
    later = event_ids(after)
    return {
        anchor: [
            member.key
            for member in events[anchor].descriptions
            if member.key != anchor and later[member.key] == later[anchor]
        ][:MOST_STAND_INS]
        for anchor in anchors
    }


def reanchor(
    edit: Corrections, stand_ins: StandIns, *, esds: Collection[str], avoiding: Collection[StepKey]
) -> Corrections:
    """The edit within these ESDs. What it says of a step that is gone, and has no stand-in, is left out."""

    def anchor(step: StepKey) -> StepKey | None:
        if step.esd in esds:
            return step
        return next((key for key in stand_ins.get(step, ()) if key.esd in esds and key not in avoiding), None)

    def anchored(pairs: Pairs) -> Pairs:
        return tuple((a, b) for first, second in pairs if (a := anchor(first)) and (b := anchor(second)))

    return Corrections(
        together=anchored(edit.together),
        apart=anchored(edit.apart),
        precedes=anchored(edit.precedes),
        moves=anchored(tuple(move for move in edit.moves if move[0].esd in esds)),
        outside=tuple(step for step in edit.outside if step.esd in esds),
        labels=tuple((key, label) for step, label in edit.labels if (key := anchor(step))),
    )
