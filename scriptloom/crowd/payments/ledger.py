"""The record of money, and the project's limit on it."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import F, QuerySet, Sum

from scriptloom.crowd.models import Batch, Bonus, LedgerEntry, Submission
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project
from scriptloom.platform.template_filters import money

Kind = LedgerEntry.Kind
# The entries that add up to what has been paid.
SPENT = (Kind.PAID, Kind.ADJUSTED)


@dataclass(frozen=True, slots=True)
class Totals:
    """In cents, with fees. What is `committed` counts against the limit, and includes what is `paid`."""

    committed: int
    paid: int

    @property
    def outstanding(self) -> int:
        return self.committed - self.paid


def totals(entries: QuerySet[LedgerEntry]) -> Totals:
    rows = entries.order_by().values("kind").annotate(total=Sum(F("amount") + F("fee")))
    sums = {row["kind"]: row["total"] for row in rows}
    committed, released, paid, adjusted = (
        sums.get(kind, 0) for kind in (Kind.COMMITTED, Kind.RELEASED, Kind.PAID, Kind.ADJUSTED)
    )
    return Totals(committed - released + adjusted, paid + adjusted)


def money_left(project: Project) -> int:
    return max(project.money_limit - totals(project.ledger.all()).committed, 0)


def lock_money(project_id: int) -> Project:
    """Keep all other changes to this project's money out until the transaction ends."""
    return Project.objects.select_for_update(no_key=True).get(pk=project_id)


def require_room(project: Project, cost: int) -> None:
    """Binding only under `lock_money`, with the project that it returned."""
    if cost > (left := money_left(project)):
        raise RefusedError(
            f"This costs {money(cost, project.currency)}, but only {money(left, project.currency)} is left "
            f"of the project's money limit of {money(project.money_limit, project.currency)}."
        )


def hold_places(batch: Batch, places: int, note: str, *, member: User | None = None) -> None:
    """Commit or release money, so that the batch holds it for this many places. Call under `lock_money`."""
    change = places - Batch.objects.values_list("held", flat=True).get(pk=batch.pk)
    if not change:
        return
    Batch.objects.filter(pk=batch.pk).update(held=places)
    batch.held = places
    LedgerEntry.objects.create(
        project_id=batch.pool.project_id,
        batch=batch,
        kind=Kind.COMMITTED if change > 0 else Kind.RELEASED,
        amount=abs(change) * batch.reward,
        fee=abs(change) * batch.fee,
        note=f"{abs(change)} place{'' if abs(change) == 1 else 's'} {note}",
        member=member,
    )


def enter_reward(submission: Submission) -> None:
    batch = submission.part.batch
    LedgerEntry.objects.get_or_create(
        submission=submission,
        bonus=None,
        kind=Kind.PAID,
        defaults={
            "project_id": batch.pool.project_id,
            "batch": batch,
            "amount": batch.reward,
            "fee": batch.fee,
            "note": "Reward",
            "member_id": submission.decided_by_id
            if submission.decision == Submission.Decision.APPROVE
            else None,
        },
    )


def enter_bonus(bonus: Bonus, kind: LedgerEntry.Kind, *, member: User | None = None) -> None:
    batch = bonus.submission.part.batch
    note = "Compensation" if bonus.compensation else "Bonus"
    LedgerEntry.objects.create(
        project_id=batch.pool.project_id,
        batch=batch,
        submission=bonus.submission,
        bonus=bonus,
        kind=kind,
        amount=bonus.amount,
        fee=bonus.fee,
        note=note if bonus.paid_on_id else f"{note}, settled outside Scriptloom",
        member=member,
    )
