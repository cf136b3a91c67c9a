"""Sending bonuses so that none is ever paid twice.

A bonus counts as paid only when the provider's total for its submission has risen by it. One whose call
had an unknown outcome goes out again only while the provider would recognise its token.
"""

from django.db import IntegrityError
from django.utils import timezone

from scriptloom.crowd.models import Batch, Bonus, Submission
from scriptloom.crowd.models.submissions import PENDING, UNDERPAID
from scriptloom.crowd.payments.batches import reconcile_soon
from scriptloom.crowd.payments.bonuses import SHOWS_WITHIN, move_bonus
from scriptloom.crowd.providers.base import Provider, ProviderError
from scriptloom.crowd.providers.values import BonusOrder, Status
from scriptloom.crowd.reconciliation.steps import MOST_PAYMENTS, for_each
from scriptloom.crowd.reconciliation.submissions import record_reports

State = Bonus.State


def send_bonuses(batch: Batch, provider: Provider) -> None:
    bonuses = Bonus.objects.filter(submission__part__batch=batch).exclude(
        state__in=[*Bonus.SETTLED, State.FAILED]
    )
    sent = 0

    def advance(bonus: Bonus) -> None:
        nonlocal sent
        if bonus.paid_on is None:
            return
        if bonus.state != State.WAITING:
            _follow_up(bonus, bonus.paid_on, provider)
        elif sent >= MOST_PAYMENTS:
            reconcile_soon(batch)
        elif _is_due(bonus, provider) and _claim(bonus, bonus.paid_on, provider):
            sent += 1
            _send(bonus, bonus.paid_on, provider)

    rows = bonuses.select_related("submission__part__batch__pool", "paid_on__part", "paid_on__worker")
    for_each(rows.order_by("pk"), advance)


def _is_due(bonus: Bonus, provider: Provider) -> bool:
    return _is_still_owed(bonus, provider) if bonus.compensation else _is_earned(bonus)


def _is_still_owed(bonus: Bonus, provider: Provider) -> bool:
    """A timed-out submission can be approved on the provider's own site, so it is read once more."""
    submission = bonus.submission
    record_reports(submission.part, provider.reports(submission.part.external_id))
    submission.refresh_from_db(fields=["status", "status_changed_at"])
    label, changed_at = provider.profile.label, submission.status_changed_at
    is_news = changed_at is not None and bonus.ledger.filter(created_at__lt=changed_at).exists()
    if submission.status in PENDING:
        return False
    if submission.status == Status.APPROVED:
        problem = f"{label} has paid the reward after all, so this was not sent."
    elif is_news and submission.status in (*UNDERPAID, Status.OTHER):
        problem = f"{label} has changed the status since, and may have paid, so this was not sent."
    else:
        return True
    # After an earlier call that may have paid it, only a person can say what became of the money.
    move_bonus(bonus, State.CANCELLED if bonus.total_before is None else State.UNKNOWN, problem=problem)
    return False


def _is_earned(bonus: Bonus) -> bool:
    submission = bonus.submission
    if submission.status == Status.APPROVED:
        return True
    if not (submission.decision == Submission.Decision.APPROVE and submission.status in PENDING):
        move_bonus(bonus, State.FAILED, problem="The work was not approved, so its bonus was not sent.")
    return False


def _claim(bonus: Bonus, on: Submission, provider: Provider) -> bool:
    others = Bonus.objects.filter(paid_on=on, total_before__isnull=False).exclude(pk=bonus.pk)
    if others.exclude(state__in=Bonus.SETTLED).exists():
        return False
    total = provider.bonus_total(on.external_id)
    # A person asked for it to be sent again, and it has arrived since they looked.
    if bonus.total_before is not None and total >= bonus.total_before + bonus.amount:
        move_bonus(bonus, State.PAID)
        return False
    try:
        return move_bonus(bonus, State.SENDING, total_before=total, sent_at=timezone.now())
    except IntegrityError:
        return False


def _send(bonus: Bonus, on: Submission, provider: Provider) -> None:
    order = BonusOrder(
        on.part.external_id, on.external_id, on.worker.external_id, bonus.amount, bonus.reason, bonus.token
    )
    try:
        provider.send_bonus(order)
    except ProviderError as error:
        # If an earlier call's outcome is unknown, it may have paid, even though this repeat was refused.
        if error.outcome_unknown or bonus.state == State.UNKNOWN:
            move_bonus(bonus, State.UNKNOWN, problem=str(error))
        elif error.retryable:
            move_bonus(bonus, State.WAITING, total_before=None)
        elif not _confirm(bonus, on, provider):
            move_bonus(bonus, State.FAILED, total_before=None, problem=str(error))
        if error.retryable:
            raise
    else:
        move_bonus(bonus, State.SENT, problem="")
        _confirm(bonus, on, provider)


def _follow_up(bonus: Bonus, on: Submission, provider: Provider) -> None:
    if bonus.state == State.SENDING:
        move_bonus(bonus, State.UNKNOWN, problem="The process that was sending it stopped.")
    if _confirm(bonus, on, provider) or bonus.sent_at is None:
        return
    age = timezone.now() - bonus.sent_at
    if bonus.state == State.UNKNOWN and age < provider.profile.bonus_token_life:
        _send(bonus, on, provider)
    if bonus.state == State.SENT and age > SHOWS_WITHIN:
        move_bonus(
            bonus, State.UNKNOWN, problem=f"{provider.profile.label} accepted it, but does not show it."
        )


def _confirm(bonus: Bonus, on: Submission, provider: Provider) -> bool:
    arrived = provider.bonus_total(on.external_id) >= (bonus.total_before or 0) + bonus.amount
    if arrived:
        move_bonus(bonus, State.PAID, problem="")
    return arrived
