"""What needs a person."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from scriptloom.crowd.models import Assignment, Batch, Bonus, Submission
from scriptloom.crowd.models.batches import OVERDUE_AFTER
from scriptloom.crowd.models.submissions import LAPSED
from scriptloom.crowd.payments.decisions import compensated, routine
from scriptloom.crowd.providers.values import Status
from scriptloom.platform.models import Project

_FINISHED = Q(assignment__state=Assignment.State.FINISHED)


@dataclass(frozen=True, slots=True)
class Attention:
    # Refused by the provider, closed by it, short of money, or not looked at for too long.
    batches: QuerySet[Batch]
    undecided: QuerySet[Submission]
    # Finished here, but the provider has not confirmed the hand-off.
    unconfirmed: QuerySet[Submission]
    owed: QuerySet[Submission]
    bonuses: QuerySet[Bonus]

    def count(self) -> int:
        lists = (self.batches, self.undecided, self.unconfirmed, self.owed, self.bonuses)
        return sum(rows.count() for rows in lists)


def needs_a_person(project: Project) -> Attention:
    submissions = Submission.objects.filter(part__batch__pool__project=project).order_by("pk")
    submissions = submissions.select_related("worker", "assignment", "part__batch")
    troubled = (
        ~Q(problem="") | ~Q(notice="") | Q(unfunded__gt=0) | Q(due_at__lt=timezone.now() - OVERDUE_AFTER)
    )
    bonuses = Bonus.objects.filter(submission__part__batch__pool__project=project).order_by("pk")
    return Attention(
        batches=Batch.objects.filter(troubled, pool__project=project).order_by("pk"),
        undecided=submissions.filter(status=Status.SUBMITTED, decision="").exclude(
            pk__in=routine(submissions)
        ),
        unconfirmed=submissions.filter(_FINISHED, status=Status.WORKING),
        owed=owed(submissions),
        bonuses=bonuses.filter(state__in=[Bonus.State.UNKNOWN, Bonus.State.FAILED]).select_related(
            "submission__worker", "submission__part__batch"
        ),
    )


def owed(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Work was saved here, the provider will not pay for it, and nobody has settled that."""
    worked = _FINISHED | Q(assignment__done__gt=0)
    return submissions.filter(worked, status__in=LAPSED).exclude(pk__in=compensated())
