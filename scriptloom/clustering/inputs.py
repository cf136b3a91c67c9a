"""Freezing what a run uses, so that it can be exported and repeated."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from scriptloom.annotation.alignment.statistics import check_grades
from scriptloom.annotation.models import Answer, Scenario
from scriptloom.annotation.scenarios import scenario_value
from scriptloom.clustering.current_script import standing_edits
from scriptloom.clustering.models import Run
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.corrections.history import edits_in_force
from scriptloom.engine.scripts.formats import corrections_from_dict, corrections_to_dict
from scriptloom.engine.scripts.settings import Settings

_FILE_OPTIONS = {"weights", "vectors", "centroid_vectors"}


@dataclass(frozen=True, slots=True)
class Inputs:
    scenario: values.Scenario
    answers: list[values.Answer]
    corrections: values.Corrections
    settings: Settings
    frozen_at: datetime

    @property
    def options(self) -> dict[str, Any]:
        left_out = _FILE_OPTIONS if self.settings.check_grades else {*_FILE_OPTIONS, "check_grades"}
        return {name: value for name, value in asdict(self.settings).items() if name not in left_out}


def freeze_inputs(scenario: Scenario, settings: Settings) -> Inputs:
    """From here on, the answers that it holds can no longer be corrected."""
    frozen_at = timezone.now()
    value = scenario_value(scenario)
    counted = Answer.objects.filter(question__scenario=scenario, state=Answer.State.COUNTED)
    unread = counted.filter(read=False)
    with transaction.atomic():
        if connection.features.has_select_for_update:
            # In the order in which corrections and exclusions lock answers, to avoid a deadlock.
            list(unread.select_for_update(of=["self"], no_key=True).order_by("pk").values_list("pk", "read"))
        unread.update(read=True)
    rows = counted.filter(read=True).values_list(
        "question__source_esd__name",
        "question__source_step",
        "question__target_esd__name",
        "worker__pseudonym",
        "choice",
    )
    names = {esd.id for esd in value.esds}
    answers = [_answer(scenario.name, *row) for row in rows.order_by("pk") if {row[0], row[2]} <= names]
    if settings.votes == "single":
        settings = replace(settings, check_grades=check_grades(counted.values("worker")))
    return Inputs(value, answers, corrections_of(scenario, value), settings, frozen_at)


def corrections_of(scenario: Scenario, in_use: values.Scenario) -> values.Corrections:
    """The edits and verdicts that hold among these ESDs."""
    names = {esd.id for esd in in_use.esds}
    judged = scenario.questions.exclude(verdict="").order_by("pk")
    rows = judged.values_list("source_esd__name", "source_step", "target_esd__name", "verdict")
    verdicts = tuple(
        (values.Question(scenario.name, source, step, target), verdict)
        for source, step, target, verdict in rows
        if {source, target} <= names
    )
    edits = edits_in_force(standing_edits(scenario), in_use)
    return values.Corrections(verdicts=verdicts, edits=tuple(edits.values()))


def inputs_to_json(inputs: Inputs) -> dict[str, Any]:
    return {
        "scenario": inputs.scenario.name,
        "esds": [[esd.id, [[step.number, step.text] for step in esd.steps]] for esd in inputs.scenario.esds],
        "answers": [_answer_row(answer) for answer in inputs.answers],
        "corrections": corrections_to_dict(inputs.corrections),
    }


def inputs_of(run: Run) -> Inputs:
    name = run.inputs["scenario"]
    esds = (values.Esd(esd, tuple(values.Step(*step) for step in steps)) for esd, steps in run.inputs["esds"])
    return Inputs(
        scenario=values.Scenario(name, tuple(esds)),
        answers=[_answer(name, *row) for row in run.inputs["answers"]],
        corrections=corrections_from_dict(run.inputs["corrections"]),
        settings=Settings(**run.options),
        frozen_at=run.frozen_at,
    )


def _answer(scenario: str, source: str, step: int, target: str, worker: str, choice: str) -> values.Answer:
    return values.Answer(values.Question(scenario, source, step, target), worker, choice)


def _answer_row(answer: values.Answer) -> list[str | int]:
    question = answer.question
    return [question.source_esd, question.source_step, question.target_esd, answer.worker, answer.choice]
