"""Stored scenarios as the engine's plain values."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from scriptloom.annotation.models import Esd, GoldStep, Scenario
from scriptloom.engine.scripts import values

# A withdrawal excludes its worker's ESDs, but a later import can bring in more of them.
BY_WITHDRAWN_AUTHOR = Q(author__withdrawn_at__isnull=False)
# Answers that no export holds: those by a worker who has withdrawn, and those about their ESDs.
WITHDRAWN_ANSWERS = (
    Q(worker__withdrawn_at__isnull=False)
    | Q(question__source_esd__author__withdrawn_at__isnull=False)
    | Q(question__target_esd__author__withdrawn_at__isnull=False)
)


def esds_in_use(scenario: Scenario) -> QuerySet[Esd]:
    """Those not excluded. Simulated workers need gold events, so a rehearsal keeps to the ESDs with them."""
    esds = scenario.esds.filter(~BY_WITHDRAWN_AUTHOR, excluded=False).order_by("pk")
    if scenario.project.rehearsal:
        with_gold = esds.filter(Exists(GoldStep.objects.filter(esd=OuterRef("pk"))))
        return with_gold if with_gold.exists() else esds
    return esds


def scenario_value(scenario: Scenario) -> values.Scenario:
    return values.Scenario(scenario.name, tuple(esd.as_value() for esd in esds_in_use(scenario)))


def gold_steps(scenario: Scenario) -> list[values.GoldStep]:
    rows = GoldStep.objects.filter(esd__scenario=scenario).order_by("esd_id", "step")
    return [
        values.GoldStep(scenario.name, esd, step, event or None)
        for esd, step, event in rows.values_list("esd__name", "step", "event")
    ]


def gold_events(scenario: Scenario) -> dict[values.StepKey, str | None]:
    return {values.StepKey(gold.esd, gold.step): gold.event for gold in gold_steps(scenario)}
