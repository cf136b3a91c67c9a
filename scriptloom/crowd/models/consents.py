from django.db import models
from django.utils import timezone

from scriptloom.crowd.models.workers import Worker
from scriptloom.platform.models import Project


class ConsentText(models.Model):
    """One version of what a project's workers agree to. It never changes: an edit makes the next version."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="consent_texts")
    version = models.PositiveIntegerField()
    text = models.TextField()
    # A worker agrees only by ticking each of these.
    statements = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_text_per_version")]


class Consent(models.Model):
    """A worker's agreement to one version."""

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="consents")
    text = models.ForeignKey(ConsentText, models.RESTRICT, related_name="consents")
    given_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "text"], name="one_consent_per_version")]
