from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from scriptloom.crowd.models.assignments import Assignment
from scriptloom.crowd.models.tasks import Task
from scriptloom.crowd.models.workers import Worker


class Lease(models.Model):
    """A hold on one of a task's slots, by an assignment or a member. It stays as the record of who had it."""

    class State(models.TextChoices):
        HELD = "held"
        FILLED = "filled"
        # Ran out or was given back, with no reply. The same person may have the task again.
        FREED = "freed"
        # Has a reply that fills no slot: it came late, or was set aside.
        VOID = "void"

    task = models.ForeignKey(Task, models.CASCADE, related_name="leases", db_index=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, blank=True, related_name="leases")
    worker = models.ForeignKey(Worker, models.CASCADE, null=True, blank=True, related_name="leases")
    member = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="leases")
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    # A check takes no slot.
    is_check = models.BooleanField(default=False)
    # The leases of one page share this moment.
    taken_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "worker"], name="one_lease_per_worker"),
            models.UniqueConstraint(fields=["task", "member"], name="one_lease_per_member"),
            models.CheckConstraint(
                condition=Q(member=None, worker__isnull=False, assignment__isnull=False)
                | Q(member__isnull=False, worker=None, assignment=None),
                name="lease_has_one_holder",
            ),
        ]
        indexes = [models.Index(fields=["state", "expires_at"], name="leases_by_expiry")]

    @property
    def has_reply(self) -> bool:
        return self.state in (self.State.FILLED, self.State.VOID)
