"""A researcher's corrections to a script. Any step of an event names it, since its id does not last."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scriptloom.annotation.models import Scenario
from scriptloom.annotation.scenarios import esds_in_use, scenario_value
from scriptloom.clustering.current_script import (
    corrected_script,
    count_shown_events,
    current_run,
    standing_edits,
)
from scriptloom.clustering.job_requests import request_run
from scriptloom.clustering.models import Correction, Rewording, Run
from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.corrections import edits as engine_edits
from scriptloom.engine.scripts.corrections.bindings import KINDS_WITH_STEPS, Bindings
from scriptloom.engine.scripts.corrections.corrected_script import scenario_of
from scriptloom.engine.scripts.corrections.history import StoredEdit, edits_in_force, esd_checksums, rebind
from scriptloom.engine.scripts.formats.corrections import edit_from_dict, edit_to_dict
from scriptloom.engine.scripts.values import Edit, Event, Script, StepKey
from scriptloom.platform.errors import RefusedError


def rename_event(scenario: Scenario, author: User, event: StepKey, label: str) -> Correction:
    label = " ".join(label.split())
    with editing(scenario, author) as editor:
        named = editor.event(event)
        if label == named.label and label in editor.bindings().names.values():
            raise RefusedError("The event has that name already.")
        if any(
            other.label == label and other is not named and not other.rare for other in editor.script.events
        ):
            raise RefusedError(f"Another event is called “{label}”. Merge the two, or choose another name.")
        change = "Fixed the name" if label == named.label else f"Renamed “{named.label}” to"
        return editor.store(engine_edits.rename_event(named, label), f"{change} “{label}”")


def merge_events(scenario: Scenario, author: User, event: StepKey, other: StepKey) -> Correction:
    with editing(scenario, author) as editor:
        first, second = editor.event(event), editor.event(other)
        edit = engine_edits.merge_events(first, second)
        return editor.store(edit, f"Merged “{first.label}” and “{second.label}”")


def fix_order(scenario: Scenario, author: User, earlier: StepKey, later: StepKey) -> Correction:
    with editing(scenario, author) as editor:
        first, second = editor.event(earlier), editor.event(later)
        edit = engine_edits.fix_order(first, second)
        return editor.store(edit, f"Put “{first.label}” before “{second.label}”")


def allow_either_order(scenario: Scenario, author: User, event: StepKey, other: StepKey) -> Correction:
    with editing(scenario, author) as editor:
        first, second = editor.event(event), editor.event(other)
        edit = engine_edits.allow_either_order(first, second)
        return editor.store(edit, f"Let “{first.label}” and “{second.label}” go in either order")


def split_event(scenario: Scenario, author: User, steps: Collection[StepKey]) -> Correction:
    with editing(scenario, author) as editor:
        source = editor.source(steps)
        edit = engine_edits.split_event(source, steps)
        return editor.store(edit, f"Split {_quoted(source, steps)} off “{source.label}”")


def move_steps(scenario: Scenario, author: User, steps: Collection[StepKey], to: StepKey) -> Correction:
    with editing(scenario, author) as editor:
        source, target = editor.source(steps), editor.event(to)
        edit = engine_edits.move_steps(steps, source=source, target=target)
        summary = f"Moved {_quoted(source, steps)} from “{source.label}” to “{target.label}”"
        return editor.store(edit, summary, kind=Correction.Kind.MOVE)


def mark_outside(scenario: Scenario, author: User, steps: Collection[StepKey]) -> Correction:
    with editing(scenario, author) as editor:
        source = editor.source(steps)
        edit = engine_edits.mark_outside(steps, source=source)
        return editor.store(edit, f"Marked {_quoted(source, steps)} as outside the script")


@transaction.atomic
def undo_correction(correction: Correction, member: User) -> bool:
    """The script becomes what the other corrections alone would have made of it.

    Returns whether that takes a new run, which is then requested: see `built_in_corrections`.
    """
    scenario = correction.scenario
    _lock(scenario)
    standing = scenario.corrections.filter(pk=correction.pk, undone_at=None)
    if not standing.update(undone_by=member, undone_at=timezone.now()):
        raise RefusedError("That correction has been undone already.")
    run = current_run(scenario)
    if run is None:
        return False
    _rebind_after(correction, run)
    count_shown_events(scenario)
    if needs_run := built_in_corrections(run).filter(pk=correction.pk).exists():
        request_run(scenario)
    return needs_run


def built_in_corrections(run: Run) -> QuerySet[Correction]:
    """Those that cannot be taken out of the run again. Release 0.1.0 kept no script without them."""
    used = run.scenario.corrections.filter(created_at__lte=run.frozen_at)
    return used.exclude(undone_at__lte=run.frozen_at) if run.uncorrected is None else used.none()


def resting_corrections(scenario: Scenario) -> dict[int, str]:
    """Why a correction that stands has no effect, by its id."""
    esds, standing = scenario_value(scenario), standing_edits(scenario)
    in_force, names = edits_in_force(standing, esds), {esd.id for esd in esds.esds}
    return {
        pk: "Resting while an ESD is excluded or replaced" if pk in in_force else "Resting since an undo"
        for pk in standing
        if pk not in in_force or not _is_about(in_force[pk], names)
    }


@dataclass(frozen=True, slots=True)
class Editor:
    """The script as it is shown, under the scenario's lock."""

    scenario: Scenario
    author: User
    run: Run
    script: Script

    def event(self, step: StepKey) -> Event:
        for event in self.script.events:
            if any(member.key == step for member in event.descriptions):
                return event
        raise RefusedError("That step is not in the present script. Look at the script again.")

    def source(self, steps: Collection[StepKey]) -> Event:
        if not steps:
            raise RefusedError("Tick at least one step first.")
        return self.event(min(steps))

    def bindings(self) -> Bindings:
        labels = {step.key: event.label for event in self.script.events for step in event.descriptions}
        edits = edits_in_force(standing_edits(self.scenario), scenario_of(self.script))
        return Bindings(
            edits.values(), lambda step: f"“{labels[step]}”" if step in labels else "an excluded ESD's event"
        )

    def store(self, edit: Edit, summary: str, *, kind: str = "") -> Correction:
        checksums = esd_checksums(scenario_of(self.script))
        self.bindings().add(replace(edit, esds=tuple(checksums)))
        # The run may still hold ESDs that have been excluded since.
        if not _is_about(edit, set(esds_in_use(self.scenario).values_list("name", flat=True))):
            raise RefusedError("That is about an excluded ESD, whose steps leave with the next run.")
        correction = self.scenario.corrections.create(
            kind=kind or edit.kind,
            summary=summary,
            author=self.author,
            run_number=self.run.number,
            seen_edit=edit_to_dict(edit),
            checksums=checksums,
        )
        count_shown_events(self.scenario)
        return correction


@contextmanager
def editing(scenario: Scenario, author: User) -> Iterator[Editor]:
    with transaction.atomic():
        _lock(scenario)
        run = current_run(scenario)
        if run is None:
            raise RefusedError("There is no script to correct yet.")
        try:
            yield Editor(scenario, author, run, corrected_script(scenario, run))
        except InputError as error:
            raise RefusedError(f"{error.cause[0].upper()}{error.cause[1:]}.") from error


def _lock(scenario: Scenario) -> None:
    """Without it, two corrections made at once could each pass the check and contradict each other."""
    Scenario.objects.select_for_update(no_key=True).get(pk=scenario.pk)


def _rebind_after(undone: Correction, current: Run) -> None:
    """Later corrections saw the events as the undone one had left them, and must not keep them so."""
    runs = undone.scenario.runs.defer("inputs")
    earlier: dict[int, StoredEdit] = {}
    wordings = Rewording.wordings(undone.scenario)
    run = current
    for row in undone.scenario.corrections.filter(undone_at=None).order_by("pk"):
        if row.pk > undone.pk:
            if run.number != row.run_number:
                run = runs.filter(number=row.run_number).first() or current
            edit = edit_to_dict(rebind(edit_from_dict(row.seen_edit), run.uncorrected_script, earlier))
            if edit != (row.rebound_edit or row.seen_edit):
                row.rebound_edit = edit
                row.save(update_fields=["rebound_edit"])
        earlier[row.pk] = row.stored_edit(wordings)


def _is_about(edit: Edit, esds: Collection[str]) -> bool:
    """Whether these ESDs have the steps that the edit needs to make a difference."""
    needed = [edit.steps] if edit.kind in KINDS_WITH_STEPS else edit.events
    return all(any(step.esd in esds for step in steps) for steps in needed)


def _quoted(event: Event, steps: Collection[StepKey]) -> str:
    first, *others = (member.text for member in event.descriptions if member.key in steps)
    return f"“{first}”" + (f" and {len(others)} more step{'s' * (len(others) > 1)}" if others else "")
