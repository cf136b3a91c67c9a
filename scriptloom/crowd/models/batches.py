import secrets
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.models.tasks import Pool
from scriptloom.crowd.providers.base import Profile
from scriptloom.crowd.providers.registry import PROFILES

OVERDUE_AFTER = timedelta(minutes=10)
# For how long a provider's bill and its reports may be out of step.
BILL_LAG = timedelta(minutes=30)


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Batch(models.Model):
    """One posting of a pool at a provider."""

    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="batches")
    provider = models.CharField(max_length=20)
    token = models.CharField(max_length=40, unique=True, default=new_token)
    state = models.CharField(max_length=12, choices=State, default=State.OPEN)
    reward = models.PositiveIntegerField(default=0, help_text="For one assignment, in cents or pence.")
    created_at = models.DateTimeField(default=timezone.now)

    # The terms of a paid batch, which are fixed once it is published.
    title = models.CharField(max_length=128, blank=True)
    description = models.TextField(blank=True)
    fee = models.PositiveIntegerField(default=0, help_text="The provider's, on one reward.")
    minutes = models.PositiveIntegerField(default=0)
    minutes_allowed = models.PositiveIntegerField(default=0)
    requirements = models.JSONField(default=dict, blank=True)
    # The completion code, at a provider where all workers hand in the same one.
    code = models.CharField(max_length=20, blank=True)
    # A code for each `Exit`, at a provider that can ask for a return. Batches of release 0.1.0 have none.
    exit_codes = models.JSONField(default=dict, blank=True)
    exclusion_list = models.CharField(max_length=100, blank=True)

    extends_itself = models.BooleanField(default=False)
    approves_itself = models.BooleanField(default=False)
    # Where the provider limits admission: places for one worker, and whether the open work limits arrivals.
    visits_each = models.PositiveIntegerField(default=1)
    paces_itself = models.BooleanField(default=False)
    # Places for which money is committed, and places that are needed but that the money limit forbids.
    held = models.PositiveIntegerField(default=0)
    unfunded = models.PositiveIntegerField(default=0)

    # When it is next reconciled with its provider; empty once nothing can change there.
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    checked_at = models.DateTimeField(null=True, blank=True)
    # What failed the last time, and why it was paused if no person did that.
    problem = models.TextField(blank=True)
    notice = models.TextField(blank=True)

    # The provider's bill as it was last read, and by how much it then exceeded the ledger.
    billed_amount = models.PositiveIntegerField(null=True, blank=True)
    billed_fee = models.PositiveIntegerField(default=0)
    bill_difference = models.IntegerField(default=0)
    # Why it could not be read, and since when it has been unreadable or different.
    bill_problem = models.TextField(blank=True)
    bill_unmatched_at = models.DateTimeField(null=True, blank=True)

    def get_absolute_url(self) -> str:
        return reverse("crowd:batch", args=[self.pool.project_id, self.pk])

    @property
    def profile(self) -> Profile:
        return PROFILES[self.provider]

    @property
    def overdue(self) -> bool:
        return self.due_at is not None and self.due_at < timezone.now() - OVERDUE_AFTER

    @property
    def place_cost(self) -> int:
        return self.reward + self.fee

    @property
    def screener_summary(self) -> list[str]:
        """Release 0.1.0 stored only the ids."""
        filters = self.requirements.get("filters", {})
        return self.requirements.get("summary") or [
            f"{name}: {', '.join(ids)}" for name, ids in filters.items()
        ]

    @property
    def billed(self) -> int | None:
        return None if self.billed_amount is None else self.billed_amount + self.billed_fee

    @property
    def bill_disputed(self) -> bool:
        """The difference has lasted too long to be a payment that is on its way."""
        since = self.bill_unmatched_at
        return bool(self.bill_difference and since and since < timezone.now() - BILL_LAG)

    @property
    def wanted_state(self) -> State:
        """A batch recruits only while its pool takes newcomers."""
        states = (self.state, self.pool.state)
        return next(
            (state for state in (self.State.CLOSED, self.State.PAUSED) if state in states), self.State.OPEN
        )

    @property
    def worker_link(self) -> str:
        return settings.SITE_URL + reverse("crowd:enter", args=[self.token])


class LinkProblem(models.Model):
    """A batch's link was opened with a placeholder for an id. It stays until a researcher dismisses it."""

    batch = models.OneToOneField(Batch, models.CASCADE, related_name="link_problem")
    # As it last stood in the address, such as `worker=undefined`.
    parameter = models.CharField(max_length=200)
    count = models.PositiveIntegerField(default=0)
    seen_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("crowd:link_problem", args=[self.batch.pool.project_id, self.batch_id])
