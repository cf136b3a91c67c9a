"""Setting up panels and their cases, and reading how far they have come."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, QuerySet

from scriptloom.crowd.models import Pool, Task
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project
from scriptloom.review.kinds import Verdict
from scriptloom.review.models import Case, Panel, Review

MOST_REVIEWS = 3


@dataclass(frozen=True, slots=True)
class Progress:
    """How many cases are in each state."""

    waiting: int = 0
    agreed: int = 0
    disputed: int = 0
    adjudicated: int = 0

    @property
    def settled(self) -> int:
        return self.agreed + self.adjudicated

    @property
    def total(self) -> int:
        return self.settled + self.waiting + self.disputed


@transaction.atomic
def create_panel(project: Project, kind: str, title: str, *, reviews_wanted: int, open: bool = True) -> Panel:
    if not 1 <= reviews_wanted <= MOST_REVIEWS:
        raise RefusedError(f"Ask for 1 to {MOST_REVIEWS} reviews of each, not {reviews_wanted}.")
    return Panel.objects.create(
        project=project,
        kind=kind,
        title=title,
        reviews_wanted=reviews_wanted,
        open=open,
        pool=Pool.objects.create(project=project, kind=kind, title=title),
        dispute_pool=Pool.objects.create(project=project, kind=kind, title=title),
    )


@transaction.atomic
def add_cases(panel: Panel, ranks: Sequence[float]) -> list[Case]:
    """One case for each rank, in the same order."""
    tasks = Task.objects.bulk_create(Task(pool_id=panel.pool_id, slots=panel.reviews_wanted) for _ in ranks)
    return Case.objects.bulk_create(
        Case(panel=panel, task=task, rank=rank) for task, rank in zip(tasks, ranks, strict=True)
    )


@transaction.atomic
def withdraw_cases(cases: QuerySet[Case]) -> None:
    """Delete those that nobody holds or has reviewed."""
    untouched = Task.objects.filter(case__in=cases, taken=0).select_for_update(of=["self"])
    Task.objects.filter(pk__in=list(untouched.values_list("pk", flat=True))).delete()


def delete_panel(panel: Panel) -> None:
    Pool.objects.filter(pk__in=[panel.pool_id, panel.dispute_pool_id]).delete()


def progress_of(panels: Sequence[Panel]) -> dict[int, Progress]:
    """By the panel's id, in one query."""
    counts: dict[int, dict[str, int]] = {panel.pk: {} for panel in panels}
    rows = Case.objects.filter(panel__in=panels).values_list("panel", "state").annotate(count=Count("pk"))
    for panel_id, state, count in rows:
        counts[panel_id][state] = count
    return {panel_id: Progress(**states) for panel_id, states in counts.items()}


def verdicts_by_case(panel: Panel, *, agreed: bool = True) -> dict[int, list[Verdict]]:
    """The independent verdicts, oldest first: no rulings, and none that came too late.

    `agreed=False` leaves out the cases that their reviewers settled.
    """
    verdicts: dict[int, list[Verdict]] = {}
    reviews = Review.objects.filter(case__panel=panel, counts=True, is_ruling=False).order_by("pk")
    if not agreed:
        reviews = reviews.exclude(case__state=Case.State.AGREED)
    for case_id, verdict in reviews.values_list("case", "verdict"):
        verdicts.setdefault(case_id, []).append(verdict)
    return verdicts
