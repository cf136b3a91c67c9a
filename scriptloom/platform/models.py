import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone


def new_key() -> str:
    return secrets.token_hex(32)


def digest_of(token: str) -> str:
    """What is stored in place of a random token, so that a copy of the database holds no usable token."""
    return hashlib.sha256(token.encode()).hexdigest()


class Project(models.Model):
    """Scenarios, documents, members and a budget that belong together."""

    class Currency(models.TextChoices):
        USD = "USD", "US dollars"
        GBP = "GBP", "Pounds sterling"

    name = models.CharField(max_length=200)
    rehearsal = models.BooleanField(default=False)
    # Made by `scriptloom demo`, which finds it again whatever its name.
    demo = models.BooleanField(default=False, editable=False)
    currency = models.CharField(max_length=3, choices=Currency, default=Currency.USD)
    money_limit = models.PositiveIntegerField(default=0, help_text="In cents or pence.")
    # Keys the hashes of workers' ids. It lives here so that every process and every backup has it.
    pseudonym_key = models.CharField(max_length=64, default=new_key, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse(settings.PROJECT_ROUTE, args=[self.pk])


class Role(models.TextChoices):
    """Each role may do all that the later ones may."""

    OWNER = "owner"
    RESEARCHER = "researcher"
    REVIEWER = "reviewer"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) <= Role.values.index(role)

    @property
    def is_owner(self) -> bool:
        return self.has_role(Role.OWNER)

    @property
    def is_researcher(self) -> bool:
        return self.has_role(Role.RESEARCHER)


class Invitation(models.Model):
    """A link that makes one person a member. It is deleted when used."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    # Whom it is meant for, as a reminder to the owners.
    note = models.CharField(max_length=100, blank=True)
    inviter = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires_at = models.DateTimeField()


class LimitRequest(models.Model):
    """An owner's request for a higher money limit. Never edited, so the superuser grants what they saw."""

    class State(models.TextChoices):
        WAITING = "waiting"
        GRANTED = "granted"
        REFUSED = "refused"
        WITHDRAWN = "withdrawn"

    project = models.ForeignKey(Project, models.CASCADE, related_name="limit_requests")
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    limit = models.PositiveIntegerField(help_text="In cents or pence.")
    currency = models.CharField(max_length=3, choices=Project.Currency)
    reason = models.CharField(max_length=300, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    reply = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=Q(state="waiting"), name="one_waiting_limit_request"
            )
        ]


class ApiToken(models.Model):
    """Lets a program act as its user."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    used_on = models.DateField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class RateLimit(models.Model):
    """How often something limited has been done, since its period began."""

    # A keyed hash, so that no address or mistyped password is stored.
    key = models.CharField(max_length=64, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    renews_at = models.DateTimeField()

    class Meta:
        db_table = "platform_allowance"


class ResultPage(models.Model):
    """The page that answered a form, kept briefly so that the browser can fetch it and reload it."""

    key = models.CharField(max_length=20, primary_key=True)
    session = models.ForeignKey("sessions.Session", models.CASCADE, related_name="+")
    # No foreign key constraint: the stored page may be the 404 for a project that has just been deleted.
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, db_constraint=False, related_name="result_pages"
    )
    # The reader's role in the project when the page was made.
    role = models.CharField(max_length=20, choices=Role, blank=True)
    status = models.PositiveSmallIntegerField()
    headers = models.JSONField()
    content = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)


class Job(models.Model):
    """Background work. This row holds its state; a Celery message only tells a worker to look at the row."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    name = models.CharField(max_length=100)
    arguments = models.JSONField(default=dict)
    # A digest of name and arguments: such duplicates never wait, or run, side by side.
    key = models.CharField(max_length=64)
    title = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    # The attempts whose process died without having been told to stop.
    crashes = models.PositiveIntegerField(default=0, db_default=0)
    progress = models.FloatField(default=0)
    note = models.TextField(blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    alive_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key"], condition=Q(state="waiting"), name="one_waiting_twin"),
            models.UniqueConstraint(fields=["key"], condition=Q(state="running"), name="one_running_twin"),
        ]
        indexes = [models.Index(fields=["state"]), models.Index(fields=["key"])]

    def __str__(self) -> str:
        return self.title

    def as_loaded(self) -> "models.QuerySet[Job]":
        """A query for this row that is empty if another process has changed its state since it was read."""
        return Job.objects.filter(pk=self.pk, state=self.state, attempts=self.attempts)

    def report(self, progress: float, note: str = "") -> None:
        """Say how far the running job is, from 0 to 1. Cheap: its heartbeat stores the latest report."""
        self.progress, self.note = progress, note


class Heartbeat(models.Model):
    """When a Celery worker last took the scheduler's call from this queue."""

    queue = models.CharField(max_length=10, primary_key=True)
    seen_at = models.DateTimeField()

    class Meta:
        db_table = "platform_pulse"
