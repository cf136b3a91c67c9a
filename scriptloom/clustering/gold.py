"""Making gold events: an expert sorts the steps of chosen ESDs in a draft, and then saves it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scriptloom.annotation.models import Esd, GoldStep, Scenario
from scriptloom.annotation.scenarios import gold_events
from scriptloom.clustering.current_script import corrected_script, current_run
from scriptloom.clustering.job_requests import request_rescore, request_run
from scriptloom.clustering.models import DraftStep, GoldDraft
from scriptloom.engine.scripts.corrections.bindings import MAX_LABEL_LENGTH
from scriptloom.engine.scripts.values import StepKey
from scriptloom.platform.errors import RefusedError

MOST_ESDS = 200

Start = GoldDraft.Start


@dataclass(frozen=True, slots=True)
class Placement:
    event: str
    placed: bool


@transaction.atomic
def start_draft(scenario: Scenario, author: User, esds: Collection[Esd], start: Start) -> GoldDraft:
    """A run only suggests each step's event. Gold events count as placed."""
    if not 0 < len(esds) <= MOST_ESDS:
        raise RefusedError(f"Choose from 1 to {MOST_ESDS} ESDs.")
    run = current_run(scenario) if start == Start.RUN else None
    known: dict[StepKey, Placement] = {}
    if run:
        for event in corrected_script(scenario, run).events:
            suggestion = Placement("" if event.outside else event.label, placed=False)
            known |= {step.key: suggestion for step in event.descriptions}
    elif start == Start.GOLD:
        known = {key: Placement(event or "", placed=True) for key, event in gold_events(scenario).items()}
    if start != Start.NOTHING and not known:
        raise RefusedError(f"The scenario has no {start} to start from.")
    draft, created = scenario.gold_drafts.get_or_create(
        author=author, defaults={"start": start, "run_number": run.number if run else None}
    )
    if not created:
        raise RefusedError("You have a draft already. Save or discard it first.")
    blank = Placement("", placed=False)
    DraftStep.objects.bulk_create(
        DraftStep(draft=draft, esd=esd, step=step, event=placement.event, placed=placement.placed)
        for esd in esds
        for step in esd.numbers
        for placement in [known.get(StepKey(esd.name, step), blank)]
    )
    return draft


def place_steps(draft: GoldDraft, placements: Mapping[int, Placement]) -> None:
    """By the ids of the draft's steps. Sending the same again changes nothing."""
    steps = [step for step in draft.steps.all() if step.pk in placements]
    if len(steps) < len(placements):
        raise RefusedError("This draft has been saved or discarded in another window. Reload the page.")
    for step in steps:
        step.event, step.placed = " ".join(placements[step.pk].event.split()), placements[step.pk].placed
        if len(step.event) > MAX_LABEL_LENGTH:
            raise RefusedError(f"An event's name can have at most {MAX_LABEL_LENGTH} characters.")
    DraftStep.objects.bulk_update(steps, ["event", "placed"], batch_size=100)


def finished_steps(draft: GoldDraft) -> QuerySet[DraftStep]:
    """The steps of those ESDs in which every step is placed."""
    return draft.steps.exclude(esd__in=draft.steps.filter(placed=False).values("esd"))


@transaction.atomic
def save_as_gold(draft: GoldDraft) -> int:
    """Say how many ESDs that was. The draft stays while it has unfinished ones.

    Only a draft that started from the gold events adds to them. Any other replaces them all, since its
    names mean other events.
    """
    scenario = Scenario.objects.select_for_update(no_key=True).get(pk=draft.scenario_id)
    steps = list(finished_steps(draft))
    esds = {step.esd_id for step in steps}
    if not any(step.event for step in steps):
        raise RefusedError("Place every step of at least one ESD first, some of them in an event.")
    earlier = GoldStep.objects.filter(esd__scenario=scenario)
    (earlier.filter(esd__in=esds) if draft.start == Start.GOLD else earlier).delete()
    GoldStep.objects.bulk_create(
        GoldStep(esd_id=step.esd_id, step=step.step, event=step.event) for step in steps
    )
    scenario.gold_origin = _origin(draft, scenario.gold_origin)
    scenario.save(update_fields=["gold_origin"])
    if not draft.steps.filter(placed=False).exists():
        draft.delete()
    # A rehearsal clusters just the ESDs with gold events, which may now be others.
    (request_run if scenario.project.rehearsal else request_rescore)(scenario)
    return len(esds)


def runs_without_gold(scenario: Scenario) -> list[int]:
    """The numbers of the runs that cannot be scored, since none of their ESDs has a gold event now."""
    in_events = GoldStep.objects.filter(esd__scenario=scenario).exclude(event="")
    if not (with_gold := set(in_events.values_list("esd__name", flat=True))):
        return []
    unscored = scenario.runs.filter(b_cubed=None).order_by("number").values_list("number", "inputs__esds")
    return [number for number, esds in unscored if with_gold.isdisjoint(name for name, _ in esds)]


def _origin(draft: GoldDraft, earlier: str) -> str:
    by = f"by {draft.author.username} on {timezone.localdate():%Y-%m-%d}"
    if draft.start != Start.GOLD:
        return f"Sorted {by}, starting from {draft.started_from}"
    return earlier if earlier.endswith(by) else f"{earlier.removesuffix('.')}; revised {by}"
