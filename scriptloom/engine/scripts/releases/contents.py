"""What a release holds of one scenario, and leaving texts out of it so that the rest still fits together."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

from scriptloom.engine.scripts.answers.choices import gaps, named_step
from scriptloom.engine.scripts.corrections.history import StoredEdit, edits_in_force, esd_checksums
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import (
    Answer,
    Corrections,
    Edit,
    Esd,
    GoldStep,
    Question,
    Scenario,
    StepKey,
)

IsOut = Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class Contents:
    """Of the kinds of correction, only those that the site makes are kept: verdicts and edits."""

    scenario: Scenario
    answers: tuple[Answer, ...]
    gold: tuple[GoldStep, ...]
    corrections: Corrections
    settings: Settings

    @property
    def steps(self) -> set[StepKey]:
        return {StepKey(esd.id, step.number) for esd in self.scenario.esds for step in esd.steps}


def without_texts(contents: Contents, *, step_is_out: IsOut, label_is_out: IsOut) -> Contents:
    """Other steps keep their numbers. Nothing that remains names a step or an ESD that is not there.

    A question goes with its source step, and with a step that anyone chose, since the other votes alone would
    mislead. An event that a researcher named gets a label of its own again, and a gold event a number.
    """
    before = contents.scenario
    esds = (replace(e, steps=tuple(s for s in e.steps if not step_is_out(s.text))) for e in before.esds)
    after = replace(before, esds=tuple(esd for esd in esds if esd.steps))
    contents = replace(contents, scenario=after)
    steps, new_gaps = contents.steps, _new_gaps(before, after)
    choices = [*((one.question, one.choice) for one in contents.answers), *contents.corrections.verdicts]
    lost = {
        question
        for question, choice in choices
        if (question.source_esd, question.source_step) not in steps
        or question.target_esd not in new_gaps
        or (named_step(choice) is not None and (question.target_esd, named_step(choice)) not in steps)
    }

    def choice_now(question: Question, choice: str) -> str:
        return new_gaps[question.target_esd].get(choice, choice)

    answers = (
        replace(answer, choice=choice_now(answer.question, answer.choice))
        for answer in contents.answers
        if answer.question not in lost
    )
    verdicts = (
        (question, choice_now(question, choice))
        for question, choice in contents.corrections.verdicts
        if question not in lost
    )
    return replace(
        contents,
        answers=tuple(answers),
        gold=tuple(_gold(contents, label_is_out)),
        corrections=Corrections(verdicts=tuple(verdicts), edits=_edits(contents, label_is_out)),
    )


def renamed(contents: Contents, name: str, ids: Mapping[str, str]) -> Contents:
    """With this name for the scenario, and these ids for its ESDs."""

    def question(old: Question) -> Question:
        return Question(name, ids[old.source_esd], old.source_step, ids[old.target_esd])

    def keys(old: tuple[StepKey, ...]) -> tuple[StepKey, ...]:
        return tuple(StepKey(ids[esd], step) for esd, step in old)

    edits = (
        Edit(e.kind, tuple(map(keys, e.events)), keys(e.steps), e.label, tuple(ids[esd] for esd in e.esds))
        for e in contents.corrections.edits
    )
    verdicts = ((question(old), choice) for old, choice in contents.corrections.verdicts)
    return replace(
        contents,
        scenario=Scenario(name, tuple(Esd(ids[esd.id], esd.steps) for esd in contents.scenario.esds)),
        answers=tuple(replace(answer, question=question(answer.question)) for answer in contents.answers),
        gold=tuple(replace(step, scenario=name, esd=ids[step.esd]) for step in contents.gold),
        corrections=Corrections(verdicts=tuple(verdicts), edits=tuple(edits)),
    )


def _new_gaps(before: Scenario, after: Scenario) -> dict[str, dict[str, str]]:
    """For each ESD that remains, what each of its gaps is called now. Those round a lost step are one."""
    earlier = {esd.id: [step.number for step in esd.steps] for esd in before.esds}
    names = {}
    for esd in after.esds:
        old, new = earlier[esd.id], [step.number for step in esd.steps]
        remaining = gaps(new)
        names[esd.id] = {
            gap: remaining[len(set(old[:place]).intersection(new))] for place, gap in enumerate(gaps(old))
        }
    return names


def _gold(contents: Contents, label_is_out: IsOut) -> Iterator[GoldStep]:
    steps = contents.steps
    kept = [step for step in contents.gold if (step.esd, step.step) in steps]
    events = dict.fromkeys(step.event for step in kept if step.event)
    free = (name for number in count(1) if (name := f"event {number}") not in events)
    names = {event: next(free) if label_is_out(event) else event for event in events}
    return (replace(step, event=step.event and names[step.event]) for step in kept)


def _edits(contents: Contents, label_is_out: IsOut) -> tuple[Edit, ...]:
    steps, checksums = contents.steps, esd_checksums(contents.scenario)
    stored = {}
    for number, edit in enumerate(contents.corrections.edits):
        *events, chosen = (tuple(key for key in keys if key in steps) for keys in (*edit.events, edit.steps))
        if any(events) and not label_is_out(edit.label):
            seen = {esd: [checksums[esd]] for esd in edit.esds if esd in checksums}
            stored[number] = StoredEdit(replace(edit, events=tuple(events), steps=chosen), seen)
    # With fewer steps, two edits can contradict each other.
    return tuple(edits_in_force(stored, contents.scenario).values())
