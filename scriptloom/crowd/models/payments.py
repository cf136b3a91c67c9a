from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from scriptloom.crowd.models.batches import Batch
from scriptloom.crowd.models.submissions import Submission
from scriptloom.platform.models import Project


class Bonus(models.Model):
    """Money for a worker beside the reward. The row is stored before the provider hears of it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        # The call is going out. Found in this state, its process has died.
        SENDING = "sending"
        # The provider took the call, but does not show the money yet.
        SENT = "sent"
        UNKNOWN = "unknown", "Outcome unknown"
        FAILED = "failed"
        PAID = "paid"
        CANCELLED = "cancelled"

    class MessageState(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    UNDER_WAY = (State.WAITING, State.SENDING, State.SENT)
    SETTLED = (State.PAID, State.CANCELLED)

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="bonuses")
    # The submission on which the provider pays it; empty if it was settled outside Scriptloom.
    paid_on = models.ForeignKey(Submission, models.CASCADE, null=True, blank=True, related_name="+")
    # Makes up for a reward that the provider will not pay.
    compensation = models.BooleanField(default=False)
    amount = models.PositiveIntegerField()
    fee = models.PositiveIntegerField()
    reason = models.TextField()
    token = models.CharField(max_length=64, unique=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # The provider's total of bonuses before this one went out; empty while it certainly has not.
    total_before = models.PositiveIntegerField(null=True, blank=True)
    sent_at = models.DateTimeField(null=True, blank=True)
    problem = models.TextField(blank=True)
    # The message that tells the worker the reason once the bonus is paid; empty if none is wanted.
    message_state = models.CharField(max_length=10, choices=MessageState, blank=True)
    message_attempts = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["submission"],
                condition=Q(compensation=True) & ~Q(state="cancelled"),
                name="compensated_once",
            ),
            # With two under way, a rise in the provider's total would not say which had arrived.
            models.UniqueConstraint(
                fields=["paid_on"],
                condition=Q(total_before__isnull=False) & ~Q(state__in=["paid", "cancelled"]),
                name="one_bonus_under_way",
            ),
        ]

    @property
    def cost(self) -> int:
        return self.amount + self.fee


class LedgerEntry(models.Model):
    """Entries are only ever added. Money is committed first, and then either paid or released."""

    class Kind(models.TextChoices):
        COMMITTED = "committed"
        RELEASED = "released"
        PAID = "paid"
        # Brings what is committed and paid into line with the provider's bill. Only these can be negative.
        ADJUSTED = "adjusted"

    project = models.ForeignKey(Project, models.CASCADE, related_name="ledger")
    batch = models.ForeignKey(Batch, models.RESTRICT, related_name="ledger")
    submission = models.ForeignKey(Submission, models.RESTRICT, null=True, blank=True, related_name="ledger")
    # Empty in entries about a batch's places and their rewards.
    bonus = models.ForeignKey(Bonus, models.RESTRICT, null=True, blank=True, related_name="ledger")
    kind = models.CharField(max_length=10, choices=Kind)
    amount = models.IntegerField()
    fee = models.IntegerField()
    note = models.CharField(max_length=200)
    member = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "ledger entries"
        constraints = [
            models.UniqueConstraint(
                fields=["submission"], condition=Q(kind="paid", bonus=None), name="reward_paid_once"
            ),
            models.UniqueConstraint(fields=["bonus", "kind"], name="bonus_entered_once"),
            models.CheckConstraint(
                condition=Q(kind="adjusted") | Q(amount__gte=0, fee__gte=0), name="only_adjustments_negative"
            ),
        ]

    @property
    def cost(self) -> int:
        return self.amount + self.fee
