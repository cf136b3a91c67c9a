"""What a worker's withdrawal does to their ESDs, and erasing those and their answers."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from scriptloom.annotation.collection.exclusions import exclude_esd
from scriptloom.annotation.models import (
    Answer,
    Esd,
    Flag,
    GoldStep,
    ImportRecord,
    Question,
    Scenario,
    Writing,
)
from scriptloom.annotation.redaction import ERASED, Redaction
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR
from scriptloom.annotation.signals import erasing_work
from scriptloom.crowd.models import Worker


def withdraw_esds(worker: Worker) -> None:
    """No replacement is offered, since that would spend money on nobody's say."""
    for esd in worker.esds.select_related("scenario"):
        exclude_esd(esd)


def erase_answers(worker: Worker) -> None:
    answers = Answer.with_staged.filter(worker=worker)
    imported = set(answers.filter(lease=None).values_list("pk", flat=True))
    for record in _records(worker).only("answers") if imported else ():
        record.answers = [entry for entry in record.answers if entry["id"] not in imported]
        record.save(update_fields=["answers"])
    answers.delete()


def erase_esds(worker: Worker) -> None:
    """Each stays as an empty shell, for the answers that other workers gave about it."""
    withdraw_esds(worker)
    esds = list(worker.esds.all())
    others = Esd.objects.filter(scenario__in={esd.scenario_id for esd in esds}).exclude(author=worker)
    redaction = Redaction(_wordings(worker.esds.all()), _wordings(others.exclude(excluded=True)))
    erasing_work.send(Worker, worker=worker, redaction=redaction)
    Writing.objects.filter(lease__worker=worker).update(draft="")
    if not esds:
        return
    for esd in esds:
        esd.steps, esd.uncorrected = _blank(esd.steps), None
        esd.save(update_fields=["steps", "uncorrected"])
    Flag.objects.filter(esd__author=worker).delete()
    GoldStep.objects.filter(esd__author=worker).delete()
    _redact_quotations(worker, redaction)
    _blank_records(worker, {esd.pk for esd in esds})


def withdrawn_words(scenario: Scenario) -> Redaction:
    """Of the scenario's authors who have withdrawn."""
    staying = scenario.esds.filter(~BY_WITHDRAWN_AUTHOR, excluded=False)
    return Redaction(_wordings(scenario.esds.filter(BY_WITHDRAWN_AUTHOR)), _wordings(staying))


def _wordings(esds: QuerySet[Esd]) -> Iterator[str]:
    for steps, uncorrected in esds.values_list("steps", "uncorrected"):
        yield from (text for _, text in [*steps, *(uncorrected or ())])


def _blank(steps: list[list[int | str]]) -> list[list[int | str]]:
    return [[number, ERASED] for number, _ in steps]


def _redact_quotations(worker: Worker, redaction: Redaction) -> None:
    scenarios = worker.esds.values("scenario")
    questions = Question.objects.filter(scenario__in=scenarios)
    for reason in set(questions.values_list("reason", flat=True)):
        if (redacted := redaction.apply(reason)) != reason:
            questions.filter(reason=reason).update(reason=redacted)
    blank_event_names(GoldStep.objects.filter(esd__scenario__in=scenarios), worker, redaction)
    for upload in worker.project.uploads.only("preview"):
        upload.preview = redaction.apply(upload.preview)
        upload.save(update_fields=["preview"])


def blank_event_names(steps: QuerySet[Any], worker: Worker, redaction: Redaction) -> None:
    """An `event` is often named after one of its steps. Each gets a name of its own, so that none merge."""
    named = sorted(filter(redaction.covers, set(steps.values_list("event", flat=True))))
    for number, event in enumerate(named, start=1):
        steps.filter(event=event).update(event=f"{ERASED} {worker.pk}.{number}")


def _blank_records(worker: Worker, ids: set[int]) -> None:
    """Undoing an import must not bring the words, or the ESD, back."""
    for record in _records(worker).only("esds", "gold"):
        for entry in record.esds:
            for state in (entry, entry["before"]):
                if state and state["id"] in ids:
                    state["steps"] = _blank(state["steps"])
            if entry["before"] and entry["before"]["id"] in ids:
                entry["before"]["excluded"] = True
        record.gold = [entry for entry in record.gold if entry["esd"] not in ids]
        record.save(update_fields=["esds", "gold"])


def _records(worker: Worker) -> QuerySet[ImportRecord]:
    return ImportRecord.objects.filter(upload__project=worker.project_id)
