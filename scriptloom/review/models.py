from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from scriptloom.crowd.models import Lease, Pool, Task
from scriptloom.platform.models import Project


class Panel(models.Model):
    """Cases of one kind that members review together: a document's clauses, or a sample of stories."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="panels")
    kind = models.CharField(max_length=30)
    title = models.CharField(max_length=200)
    reviews_wanted = models.PositiveSmallIntegerField()
    # False while its cases are being stored.
    open = models.BooleanField(default=True)
    pool = models.OneToOneField(Pool, models.CASCADE, related_name="+")
    dispute_pool = models.OneToOneField(Pool, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.title


class Case(models.Model):
    """One thing to judge. Lock it before its leases."""

    class State(models.TextChoices):
        WAITING = "waiting"
        AGREED = "agreed"
        DISPUTED = "disputed"
        ADJUDICATED = "adjudicated"

    panel = models.ForeignKey(Panel, models.CASCADE, related_name="cases")
    task = models.OneToOneField(Task, models.CASCADE, related_name="case")
    # The adjudicator's task, from the moment that the case is disputed.
    dispute = models.OneToOneField(Task, models.SET_NULL, null=True, blank=True, related_name="disputed_case")
    # Cases with a lower rank are handed out first.
    rank = models.FloatField(default=0)
    state = models.CharField(max_length=12, choices=State, default=State.WAITING)
    decision = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(state__in=["agreed", "adjudicated"], decision__isnull=False)
                | Q(state__in=["waiting", "disputed"], decision__isnull=True),
                name="settled_case_has_decision",
            )
        ]


class Review(models.Model):
    """One member's verdict on a case. An adjudicator's is a ruling."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="reviews")
    member = models.ForeignKey(User, models.PROTECT, related_name="reviews")
    lease = models.OneToOneField(Lease, models.CASCADE, related_name="review")
    is_ruling = models.BooleanField(default=False)
    # False for a review that arrived after its lease had expired and its slot had gone to someone else, and
    # for a ruling that was reopened.
    counts = models.BooleanField(default=True)
    verdict = models.JSONField()
    seconds = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["case"], condition=Q(is_ruling=True, counts=True), name="one_ruling_per_case"
            )
        ]
