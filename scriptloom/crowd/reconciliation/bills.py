"""Reading what a provider has really charged for a batch."""

from django.utils import timezone

from scriptloom.crowd.models import Batch, Bonus, Submission
from scriptloom.crowd.models.submissions import UNDERPAID
from scriptloom.crowd.payments.bills import compare_with_last_bill, record_bill
from scriptloom.crowd.providers.base import Provider, ProviderError
from scriptloom.crowd.providers.extras import Billing
from scriptloom.crowd.providers.values import Cost, Status
from scriptloom.crowd.reconciliation.parts import hold_what_is_needed


def read_bill(batch: Batch, provider: Provider) -> None:
    submissions = Submission.objects.filter(part__batch=batch)
    if not isinstance(provider, Billing) or not submissions.exists():
        return
    # Money that is on its way may be on the bill already, and is not yet in the ledger.
    bonuses = Bonus.objects.filter(paid_on__in=submissions, total_before__isnull=False)
    if (
        submissions.filter(status=Status.PROCESSING).exists()
        or bonuses.exclude(state__in=Bonus.SETTLED).exists()
    ):
        compare_with_last_bill(batch)
        return
    try:
        costs = [provider.cost(part.external_id) for part in batch.parts.exclude(external_id="")]
    except ProviderError as error:
        if error.retryable:
            raise
        # Not a problem of the batch: a bill that is always refused must not keep it live for ever.
        row = Batch.objects.filter(pk=batch.pk)
        row.update(bill_problem=str(error))
        row.filter(bill_unmatched_at=None).update(bill_unmatched_at=timezone.now())
        return
    bill = Cost(
        amount=sum(cost.amount for cost in costs),
        fee=sum(cost.fee for cost in costs),
        bonuses=sum(cost.bonuses for cost in costs),
    )
    record_bill(batch, bill)
    if submissions.filter(status__in=UNDERPAID).exists():
        hold_what_is_needed(batch)
