"""Approving and rejecting submissions."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from scriptloom.crowd.models import Batch, Bonus, Submission
from scriptloom.crowd.models.submissions import VERIFIED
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
    return submissions.filter(VERIFIED, status=Status.SUBMITTED, decision="").exclude(pk__in=compensated())


def routine(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Those that are approved with no person's say."""
    return approvable(submissions).filter(part__batch__approves_itself=True, worker__exclusion="", problem="")


@transaction.atomic
def approve_many(batch: Batch, submissions: QuerySet[Submission], *, member: User) -> int:
    """Approve those that are `approvable`, and count them."""
    count = _record(
        approvable(submissions.filter(part__batch=batch)), Submission.Decision.APPROVE, "", member
    )
    reconcile_soon(batch)
    return count


def approve(submission: Submission, *, member: User) -> None:
    """Also where the code or the work is missing: that is for a person to judge."""
    _decide(submission, Submission.Decision.APPROVE, "", member)


def reject(submission: Submission, reason: str, *, member: User) -> None:
    profile, reason = submission.part.batch.profile, reason.strip()
    if not profile.shortest_rejection <= len(reason) <= LONGEST_REASON:
        raise RefusedError(
            f"{profile.label} takes a reason of {profile.shortest_rejection} to {LONGEST_REASON:,} "
            f"characters, and this one has {len(reason)}."
        )
    if "\0" in reason:
        raise RefusedError("The reason holds a null character.")
    _decide(submission, Submission.Decision.REJECT, reason, member)


@transaction.atomic
def _decide(submission: Submission, decision: Submission.Decision, reason: str, member: User) -> None:
    row = Submission.objects.filter(pk=submission.pk)
    current = row.select_for_update().get()
    if (current.decision, current.reason) == (decision, reason):
        return
    if current.decision == Submission.Decision.APPROVE:
        raise RefusedError("This submission was approved already, and that stands.")
    if current.decision:
        raise RefusedError("This submission was rejected already, and that stands, with its first reason.")
    if not current.decidable:
        raise RefusedError("This submission is not waiting for a decision.")
    _record(row, decision, reason, member)
    reconcile_soon(submission.part.batch)


def _record(
    submissions: QuerySet[Submission], decision: Submission.Decision, reason: str, member: User
) -> int:
    # The UPDATE itself checks that the row is undecided, so of two decisions made at once the first holds.
    undecided = Submission.objects.filter(pk__in=submissions.values("pk"), decision="")
    return undecided.update(decision=decision, reason=reason, decided_by=member, attempts=0, problem="")
