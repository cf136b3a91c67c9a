from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from scriptloom.annotation.models import Esd, Scenario


class GoldDraft(models.Model):
    """An expert's sorting of steps into events, until it is saved as gold."""

    class Start(models.TextChoices):
        NOTHING = "nothing"
        RUN = "run"
        GOLD = "gold"

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="gold_drafts", db_index=False)
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    start = models.CharField(max_length=10, choices=Start)
    run_number = models.PositiveIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scenario", "author"], name="one_draft_per_expert")]

    @property
    def started_from(self) -> str:
        words = {self.Start.RUN: f"run {self.run_number}", self.Start.GOLD: "the earlier gold events"}
        return words.get(self.Start(self.start), "nothing")


class DraftStep(models.Model):
    """Until it is `placed`, its event is a suggestion. Placed with no event, it is outside the script."""

    draft = models.ForeignKey(GoldDraft, models.CASCADE, related_name="steps", db_index=False)
    esd = models.ForeignKey(Esd, models.CASCADE, related_name="+")
    step = models.IntegerField()
    event = models.TextField(blank=True)
    placed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["draft", "esd", "step"], name="each_draft_step_once")]
