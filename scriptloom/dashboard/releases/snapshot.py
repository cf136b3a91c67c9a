"""All that a release is made from, read once, so that what is searched is what is published."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from hashlib import sha256
from typing import NamedTuple

from scriptloom.annotation.alignment.statistics import check_grades
from scriptloom.annotation.models import Scenario
from scriptloom.annotation.scenarios import scenario_value
from scriptloom.annotation.withdrawal import withdrawn_words
from scriptloom.clustering.inputs import corrections_of
from scriptloom.dashboard.exports import tables
from scriptloom.dashboard.releases.details import Details
from scriptloom.dashboard.releases.fieldwork import Fieldwork, fieldwork_of
from scriptloom.dashboard.releases.questionnaire import published_answers
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.releases.contents import Contents, without_texts
from scriptloom.engine.scripts.settings import Settings
from scriptloom.platform.models import Project

CONSENT, QUESTIONNAIRE = "The consent text", "The questionnaire"
# A member's user name may be their e-mail address.
_MEMBER = re.compile(r"\bby .*? on (?=\d{4}-\d\d-\d\d)")


class Origin(NamedTuple):
    """Of an ESD. `author` is a pseudonym, or empty."""

    author: str
    imported: bool


@dataclass(frozen=True, slots=True)
class Part:
    """One scenario. `imported_answers` holds the question and the worker of each."""

    contents: Contents
    origins: dict[str, Origin]
    imported_answers: tuple[tuple[values.Question, str], ...]
    gold_origin: str

    @property
    def name(self) -> str:
        return self.contents.scenario.name

    @property
    def workers(self) -> set[str]:
        authors = (self.origins[esd.id].author for esd in self.contents.scenario.esds)
        return {*filter(None, authors), *(answer.worker for answer in self.contents.answers)}


@dataclass(frozen=True, slots=True)
class Snapshot:
    parts: list[Part]
    fieldwork: Fieldwork
    questionnaire: list[tuple[str, str]]

    @property
    def digest(self) -> str:
        return sha256(json.dumps(self, default=_as_json).encode()).hexdigest()

    @property
    def workers(self) -> set[str]:
        return {worker for part in self.parts for worker in part.workers}

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each text that a release would take from the project, and where it stands."""
        for part in self.parts:
            contents, within = part.contents, f"in “{part.name}”"
            yield part.name, "A scenario’s name"
            yield from ((s.text, f"A step {within}") for esd in contents.scenario.esds for s in esd.steps)
            yield from ((e.label, f"An event’s name {within}") for e in contents.corrections.edits if e.label)
            yield from ((step.event, f"A gold event {within}") for step in contents.gold if step.event)
            yield part.gold_origin, f"The origin of the gold events {within}"
        for terms in self.fieldwork.terms:
            yield from ((line, CONSENT) for line in (*terms.text.splitlines(), *terms.statements))
        yield from ((text, QUESTIONNAIRE) for row in self.questionnaire for text in row)


def take_snapshot(project: Project, details: Details) -> Snapshot:
    """Without withdrawn and excluded work, and without scenarios that have no ESD in use."""
    parts = [part for scenario in project.scenarios.order_by("pk") if (part := _part(scenario))]
    parts.sort(key=lambda part: part.name)
    workers = {worker for part in parts for worker in part.workers}
    answers = published_answers(project, workers, details.questionnaire_consents)
    return Snapshot(parts, fieldwork_of(project), answers)


def _as_json(value: object) -> object:
    return [getattr(value, one.name) for one in fields(value)] if is_dataclass(value) else str(value)


def _part(scenario: Scenario) -> Part | None:
    value, alone = scenario_value(scenario), Scenario.objects.filter(pk=scenario.pk)
    if not value.esds:
        return None
    contents = Contents(
        scenario=value,
        answers=tuple(tables.answers_of(alone)),
        gold=tuple(tables.gold_of(alone)),
        corrections=corrections_of(scenario, value),
        settings=_settings(scenario),
    )
    # An event is often named after one of its steps, whose author may have withdrawn since.
    withdrawn = withdrawn_words(scenario)
    rows = scenario.esds.order_by("pk").values_list("name", "author__pseudonym", "writing")
    imported = tables.votes_of(alone).filter(lease=None).order_by("pk")
    places = ("question__source_esd__name", "question__source_step", "question__target_esd__name")
    return Part(
        contents=without_texts(contents, step_is_out=lambda text: False, label_is_out=withdrawn.covers),
        origins={name: Origin(author or "", writing is None) for name, author, writing in rows},
        imported_answers=tuple(
            (values.Question(scenario.name, *place), worker)
            for *place, worker in imported.values_list(*places, "worker__pseudonym")
        ),
        gold_origin=_MEMBER.sub("by a member of the project on ", scenario.gold_origin),
    )


def _settings(scenario: Scenario) -> Settings:
    """Those of the script that the scenario shows, with today's grades."""
    options = scenario.runs.filter(is_current=True).values_list("options", flat=True).first()
    settings = Settings(**options or {})
    if settings.votes != "single":
        return settings
    workers = tables.votes_of(Scenario.objects.filter(pk=scenario.pk)).values("worker")
    return replace(settings, check_grades=check_grades(workers) or None)
