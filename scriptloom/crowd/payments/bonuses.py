"""Granting bonuses and compensation, and settling those that went wrong."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from scriptloom.crowd.models import Batch, Bonus, Submission
from scriptloom.crowd.models.submissions import LAPSED, PENDING
from scriptloom.crowd.payments.batches import reconcile_soon
from scriptloom.crowd.payments.errors import SupersededError
from scriptloom.crowd.payments.ledger import Kind, enter_bonus, lock_money, require_room
from scriptloom.crowd.providers.values import Status
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.template_filters import money

# A bonus shows at the provider within minutes. Until this has passed, its absence proves nothing.
SHOWS_WITHIN = timedelta(minutes=30)


def can_have_bonus(submission: Submission) -> bool:
    approved = submission.status == Status.APPROVED or (
        submission.decision == Submission.Decision.APPROVE and submission.status in PENDING
    )
    return approved and bool(submission.worker.external_id)


def submission_for_bonus(submission: Submission) -> Submission | None:
    """A submission on which this worker can be sent money. The provider must have named them for it."""
    if not submission.worker.external_id:
        return None
    if submission.status_text:
        return submission
    return submission.worker.submissions.filter(status=Status.APPROVED).order_by("pk").last()


def fair_compensation(submission: Submission) -> int:
    """The whole reward for finished work, and else the share that was done."""
    reward, assignment = submission.part.batch.reward, submission.assignment
    if assignment is None or submission.finished:
        return reward
    return min(reward, -(-reward * assignment.done // assignment.size))


def granted_before(
    batch: Batch, submissions: Sequence[Submission], *, amount: int, reason: str, token: str
) -> bool:
    """Whether these very bonuses stand already. Raises `SupersededError` if `token` has granted others."""
    granted = list(Bonus.objects.filter(token__startswith=f"{token}-"))
    if not granted:
        return False
    standing = [bonus for bonus in granted if bonus.state != Bonus.State.CANCELLED]
    if not standing:
        raise SupersededError("The bonus that you confirmed on this form was cancelled. This is a new one.")
    wanted = {(submission.pk, amount, reason) for submission in submissions}
    if wanted != {(bonus.submission_id, bonus.amount, bonus.reason) for bonus in standing}:
        raise SupersededError(
            f"You have already confirmed a bonus of {money(standing[0].amount, batch.pool.project.currency)} "
            f"for {len(standing)} worker{pluralize(len(standing))} on this form, and that cannot be changed. "
            "Anything that you confirm now is paid as well."
        )
    return True


def require_owed(submission: Submission) -> None:
    """Refuse compensation that is not due, and say what stands in its place."""
    standing = submission.bonuses.filter(compensation=True).exclude(state=Bonus.State.CANCELLED).first()
    if standing and standing.amount:
        amount = money(standing.amount, submission.part.batch.pool.project.currency)
        raise RefusedError(f"A compensation of {amount} for this visit stands. Nothing more was committed.")
    if standing:
        raise RefusedError("Compensation for this visit was waived. Nothing was committed.")
    if submission.status not in (*LAPSED, Status.OTHER):
        raise RefusedError("This worker is not owed compensation for this visit.")


@transaction.atomic
def grant_bonuses(
    batch: Batch,
    submissions: Sequence[Submission],
    *,
    amount: int,
    fee: int,
    reason: str,
    token: str,
    member: User,
    with_message: bool = False,
) -> None:
    """One bonus each, paid once the submission is approved. The same `token` again grants nothing more."""
    project = lock_money(batch.pool.project_id)
    if granted_before(batch, submissions, amount=amount, reason=reason, token=token):
        return
    for submission in submissions:
        if not can_have_bonus(submission):
            raise RefusedError(f"{submission.worker} has no approved work here, or their id was erased.")
    require_room(project, len(submissions) * (amount + fee))
    for submission in submissions:
        bonus = Bonus.objects.create(
            submission=submission,
            paid_on=submission,
            amount=amount,
            fee=fee,
            reason=reason,
            token=f"{token}-{submission.pk}",
            message_state=Bonus.MessageState.WAITING if with_message else "",
        )
        enter_bonus(bonus, Kind.COMMITTED, member=member)
    reconcile_soon(batch)


@transaction.atomic
def compensate(
    submission: Submission,
    *,
    amount: int,
    fee: int,
    reason: str,
    token: str,
    member: User,
    outside: bool = False,
    with_message: bool = False,
) -> None:
    """Make up for a reward that will not be paid. `outside` only records a payment, and 0 a waiver."""
    project = lock_money(submission.part.batch.pool.project_id)
    outside = outside or not amount
    earlier = Bonus.objects.filter(token=token).first()
    standing = earlier if earlier and earlier.state != Bonus.State.CANCELLED else None
    if standing and (standing.amount, standing.paid_on_id is None) == (amount, outside):
        return
    submission.refresh_from_db(fields=["status", "status_text"])
    require_owed(submission)
    if earlier:
        raise SupersededError("The payment that you confirmed on this form was cancelled. This is a new one.")
    paid_on = None if outside else submission_for_bonus(submission)
    if not outside and not paid_on:
        raise RefusedError("The provider cannot send this. Settle it another way and record that here.")
    require_room(project, amount + fee)
    # An approval that came too late would go out, and pay again, if the submission came back.
    Submission.objects.filter(pk=submission.pk, decision=Submission.Decision.APPROVE).update(decision="")
    bonus = Bonus.objects.create(
        submission=submission,
        paid_on=paid_on,
        compensation=True,
        amount=amount,
        fee=fee,
        reason=reason,
        token=token,
        state=Bonus.State.PAID if outside else Bonus.State.WAITING,
        message_state=Bonus.MessageState.WAITING if with_message and not outside else "",
    )
    if amount:
        for kind in (Kind.COMMITTED, Kind.PAID) if outside else (Kind.COMMITTED,):
            enter_bonus(bonus, kind, member=member)
    reconcile_soon(submission.part.batch)


def move_bonus(bonus: Bonus, state: Bonus.State, *, member: User | None = None, **fields: object) -> bool:
    """Change the state, with its ledger entry, unless someone else has since this row was read."""
    with transaction.atomic():
        row = Bonus.objects.filter(pk=bonus.pk, state=bonus.state, sent_at=bonus.sent_at)
        if not row.update(state=state, **fields):
            return False
        if state in Bonus.SETTLED:
            enter_bonus(bonus, Kind.PAID if state == Bonus.State.PAID else Kind.RELEASED, member=member)
        bonus.refresh_from_db(fields=["state", *fields])
    return True


def settle_bonus(bonus: Bonus, state: Bonus.State, *, member: User) -> None:
    """A person's verdict: it was paid after all, it is cancelled, or it waits to be sent again."""
    in_doubt = bonus.state == Bonus.State.UNKNOWN
    allowed = in_doubt or (bonus.state == Bonus.State.FAILED and state != Bonus.State.PAID)
    if (
        in_doubt
        and state != Bonus.State.PAID
        and bonus.sent_at
        and timezone.now() < bonus.sent_at + SHOWS_WITHIN
    ):
        raise RefusedError(
            f"This bonus may still arrive. Wait until {SHOWS_WITHIN.seconds // 60} minutes after it was sent."
        )
    if not (allowed and move_bonus(bonus, state, member=member, problem="")):
        bonus.refresh_from_db(fields=["state"])
        raise RefusedError(f"Nothing was changed: by now this payment is “{bonus.get_state_display()}”.")
    reconcile_soon(bonus.submission.part.batch)
