from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import get_random_string

from scriptloom.crowd.models.batches import Batch, new_token
from scriptloom.crowd.models.consents import Consent
from scriptloom.crowd.models.tasks import Pool
from scriptloom.crowd.models.workers import Worker


def new_code() -> str:
    # People copy it by eye, so it has no look-alike characters.
    return get_random_string(10, "ABCDEFGHJKMNPQRSTUVWXYZ23456789")


class Assignment(models.Model):
    """One worker's paid visit."""

    class State(models.TextChoices):
        WORKING = "working"
        FINISHED = "finished"
        EXPIRED = "expired"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="assignments")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="assignments")
    worker = models.ForeignKey(Worker, models.RESTRICT, related_name="assignments")
    # Stands in the worker's URLs in place of a cookie.
    token = models.CharField(max_length=40, unique=True, default=new_token)
    code = models.CharField(max_length=20, default=new_code)
    state = models.CharField(max_length=10, choices=State, default=State.WORKING)
    consent = models.ForeignKey(Consent, models.RESTRICT, null=True, blank=True, related_name="assignments")
    # The worker has been through the instructions and the practice.
    prepared = models.BooleanField(default=False)
    debriefed = models.BooleanField(default=False, db_default=False)
    size = models.PositiveIntegerField()
    # Replies given, and how many of those were to checks.
    done = models.PositiveIntegerField(default=0)
    checks = models.PositiveIntegerField(default=0)
    comment = models.TextField(blank=True)
    # The worker's unsent forms by name, each as {"revision": …, "fields": …}.
    drafts = models.JSONField(default=dict, blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, blank=True)
    # An owner's note that they have paid for an open-link visit. A provider's pay is in the ledger.
    paid_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["pool", "worker"], condition=Q(state="working"), name="one_visit_at_a_time"
            )
        ]
        indexes = [models.Index(fields=["deadline"], condition=Q(state="working"), name="visits_by_deadline")]

    @property
    def room(self) -> int:
        """How many more tasks this visit may be given."""
        if self.state != self.State.WORKING or self.worker.excluded or self.deadline <= timezone.now():
            return 0
        return max(self.size - self.done, 0)

    @property
    def cut_off(self) -> bool:
        return self.overdue and self.done < self.size

    @property
    def overdue(self) -> bool:
        """Whether the deadline came before the visit's end."""
        return self.deadline <= (self.finished_at or timezone.now())
