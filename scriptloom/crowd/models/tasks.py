from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from scriptloom.platform.models import Project

HAS_FREE_SLOT = Q(open=True, taken__lt=F("slots"))


class Pool(models.Model):
    """Tasks of one kind that are handed out together, and the terms on which they are."""

    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="pools")
    kind = models.CharField(max_length=30)
    title = models.CharField(max_length=200)
    # Anything but open turns newcomers away. Those who have started may finish.
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    instructions = models.TextField(blank=True)
    assignment_size = models.PositiveIntegerField(default=30)
    assignment_seconds = models.PositiveIntegerField(default=60 * 60)
    lease_seconds = models.PositiveIntegerField(default=10 * 60)
    assignments_per_worker = models.PositiveIntegerField(null=True, blank=True)
    # Hashes of the only ids that may take part; empty lets anyone in.
    allowed_hashes = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title


class Task(models.Model):
    """Something that needs independent replies, one for each slot. Its leases change only under its lock."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="tasks")
    # Tasks of one group share a page.
    group = models.CharField(max_length=50, blank=True)
    slots = models.PositiveIntegerField()
    # Slots that are held or filled, and those that are filled.
    taken = models.PositiveIntegerField(default=0)
    filled = models.PositiveIntegerField(default=0)
    open = models.BooleanField(default=True)
    # Its right reply is known, so any number of workers can be graded by it, on leases that take no slot.
    grades = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(filled__lte=F("taken"), taken__lte=F("slots")), name="no_slot_taken_twice"
            )
        ]
        indexes = [
            models.Index(fields=["pool", "-filled", "id"], condition=HAS_FREE_SLOT, name="tasks_on_offer"),
            models.Index(fields=["pool", "group"], condition=HAS_FREE_SLOT, name="groups_on_offer"),
            models.Index(fields=["pool"], condition=Q(grades=True), name="tasks_that_grade"),
        ]
