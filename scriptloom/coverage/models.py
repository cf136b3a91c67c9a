from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from scriptloom.platform.models import Job, Project
from scriptloom.review.models import Case, Panel


class Sample(models.Model):
    """Stories drawn at random, and the scenarios that they are annotated with. Its panel has its title."""

    class State(models.TextChoices):
        DRAFT = "draft"
        MATCHING = "matching"
        READY = "ready"

    project = models.ForeignKey(Project, models.CASCADE, related_name="samples")
    panel = models.OneToOneField(Panel, models.CASCADE, related_name="sample")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    seed = models.PositiveIntegerField()
    drawn_from = models.PositiveIntegerField()
    # Scenarios' ids, and lists of ids that count as one scenario.
    left_out = models.JSONField(default=list, blank=True)
    merged = models.JSONField(default=list, blank=True)
    # What annotators choose from, fixed at the start: [{"ids": [...], "names": [...]}, ...].
    # The first id and name stand for the rest.
    scenarios = models.JSONField(default=list, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.panel.title

    def get_absolute_url(self) -> str:
        return reverse("coverage:sample", args=[self.project_id, self.pk])

    @cached_property
    def names(self) -> dict[int, str]:
        """By the id that verdicts and suggestions use."""
        return {entry["ids"][0]: entry["names"][0] for entry in self.scenarios}


class Story(models.Model):
    sample = models.ForeignKey(Sample, models.CASCADE, related_name="stories", db_index=False)
    case = models.OneToOneField(Case, models.CASCADE, related_name="story")
    # The story's position among all that were uploaded, counted from 1.
    number = models.PositiveIntegerField()
    text = models.TextField()
    # Scenarios' ids, the closest first.
    suggestions = models.JSONField(default=list, blank=True)

    class Meta:
        verbose_name_plural = "stories"
        constraints = [models.UniqueConstraint(fields=["sample", "number"], name="one_story_per_number")]
