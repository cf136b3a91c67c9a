from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from scriptloom.annotation.models import Scenario


class Correction(models.Model):
    """One edit of a script by a researcher. An undone one stays, as a record."""

    class Kind(models.TextChoices):
        RENAME = "rename"
        MERGE = "merge"
        SPLIT = "split"
        MOVE = "move"
        OUTSIDE = "outside"
        ORDER = "order"

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="corrections")
    kind = models.CharField(max_length=10, choices=Kind)
    summary = models.TextField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    undone_at = models.DateTimeField(null=True, blank=True)
    # The engine's `Corrections`, which name steps.
    edit = models.JSONField()
    # [[anchor, step, step, ...], ...]: the steps that take an anchor's place if its ESD is excluded.
    stand_ins = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.summary
