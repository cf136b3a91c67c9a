"""Bringing the ledger into line with a provider's bill, by added entries."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum
from django.utils import timezone

from scriptloom.crowd.models import Batch, LedgerEntry, Submission
from scriptloom.crowd.models.batches import BILL_LAG
from scriptloom.crowd.models.submissions import UNDERPAID
from scriptloom.crowd.payments.ledger import SPENT, Kind, lock_money
from scriptloom.crowd.providers.values import Cost, Status
from scriptloom.platform.errors import RefusedError


def entered(batch: Batch, kinds: tuple[LedgerEntry.Kind, ...] = SPENT) -> Cost:
    """What the ledger expects on this batch's bill. That leaves out what was settled outside Scriptloom."""
    charged_here = Q(batch=batch, bonus=None) | Q(bonus__paid_on__part__batch=batch)
    entries = LedgerEntry.objects.filter(charged_here, project=batch.pool.project_id, kind__in=kinds)
    sums = entries.aggregate(
        amounts=Sum("amount", default=0),
        fees=Sum("fee", default=0),
        bonuses=Sum("amount", filter=Q(bonus__isnull=False), default=0),
    )
    return Cost(sums["amounts"], sums["fees"], sums["bonuses"])


def unbilled_part_payments(batch: Batch) -> QuerySet[Submission]:
    """Paid in part since the ledger last took an amount from the bill, so their cost is not yet known."""
    underpaid = Submission.objects.filter(part__batch=batch, status__in=UNDERPAID)
    # An earlier adjustment may have covered one that we heard of only afterwards.
    matched = Batch.objects.filter(pk=batch.pk, bill_difference=0, bill_problem="").exclude(
        billed_amount=None
    )
    if matched.exists():
        underpaid = underpaid.filter(status_changed_at__gt=timezone.now() - BILL_LAG)
    last = batch.ledger.filter(kind=Kind.ADJUSTED, amount__gt=0).order_by("pk").last()
    return underpaid.filter(status_changed_at__gt=last.created_at) if last else underpaid


@transaction.atomic
def record_bill(batch: Batch, bill: Cost) -> None:
    """Enter what our records explain: the real fees, and part payments. The rest stays as a difference."""
    lock_money(batch.pool.project_id)
    ours, submissions = entered(batch), Submission.objects.filter(part__batch=batch)
    part_payments = bill.amount - entered(batch, (Kind.PAID,)).amount
    most_in_part = batch.reward * submissions.filter(status__in=UNDERPAID).count()
    if bill.amount == ours.amount:
        # While people work, each payment moves the rounding by a cent, and would get an entry of its own.
        if bill.fee != ours.fee and not submissions.filter(status=Status.WORKING).exists():
            _adjust(batch, bill, f"Fees as {batch.profile.label} billed them")
    # A bill below the ledger is lagging, and a bonus that we did not send is no part payment.
    elif bill.amount > ours.amount and bill.bonuses == ours.bonuses and part_payments <= most_in_part:
        _adjust(batch, bill, f"Part payments and fees as {batch.profile.label} billed them")
    _note(batch, bill)


def compare_with_last_bill(batch: Batch) -> None:
    """While no fresh bill can be trusted, a page must not go on saying that the ledger matches."""
    difference = F("billed_amount") + F("billed_fee") - entered(batch).total
    billed = Batch.objects.filter(pk=batch.pk).exclude(billed_amount=None)
    billed.update(bill_difference=difference, bill_unmatched_at=None)


@transaction.atomic
def accept_bill(batch: Batch, *, shown: str, member: User) -> None:
    """An owner's word that the bill is right, though our records do not explain the difference `shown`."""
    lock_money(batch.pool.project_id)
    batch.refresh_from_db()
    bill = Cost(batch.billed_amount or 0, batch.billed_fee)
    if not batch.bill_difference:
        raise RefusedError("Nothing was entered: the ledger matches the bill.")
    if shown != str(batch.bill_difference) or batch.bill_difference != bill.total - entered(batch).total:
        raise RefusedError("Nothing was entered: the difference has changed. Check again.")
    _adjust(batch, bill, f"Difference from {batch.profile.label}'s bill", member)
    _note(batch, bill)


def _adjust(batch: Batch, bill: Cost, note: str, member: User | None = None) -> None:
    ours = entered(batch)
    LedgerEntry.objects.create(
        project_id=batch.pool.project_id,
        batch=batch,
        kind=Kind.ADJUSTED,
        amount=bill.amount - ours.amount,
        fee=bill.fee - ours.fee,
        note=note,
        member=member,
    )


def _note(batch: Batch, bill: Cost) -> None:
    row, ours = Batch.objects.filter(pk=batch.pk), entered(batch)
    difference = bill.total - ours.total
    row.update(billed_amount=bill.amount, billed_fee=bill.fee, bill_difference=difference, bill_problem="")
    if difference and bill.amount != ours.amount:
        row.filter(bill_unmatched_at=None).update(bill_unmatched_at=timezone.now())
    else:
        row.update(bill_unmatched_at=None)
