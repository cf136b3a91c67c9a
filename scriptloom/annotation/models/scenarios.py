from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.models.hidden_rows import Staged
from scriptloom.crowd.models import Worker
from scriptloom.engine.scripts import values
from scriptloom.platform.models import Project


class Scenario(Staged):
    """An everyday activity."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="scenarios")
    name = models.TextField()
    # Where its gold events came from, in words for a report; empty if it has none.
    gold_origin = models.TextField(blank=True)
    # An import made it, so an undo that leaves it empty deletes it.
    imported = models.BooleanField(default=False, db_default=False)
    # Files that still use one of these names are imported into it.
    former_names = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_scenario_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse(settings.SCENARIO_ROUTE, args=[self.project_id, self.pk])


class Esd(Staged):
    """One person's steps for a scenario. Their numbers never change, since answers refer to them."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="esds")
    name = models.TextField()
    # [[number, text], ...], in order.
    steps = models.JSONField()
    author = models.ForeignKey(Worker, models.RESTRICT, null=True, blank=True, related_name="esds")
    excluded = models.BooleanField(default=False)
    # Its import was undone, and it is kept, excluded, only for the answers about it.
    withdrawn = models.BooleanField(default=False, db_default=False)
    # Its steps before a researcher corrected one, by which its file is still recognised.
    uncorrected = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scenario", "name"], name="one_esd_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def numbers(self) -> list[int]:
        return [number for number, _ in self.steps]

    @property
    def texts(self) -> list[str]:
        return [text for _, text in self.steps]

    @property
    def awaits_decision(self) -> bool:
        return any(not flag.decided for flag in self.flags.all())

    def text_of(self, step: int) -> str:
        return str(dict(self.steps)[step])

    def as_value(self) -> values.Esd:
        return values.Esd(self.name, tuple(values.Step(number, text) for number, text in self.steps))


class GoldStep(models.Model):
    """The event in which an expert placed a step; empty for a step outside the script."""

    esd = models.ForeignKey(Esd, models.CASCADE, related_name="gold_steps", db_index=False)
    step = models.IntegerField()
    event = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["esd", "step"], name="one_gold_event_per_step")]
