"""What needs a person."""

from dataclasses import dataclass, fields
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from scriptloom.crowd.models import Assignment, Batch, Bonus, Submission
from scriptloom.crowd.models.batches import BILL_LAG, OVERDUE_AFTER
from scriptloom.crowd.models.submissions import ASKED_TO_RETURN, LAPSED, UNDERPAID
from scriptloom.crowd.payments.decisions import compensated, routine
from scriptloom.crowd.providers.values import Status
from scriptloom.platform.models import Project

# A provider carries out a review in moments.
LONGEST_PROCESSING = timedelta(hours=1)
_FINISHED = Q(assignment__state=Assignment.State.FINISHED)


@dataclass(frozen=True, slots=True)
class Attention:
    # Refused by the provider, closed by it, short of money, at odds with its bill, or overdue.
    batches: QuerySet[Batch]
    undecided: QuerySet[Submission]
    # Asked to return their place. Unless they do, the provider approves them in the end.
    returning: QuerySet[Submission]
    # In a status that we do not know, or stuck on the way to one.
    unclear: QuerySet[Submission]
    # Finished here, but the provider has not confirmed the hand-off.
    unconfirmed: QuerySet[Submission]
    owed: QuerySet[Submission]
    overpaid: QuerySet[Submission]
    bonuses: QuerySet[Bonus]

    def count(self) -> int:
        return sum(getattr(self, field.name).count() for field in fields(self))


def needs_a_person(project: Project) -> Attention:
    submissions = Submission.objects.filter(part__batch__pool__project=project).order_by("pk")
    submissions = submissions.select_related("worker", "assignment", "part__batch")
    now = timezone.now()
    troubled = ~Q(problem="") | ~Q(notice="") | Q(unfunded__gt=0) | Q(due_at__lt=now - OVERDUE_AFTER)
    troubled |= ~Q(bill_difference=0) & Q(bill_unmatched_at__lt=now - BILL_LAG)
    submitted = submissions.filter(status=Status.SUBMITTED)
    stuck = Q(status=Status.PROCESSING, status_changed_at__lt=now - LONGEST_PROCESSING)
    bonuses = Bonus.objects.filter(submission__part__batch__pool__project=project).order_by("pk")
    return Attention(
        batches=Batch.objects.filter(troubled, pool__project=project).order_by("pk"),
        undecided=submitted.filter(~ASKED_TO_RETURN, decision="").exclude(pk__in=routine(submissions)),
        returning=submitted.filter(ASKED_TO_RETURN, decision__in=["", Submission.Decision.RETURN]),
        unclear=submissions.filter(stuck | Q(status=Status.OTHER)).exclude(pk__in=compensated()),
        unconfirmed=submissions.filter(_FINISHED, status=Status.WORKING),
        owed=owed(submissions).exclude(status=Status.OTHER),
        overpaid=overpaid(submissions).filter(overpayment_noted=False),
        bonuses=bonuses.filter(state__in=[Bonus.State.UNKNOWN, Bonus.State.FAILED]).select_related(
            "submission__worker", "submission__part__batch"
        ),
    )


def owed(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Not yet settled: saved work whose reward the provider will not pay, or a status that we do not know."""
    worked = _FINISHED | Q(assignment__done__gt=0)
    # A return that an owner asked for stands in for a rejection.
    agreed = Q(status=Status.RETURNED, decision=Submission.Decision.RETURN)
    unpaid = (worked & Q(status__in=LAPSED) & ~agreed) | Q(status=Status.OTHER)
    return submissions.filter(unpaid).exclude(pk__in=compensated())


def overpaid(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Compensated, and then paid by the provider after all, in whole or in part."""
    # Compensation that was granted after a part payment has allowed for it.
    in_part = Q(submission__status__in=UNDERPAID, ledger__created_at__lt=F("submission__status_changed_at"))
    sent = Bonus.objects.filter(compensation=True, state=Bonus.State.PAID, amount__gt=0)
    paid_again = sent.filter(Q(submission__status=Status.APPROVED) | in_part)
    return submissions.filter(pk__in=paid_again.values("submission"))


def note_overpayment(submission: Submission) -> None:
    """Take it off the list. No money moves."""
    overpaid(Submission.objects.filter(pk=submission.pk)).update(overpayment_noted=True)
