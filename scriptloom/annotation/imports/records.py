"""Storing what an import has made of each ESD, answer and gold step, so that it can be undone."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import QuerySet

from scriptloom.annotation.models import Esd, GoldStep, ImportRecord


def records_about(scenarios: Iterable[int]) -> QuerySet[ImportRecord]:
    links = ImportRecord.scenarios.through.objects.filter(scenario__in=scenarios)
    return ImportRecord.objects.filter(pk__in=links.values("importrecord"))


def esd_entry(esd: Esd, before: Esd | None) -> dict[str, Any]:
    earlier = before and {"id": before.pk, "steps": before.steps, "excluded": before.excluded}
    return {"id": esd.pk, "steps": esd.steps, "before": earlier}


def answer_entry(pk: int, choice: str, before: str | None) -> dict[str, Any]:
    return {"id": pk, "value": choice, "before": before}


def gold_entry(esd: int, step: int, event: str, before: str | None) -> dict[str, Any]:
    return {"esd": esd, "step": step, "value": event, "before": before}


def carry_gold(replacements: Mapping[Esd, Esd]) -> None:
    """Give a replacement's unchanged steps their gold events. Undoing the gold's import takes those too."""
    places: dict[tuple[int, int], tuple[int, int]] = {}
    for old, new in replacements.items():
        numbers = {text: number for number, text in new.steps if new.texts.count(text) == 1}
        unique = ((n, text) for n, text in old.steps if text in numbers and old.texts.count(text) == 1)
        places |= {(old.pk, number): (new.pk, numbers[text]) for number, text in unique}
    if not places:
        return
    scenarios = {old.scenario_id for old in replacements}
    stored = GoldStep.objects.filter(esd__scenario__in=scenarios)
    GoldStep.objects.bulk_create(
        GoldStep(esd_id=place[0], step=place[1], event=row.event)
        for row in stored
        if (place := places.get((row.esd_id, row.step)))
    )
    for record in records_about(scenarios).only("gold"):
        copies = [
            gold_entry(*place, entry["value"], entry["before"])
            for entry in record.gold
            if (place := places.get((entry["esd"], entry["step"])))
        ]
        if copies:
            record.gold += copies
            record.save(update_fields=["gold"])
