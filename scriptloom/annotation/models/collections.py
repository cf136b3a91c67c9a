from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.models.scenarios import Esd, Scenario
from scriptloom.crowd.models import Lease, Pool, Task


class Collection(models.Model):
    """A campaign in which workers write ESDs. Its pool has its title and its terms for workers."""

    pool = models.OneToOneField(Pool, models.CASCADE, related_name="collection")
    fewest_steps = models.PositiveIntegerField(default=5)
    most_steps = models.PositiveIntegerField(default=16)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(fewest_steps__gte=1, fewest_steps__lte=F("most_steps")), name="steps_in_range"
            )
        ]

    def __str__(self) -> str:
        return self.pool.title

    def get_absolute_url(self) -> str:
        return reverse("annotation:collection", args=[self.pool.project_id, self.pk])


class Target(models.Model):
    """How many ESDs a scenario should have, imported ones included. Its task has a slot for each gap."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="targets")
    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="targets")
    task = models.OneToOneField(Task, models.RESTRICT, related_name="target")
    wanted = models.PositiveIntegerField()
    # Excluding each of these took one off `wanted`, and using it again puts that back.
    lowered_by = models.ManyToManyField(Esd, blank=True, related_name="lowered_targets")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "scenario"], name="one_target_each")]


class Writing(models.Model):
    """A worker's go at a scenario: a draft, until it has its ESD."""

    lease = models.OneToOneField(Lease, models.CASCADE, related_name="writing")
    esd = models.OneToOneField(Esd, models.CASCADE, null=True, blank=True, related_name="writing")
    draft = models.TextField(blank=True)
    # Characters, as the worker's browser reports them.
    pasted = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(default=timezone.now)
    # Its ESD has been compared with the scenario's topic.
    screened = models.BooleanField(default=False)


class Flag(models.Model):
    """A reason for a researcher to look at an ESD. It decides nothing by itself."""

    class Kind(models.TextChoices):
        COPY = "copy", "Copy"
        REPEATED = "repeated", "Repeated lines"
        OFF_TOPIC = "off topic", "Off topic"
        PASTED = "pasted", "Pasted"
        FAST = "fast", "Very fast"
        LATE = "late", "Came late"
        AUTHOR = "author", "Author excluded"

    esd = models.ForeignKey(Esd, models.CASCADE, related_name="flags", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    detail = models.TextField()
    # For a copy, the ESD that it resembles.
    original = models.ForeignKey(Esd, models.SET_NULL, null=True, blank=True, related_name="+")
    # A researcher has kept or excluded the ESD since.
    decided = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["esd", "kind"], name="one_flag_of_a_kind")]
