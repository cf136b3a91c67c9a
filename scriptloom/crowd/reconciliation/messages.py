"""Telling workers what a bonus was for, once it is paid, and once only."""

from django.db.models import QuerySet

from scriptloom.crowd.models import Batch, Bonus
from scriptloom.crowd.payments.batches import reconcile_soon
from scriptloom.crowd.providers.base import Provider, ProviderError
from scriptloom.crowd.providers.extras import Messaging
from scriptloom.crowd.providers.values import Message
from scriptloom.crowd.reconciliation.steps import MOST_ATTEMPTS, MOST_PAYMENTS, for_each
from scriptloom.platform.template_filters import money

State = Bonus.MessageState


def unsent_messages(batch: Batch) -> QuerySet[Bonus]:
    paid = Bonus.objects.filter(submission__part__batch=batch, state=Bonus.State.PAID)
    return paid.filter(message_state=State.WAITING)


def send_messages(batch: Batch, provider: Provider) -> None:
    if not isinstance(provider, Messaging):
        return
    rows = unsent_messages(batch).select_related("paid_on__part", "paid_on__worker").order_by("pk")
    queue = list(rows[: MOST_PAYMENTS + 1])
    if len(queue) > MOST_PAYMENTS:
        reconcile_soon(batch)
    for_each(queue[:MOST_PAYMENTS], lambda bonus: _send(bonus, provider, batch.pool.project.currency))


def _send(bonus: Bonus, provider: Messaging, currency: str) -> None:
    row, on, attempts = Bonus.objects.filter(pk=bonus.pk), bonus.paid_on, bonus.message_attempts
    if on is None or not row.filter(message_attempts=attempts).update(message_attempts=attempts + 1):
        return
    text = f"We have sent you a bonus of {money(bonus.amount, currency)}. {bonus.reason}"
    message = Message(on.part.external_id, on.worker.external_id, text)
    alike = Bonus.objects.filter(
        paid_on__part=on.part, paid_on__worker=on.worker, amount=bonus.amount, reason=bonus.reason
    )
    try:
        # An earlier attempt may have gone through.
        if not attempts or provider.count_messages(message) <= alike.filter(message_state=State.SENT).count():
            provider.send_message(message)
    except ProviderError as error:
        if error.retryable or attempts + 1 < MOST_ATTEMPTS:
            raise
        row.update(message_state=State.FAILED, problem=str(error))
    else:
        row.update(message_state=State.SENT)
