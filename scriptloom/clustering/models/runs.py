from functools import cached_property

from django.db import models
from django.db.models import Q
from django.utils import timezone

from scriptloom.annotation.models import Scenario, Track
from scriptloom.engine.scripts.formats import script_from_dict
from scriptloom.engine.scripts.values import Script


class Run(models.Model):
    """One clustering, with everything that it used. `inputs` and `result` are large: defer them in lists."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField()
    # The track whose round this run followed, and that round; 0 for the run before the first.
    track = models.ForeignKey(Track, models.SET_NULL, null=True, blank=True, related_name="runs")
    after_round = models.PositiveIntegerField(null=True, blank=True)
    is_current = models.BooleanField(default=False)
    # The run that was current when this one was made; after a restore, not the one numbered before it.
    previous_number = models.PositiveIntegerField(null=True, blank=True)

    esd_count = models.PositiveIntegerField()
    question_count = models.PositiveIntegerField()
    answer_count = models.PositiveIntegerField()
    event_count = models.PositiveIntegerField(help_text="Rare events aside.")
    # With today's corrections, for lists that cannot load every script. Kept only while the run is current.
    shown_event_count = models.PositiveIntegerField(null=True, blank=True)
    moved_share = models.FloatField(null=True, blank=True, help_text="Of the steps, since the run before.")
    b_cubed = models.FloatField(null=True, blank=True, help_text="F against the gold events, if any.")
    frozen_at = models.DateTimeField()
    created_at = models.DateTimeField(default=timezone.now)

    # Last, since SQLite has to read through large columns to reach later ones.
    options = models.JSONField(default=dict)
    versions = models.JSONField(default=dict)
    result = models.JSONField()
    # The script before the researcher's edits: empty if it is `result`, and null for a run of release 0.1.0.
    uncorrected = models.JSONField(null=True, blank=True, default=dict)
    inputs = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["scenario", "number"], name="one_run_per_number"),
            models.UniqueConstraint(
                fields=["scenario"], condition=Q(is_current=True), name="one_current_run"
            ),
        ]

    @cached_property
    def script(self) -> Script:
        return script_from_dict(self.result)

    @cached_property
    def uncorrected_script(self) -> Script:
        return script_from_dict(self.uncorrected) if self.uncorrected else self.script


class Round(models.Model):
    """The questions that were chosen together."""

    track = models.ForeignKey(Track, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    opened_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)
    closing = models.CharField(max_length=12, choices=Track.Closing, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["track", "number"], name="each_round_once")]
