"""A researcher's corrections to a script. Any step of an event names it, since its id does not last."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from scriptloom.annotation.models import Scenario
from scriptloom.annotation.scenarios import scenario_value
from scriptloom.clustering import current_script
from scriptloom.clustering.activity import clustering_jobs
from scriptloom.clustering.job_requests import request_run
from scriptloom.clustering.models import Correction
from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.corrections import edits as engine_edits
from scriptloom.engine.scripts.corrections.anchors import find_stand_ins, reanchor
from scriptloom.engine.scripts.corrections.corrected_script import (
    apply_corrections,
    check_corrections,
    scenario_of,
)
from scriptloom.engine.scripts.formats import corrections_to_dict
from scriptloom.engine.scripts.values import Corrections, Event, StepKey
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job

Kind = Correction.Kind


def rename_event(scenario: Scenario, author: User, event: StepKey, label: str) -> Correction:
    label = " ".join(label.split())
    with _editing(scenario, author) as editor:
        named = editor.event(event)
        if label == named.label and label in dict(editor.earlier.labels).values():
            raise RefusedError("The event has that name already.")
        if any(
            other.label == label and other is not named and not other.rare for other in editor.script.events
        ):
            raise RefusedError(f"Another event is called “{label}”. Merge the two, or choose another name.")
        edit = engine_edits.rename_event(named, label, earlier=editor.earlier)
        change = "Fixed the name" if label == named.label else f"Renamed “{named.label}” to"
        return editor.store(Kind.RENAME, edit, f"{change} “{label}”")


def merge_events(scenario: Scenario, author: User, event: StepKey, other: StepKey) -> Correction:
    with _editing(scenario, author) as editor:
        first, second = editor.event(event), editor.event(other)
        edit = engine_edits.merge_events(first, second, earlier=editor.earlier)
        engine_edits.check_fixed_orders(editor.script, engine_edits.combine([editor.earlier, edit]))
        return editor.store(Kind.MERGE, edit, f"Merged “{first.label}” and “{second.label}”")


def fix_order(scenario: Scenario, author: User, earlier: StepKey, later: StepKey) -> Correction:
    with _editing(scenario, author) as editor:
        first, second = editor.event(earlier), editor.event(later)
        edit = engine_edits.fix_order(first, second, earlier=editor.earlier)
        engine_edits.check_fixed_orders(editor.script, engine_edits.combine([editor.earlier, edit]))
        return editor.store(Kind.ORDER, edit, f"Put “{first.label}” before “{second.label}”")


def split_event(scenario: Scenario, author: User, steps: Collection[StepKey]) -> Correction:
    with _editing(scenario, author) as editor:
        source = editor.source(steps)
        edit = engine_edits.split_event(source, steps, earlier=editor.earlier)
        return editor.store(Kind.SPLIT, edit, f"Split {_quoted(source, steps)} off “{source.label}”")


def move_steps(scenario: Scenario, author: User, steps: Collection[StepKey], to: StepKey) -> Correction:
    with _editing(scenario, author) as editor:
        source, target = editor.source(steps), editor.event(to)
        edit = engine_edits.move_steps(steps, source=source, target=target, earlier=editor.earlier)
        if len(steps) == len(source.descriptions):
            # Moving all of an event's steps merges it.
            merge = engine_edits.merge_events(source, target)
            engine_edits.check_fixed_orders(editor.script, engine_edits.combine([editor.earlier, merge]))
        summary = f"Moved {_quoted(source, steps)} from “{source.label}” to “{target.label}”"
        return editor.store(Kind.MOVE, edit, summary)


def mark_outside(scenario: Scenario, author: User, steps: Collection[StepKey]) -> Correction:
    with _editing(scenario, author) as editor:
        source = editor.source(steps)
        edit = engine_edits.mark_outside(steps, source=source, earlier=editor.earlier)
        return editor.store(Kind.OUTSIDE, edit, f"Marked {_quoted(source, steps)} as outside the script")


def undo_correction(correction: Correction, member: User) -> bool:
    """Return whether a run has used the correction. If so, it shows until the run that this requests."""
    scenario = correction.scenario
    with _editing(scenario, member) as editor:
        standing = scenario.corrections.filter(pk=correction.pk, undone_at=None)
        if not standing.update(undone_by=member, undone_at=timezone.now()):
            raise RefusedError("That correction has been undone already.")
        # Taking back a move revives the step's earlier one, which a later correction may contradict.
        rest = current_script.anchored_edits(current_script.standing_corrections(scenario), editor.esds)
        check_corrections(editor.esds, engine_edits.combine(rest[pk] for pk in rest if pk in editor.edits))
        used = scenario.runs.filter(is_current=True, frozen_at__gte=correction.created_at).exists()
        if used or clustering_jobs(scenario).filter(state=Job.State.RUNNING).exists():
            request_run(scenario)
        return used


@dataclass(frozen=True, slots=True)
class _Editor:
    """The script as it is shown, and the corrections so far, under the scenario's lock."""

    scenario: Scenario
    author: User
    esds: values.Scenario
    script: values.Script
    edits: dict[int, Corrections]

    @property
    def earlier(self) -> Corrections:
        return engine_edits.combine(self.edits.values())

    def event(self, step: StepKey) -> Event:
        for event in self.script.events:
            if any(member.key == step for member in event.descriptions):
                return event
        raise RefusedError("That step is not in the present script. Look at the script again.")

    def source(self, steps: Collection[StepKey]) -> Event:
        if not steps:
            raise RefusedError("Tick at least one step first.")
        return self.event(min(steps))

    def store(self, kind: Kind, edit: Corrections, summary: str) -> Correction:
        # The run may still hold ESDs that have been excluded since.
        after = apply_corrections(self.script, scenario_of(self.script), edit)
        stand_ins = find_stand_ins(edit, self.script, after)
        in_force = reanchor(edit, stand_ins, esds={esd.id for esd in self.esds.esds}, avoiding=())
        if in_force == Corrections():
            raise RefusedError("That is about an excluded ESD, whose steps leave with the next run.")
        check_corrections(self.esds, engine_edits.combine([self.earlier, in_force]))
        return self.scenario.corrections.create(
            kind=kind,
            summary=summary,
            author=self.author,
            edit=corrections_to_dict(edit),
            stand_ins=[[anchor, *others] for anchor, others in stand_ins.items()],
        )


@contextmanager
def _editing(scenario: Scenario, author: User) -> Iterator[_Editor]:
    with transaction.atomic():
        # Without this lock, two corrections made at once could each pass the check and contradict each other.
        Scenario.objects.select_for_update(no_key=True).get(pk=scenario.pk)
        script = current_script.shown_script(scenario)
        if script is None:
            raise RefusedError("There is no script to correct yet.")
        esds = scenario_value(scenario)
        edits = current_script.edits_in_force(current_script.standing_corrections(scenario), esds)
        try:
            yield _Editor(scenario, author, esds, script, edits)
        except InputError as error:
            raise RefusedError(f"{error.cause[0].upper()}{error.cause[1:]}.") from error


def _quoted(event: Event, steps: Collection[StepKey]) -> str:
    first, *others = (member.text for member in event.descriptions if member.key in steps)
    return f"“{first}”" + (f" and {len(others)} more step{'s' * (len(others) > 1)}" if others else "")
