"""Batches and submissions with the counts that pages show."""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum

from scriptloom.crowd.models import Batch, Bonus, Part, Submission, Task
from scriptloom.crowd.models.submissions import CLAIMED
from scriptloom.crowd.models.workers import LINK, SIMULATED


def paid_batches(batches: QuerySet[Batch]) -> QuerySet[Batch]:
    """Newest first, each with its `places`, how many of them are `posted`, and how many were `handed_in`."""
    parts = Part.objects.filter(batch=OuterRef("pk")).values("batch")
    handed_in = Q(parts__submissions__status__in=CLAIMED, parts__submissions__exit="")
    return (
        batches.exclude(provider__in=[LINK, SIMULATED])
        .select_related("pool")
        .annotate(
            places=Subquery(parts.annotate(total=Sum("places")).values("total")),
            posted=Subquery(parts.annotate(total=Sum("posted")).values("total")),
            handed_in=Count("parts__submissions", filter=handed_in),
            scheduled=Exists(parts.filter(scheduled=True)),
            waits_for_work=~Exists(parts.filter(attempted=True))
            & ~Exists(Task.objects.filter(pool=OuterRef("pool"), open=True)),
        )
        .order_by("-pk")
    )


def with_bonus_totals(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Each with `extra`: the sum of its bonuses, apart from cancelled ones."""
    return submissions.annotate(extra=Sum("bonuses__amount", filter=~Q(bonuses__state=Bonus.State.CANCELLED)))
