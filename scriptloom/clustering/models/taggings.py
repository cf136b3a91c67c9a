from django.db import models
from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.models import Scenario
from scriptloom.platform.models import Job


class Tagging(models.Model):
    """A story, and the events of the scenario's script that it mentions."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="taggings", db_index=False)
    text = models.TextField()
    checksum = models.CharField(max_length=64)
    # `tags`, `implied` and `next`, as `scriptloom tag` writes them. Null until the job has run.
    result = models.JSONField(null=True, blank=True)
    # Of the script that was used. Its events' ids mean nothing in another.
    script_checksum = models.CharField(max_length=64, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    requested_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scenario", "checksum"], name="one_tagging_per_text")]

    def get_absolute_url(self) -> str:
        return reverse("clustering:tagging", args=[self.scenario.project_id, self.scenario_id, self.pk])

    @property
    def error(self) -> str:
        failed = self.result is None and self.job is not None and self.job.state == Job.State.FAILED
        return self.job.error if self.job and failed else ""
