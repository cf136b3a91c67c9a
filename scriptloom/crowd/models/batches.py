import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.models.tasks import Pool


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

    @property
    def worker_link(self) -> str:
        return settings.SITE_URL + reverse("crowd:enter", args=[self.token])
