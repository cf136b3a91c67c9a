"""Approving and rejecting submissions, and asking for their return."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from scriptloom.crowd.models import Batch, Bonus, Submission, Worker
from scriptloom.crowd.models.submissions import ASKED_TO_RETURN, VERIFIED
from scriptloom.crowd.payments.batches import reconcile_soon
from scriptloom.crowd.providers.values import Status
from scriptloom.platform.errors import RefusedError

LONGEST_REASON = 1000


def compensated() -> QuerySet[Bonus, int]:
    """The ids of submissions whose reward has been made up for, or waived."""
    bonuses = Bonus.objects.filter(compensation=True).exclude(state=Bonus.State.CANCELLED)
    return bonuses.values_list("submission", flat=True)


def approvable(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Those that can be approved without a closer look."""
    waiting = submissions.filter(VERIFIED, ~ASKED_TO_RETURN, status=Status.SUBMITTED, decision="")
    return waiting.exclude(pk__in=compensated())


def routine(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Those that are approved with no person's say."""
    return approvable(submissions).filter(
        part__batch__approves_itself=True, worker__exclusion__in=["", Worker.Exclusion.WITHDRAWN], problem=""
    )


@transaction.atomic
def approve_many(batch: Batch, submissions: QuerySet[Submission], *, member: User) -> int:
    """Approve those that are `approvable`, and count them."""
    chosen = approvable(submissions.filter(part__batch=batch))
    # The UPDATE itself checks that the row is undecided, so of two decisions made at once the first holds.
    undecided = Submission.objects.filter(pk__in=chosen.values("pk"), decision="")
    count = _record(undecided, Submission.Decision.APPROVE, member)
    reconcile_soon(batch)
    return count


def approve(submission: Submission, *, member: User) -> None:
    """Also where the code or the work is missing: that is for a person to judge."""
    _decide(submission, Submission.Decision.APPROVE, "", member)


def reject(submission: Submission, reason: str, *, member: User, category: str = "") -> None:
    profile, reason = submission.part.batch.profile, reason.strip()
    if not profile.shortest_rejection <= len(reason) <= LONGEST_REASON:
        raise RefusedError(
            f"{profile.label} takes a reason of {profile.shortest_rejection} to {LONGEST_REASON:,} "
            f"characters, and this one has {len(reason)}."
        )
    if category and category not in profile.rejection_categories:
        raise RefusedError(f"{profile.label} has no such category of rejection.")
    _decide(submission, Submission.Decision.REJECT, reason, member, category)


def ask_for_return(submission: Submission, reason: str, *, member: User) -> None:
    """Unlike a rejection, a return does not count against the worker. They decide whether to make it."""
    profile, reason = submission.part.batch.profile, reason.strip()
    if not profile.takes_returns:
        raise RefusedError(f"{profile.label} cannot ask a worker for a return.")
    if not 0 < len(reason) <= LONGEST_REASON:
        raise RefusedError(f"Give a reason of at most {LONGEST_REASON:,} characters.")
    _decide(submission, Submission.Decision.RETURN, reason, member)


@transaction.atomic
def _decide(
    submission: Submission, decision: Submission.Decision, reason: str, member: User, category: str = ""
) -> None:
    if "\0" in reason:
        raise RefusedError("The reason holds a null character.")
    row = Submission.objects.filter(pk=submission.pk)
    current = row.select_for_update().get()
    if (current.decision, current.reason, current.category) == (decision, reason, category):
        return
    if current.decision == Submission.Decision.APPROVE:
        raise RefusedError("This submission was approved already, and that stands.")
    if current.decision == Submission.Decision.REJECT:
        raise RefusedError("This submission was rejected already, and that stands, with its first reason.")
    if decision == Submission.Decision.RETURN and (current.decision or current.asked_to_return):
        raise RefusedError("This worker has been asked for a return already.")
    if not current.decidable:
        raise RefusedError("This submission is not waiting for a decision.")
    _record(row, decision, member, reason, category)
    reconcile_soon(submission.part.batch)


def _record(
    rows: QuerySet[Submission],
    decision: Submission.Decision,
    member: User,
    reason: str = "",
    category: str = "",
) -> int:
    return rows.update(
        decision=decision, reason=reason, category=category, decided_by=member, attempts=0, problem=""
    )
