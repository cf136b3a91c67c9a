"""Seeded sequences of corrections, undos, changes to the data and runs, checked after every step."""

import io
import json
import random
import zipfile
from dataclasses import dataclass

import pytest

from scriptloom.annotation.scenario_edits import correct_step, join_scenarios
from scriptloom.clustering import corrections, current_script
from scriptloom.clustering.current_script import current_run, shown_script
from scriptloom.clustering.inputs import inputs_of
from scriptloom.clustering.models import Correction
from scriptloom.clustering.runs import recluster, restore_run
from scriptloom.dashboard.exports import export
from scriptloom.dashboard.exports.runs import export_run
from scriptloom.dashboard.overview.scenarios import scenario_rows
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts import formats
from scriptloom.engine.scripts.corrections.edits import steps_of
from scriptloom.engine.scripts.induction import induce_script
from scriptloom.engine.scripts.values import StepKey
from scriptloom.platform.errors import RefusedError
from tests.support.factories import TEA, make_scenario, owner_of
from tests.support.runs import make_run
from tests.support.uploads import ANSWER_HEADER, import_files, undo

STEPS = 50
ON_TWO_EVENTS = {
    "merge": corrections.merge_events,
    "order": corrections.fix_order,
    "either": corrections.allow_either_order,
}


@dataclass
class Made:
    """A correction, with the steps that must share an event because of it, and the scripts around it."""

    correction: Correction
    groups: list[set]
    touched: set
    run: int
    before: object
    earlier: list[int]
    label: str = ""


class Researcher:
    def __init__(self, scenario, seed):
        self.scenario, self.author, self.random = scenario, owner_of(scenario.project), random.Random(seed)
        self.standing = []
        self.rewordings = []
        self.joins = 0
        # The right event of each step, by the ESD's row, since its id and its text change.
        self.events = {esd.pk: list(TEA[esd.name].values()) for esd in scenario.esds.all()}
        scenario.esds.filter(name="d").update(excluded=True)
        self.exports = {}
        self.remember(make_run(scenario))

    def remember(self, run):
        self.exports[run.pk] = exported_files(run)

    def some_esds(self, count):
        return self.random.sample(list(self.scenario.esds.order_by("pk")), count)

    def correct(self):
        script = shown_script(self.scenario)
        events = [steps_of(event) for event in script.events if not event.outside]
        first, second = self.random.choice(events), self.random.choice(events)
        chosen = set(self.random.sample(first, self.random.randint(1, min(2, len(first)))))
        kind = self.random.choice([*ON_TWO_EVENTS, "rename", "move", "split", "outside"])
        who, label = (self.scenario, self.author), ""
        try:
            if kind in ON_TWO_EVENTS:
                correction = ON_TWO_EVENTS[kind](*who, first[0], second[0])
                groups = [{*first, *second}] if kind == "merge" else [set(first), set(second)]
            elif kind == "rename":
                label = f"name {self.scenario.corrections.count()}"
                correction, groups = corrections.rename_event(*who, first[0], label), [set(first)]
            elif kind == "move":
                correction = corrections.move_steps(*who, chosen, second[0])
                groups = [set(first) - chosen, set(second) | chosen]
            elif kind == "split":
                correction, groups = corrections.split_event(*who, chosen), [set(first) - chosen, chosen]
            else:
                correction = corrections.mark_outside(*who, chosen)
                groups = [set(first) - chosen, *({step} for step in chosen)]
        except RefusedError:
            assert shown_script(self.scenario) == script
            return
        touched = set().union(*groups)
        untouched = {group for group in grouping(script) if not group & touched}
        assert grouping(shown_script(self.scenario)) == untouched | set(map(frozenset, filter(None, groups)))
        run = current_run(self.scenario).number
        self.standing.append(Made(correction, groups, touched, run, script, self.standing_ids(), label))

    def undo(self):
        if not self.standing:
            return
        index = self.random.randrange(len(self.standing))
        undone = self.standing.pop(index)
        assert corrections.undo_correction(undone.correction, self.author) is False
        # Later corrections of these events no longer see them as they did, nor those that build on them.
        changed = set(undone.touched)
        for later in self.standing[index:]:
            if later.touched & changed or later.run != undone.run:
                changed |= later.touched
                later.groups = None
        as_it_was = (current_run(self.scenario).number, self.standing_ids()) == (undone.run, undone.earlier)
        if as_it_was and undone.before:
            assert shown_script(self.scenario) == undone.before

    def answer(self):
        source, target = self.some_esds(2)
        question = f"{self.scenario.name},{source.name},{self.random.randint(1, 5)},{target.name}"
        choice = self.random.randint(1, 5)
        rows = "".join(f"{question},w{self.random.randrange(10**6)},{choice}\n" for _ in range(3))
        import_files(self.scenario.project, {"answers.csv": ANSWER_HEADER + rows})

    def exclude(self):
        self.scenario.esds.update(excluded=False)
        for esd in self.some_esds(self.random.randint(0, 2)):
            self.scenario.esds.filter(pk=esd.pk).update(excluded=True)

    def reword_on_the_site(self):
        [esd] = self.some_esds(1)
        correct_step(esd, 2, f"{esd.text_of(2)} again")

    def reword_by_import(self):
        [esd] = self.some_esds(1)
        rows = (f"{self.scenario.name},{esd.name},{number},{text}s\n" for number, text in esd.steps)
        files = {"esds.csv": "scenario,esd,step,text\n" + "".join(rows)}
        self.rewordings.append(import_files(self.scenario.project, files, on_change="replace"))
        assert self.scenario.esds.get(name=esd.name).pk == esd.pk

    def undo_an_import(self):
        if self.rewordings:
            undo(self.rewordings.pop(self.random.randrange(len(self.rewordings))))

    def join(self):
        """To a scenario that has one of its ids, for another ESD."""
        [esd] = self.some_esds(1)
        self.joins += 1
        steps = {f"{text} ({self.joins})": event for text, event in TEA["b"].items()}
        target = make_scenario(self.scenario.project, f"tea {self.joins}", {esd.name: steps})
        self.events[target.esds.get().pk] = list(steps.values())
        run = current_run(self.scenario)
        join_scenarios(self.scenario, target)
        self.scenario, new_id = target, target.esds.get(pk=esd.pk).name

        def renamed(steps):
            return {StepKey(new_id if step.esd == esd.name else step.esd, step.step) for step in steps}

        for made in self.standing:
            made.correction.refresh_from_db()
            made.groups = made.groups and list(map(renamed, made.groups))
            made.touched, made.before = renamed(made.touched), None
        restore_run(target.runs.get(pk=run.pk))

    def run_with_errors(self):
        events = sorted({event for steps in TEA.values() for event in steps.values()})
        esds = {
            esd.name: {
                text: self.random.choice([event, event, self.random.choice(events)])
                for text, event in zip(esd.texts, self.events[esd.pk], strict=True)
            }
            for esd in self.scenario.esds.order_by("pk")
        }
        run = make_run(self.scenario, esds)
        assert shown_script(self.scenario) == run.script
        self.remember(run)

    def run_the_model(self):
        recluster(self.scenario)
        run = current_run(self.scenario)
        inputs = inputs_of(run)
        file = SourceFile("c.json", formats.corrections_to_json({"tea": inputs.corrections}).encode())
        again = induce_script(
            inputs.scenario, inputs.answers, corrections=formats.read_corrections(file)["tea"]
        )
        assert shown_script(self.scenario) == run.script == again
        self.remember(run)

    def restore(self):
        run = self.random.choice(list(self.scenario.runs.order_by("number")))
        restore_run(run)
        assert exported_files(run) == self.exports[run.pk]

    def restart(self):
        before = shown_script(self.scenario)
        current_script._apply_cached.cache_clear()
        assert shown_script(self.scenario) == before

    def standing_ids(self):
        return [made.correction.pk for made in self.standing]

    def check(self):
        script = shown_script(self.scenario)
        events = {step.key: event for event in script.events for step in event.descriptions}
        assert len(events) == sum(
            len(esd.steps) for esd in inputs_of(current_run(self.scenario)).scenario.esds
        )
        assert len({event.label for event in script.events}) == len(script.events)
        exported = json.loads(export(self.scenario.project, "scripts.json").content)["scripts"]
        assert exported == [formats.script_to_dict(script)]
        assert scenario_rows(self.scenario.project)[0].events == sum(
            not event.rare for event in script.events
        )
        if not self.standing:
            assert script == current_run(self.scenario).uncorrected_script

        # A correction holds in full until a later one is about the same steps, or may be after an undo.
        touched_later = set()
        for made in reversed(self.standing):
            if made.groups is None:
                break
            if not made.touched & touched_later:
                self.check_holds(made, script, events)
            touched_later |= made.touched

    def check_holds(self, made, script, events):
        found = [{events[step] for step in group if step in events} for group in made.groups]
        assert all(len(homes) <= 1 for homes in found)
        present = [event for homes in found for event in homes]
        assert len(set(present)) == len(present)
        ids = tuple(event.id for event in present)
        if len(present) == len(found):
            kind = made.correction.kind
            assert kind != "rename" or present[0].label == made.label
            assert kind != "order" or (ids in script.precedes and tuple(sorted(ids)) not in script.flexible)
            assert kind != "either" or tuple(sorted(ids)) in script.flexible
            assert kind != "outside" or all(event.outside for event in present[1:])


def grouping(script):
    return {frozenset(steps_of(event)) for event in script.events}


def exported_files(run):
    """The files that repeat the run, but for the scenario's name."""
    files = zipfile.ZipFile(io.BytesIO(export_run(run.scenario.runs.get(pk=run.pk)).content))
    names = ("esds.csv", "answers.csv", "corrections.json", "script.json")
    return [files.read(name).decode().replace(run.scenario.name, "") for name in names]


@pytest.mark.parametrize("seed", range(3))
def test_corrections_hold_through_any_sequence(scenario, seed):
    researcher = Researcher(scenario, seed)
    actions = {
        "correct": 16,
        "undo": 3,
        "run_with_errors": 4,
        "restore": 4,
        "exclude": 2,
        "reword_by_import": 2,
    }
    actions |= dict.fromkeys(
        ["answer", "run_the_model", "restart", "reword_on_the_site", "undo_an_import", "join"], 1
    )

    for action in researcher.random.choices(list(actions), list(actions.values()), k=STEPS):
        getattr(researcher, action)()
        researcher.check()

    assert researcher.scenario.corrections.count() > 5
    while researcher.standing:
        researcher.undo()
        researcher.check()
