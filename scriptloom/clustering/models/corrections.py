from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from scriptloom.annotation.models import Scenario
from scriptloom.engine.scripts.corrections.history import StoredEdit
from scriptloom.engine.scripts.formats.corrections import edit_from_dict


class Correction(models.Model):
    """One edit of a script by a researcher. An undone one stays, as a record."""

    class Kind(models.TextChoices):
        RENAME = "rename"
        MERGE = "merge"
        SPLIT = "split"
        MOVE = "move"
        OUTSIDE = "outside"
        ORDER = "order"
        EITHER = "either"

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="corrections")
    kind = models.CharField(max_length=10, choices=Kind)
    summary = models.TextField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    undone_at = models.DateTimeField(null=True, blank=True)
    # The run that was shown when it was made.
    run_number = models.PositiveIntegerField(default=0)
    # The engine's `Edit` as it was made, and as it holds now if undoing an earlier one has changed that.
    seen_edit = models.JSONField(default=dict)
    rebound_edit = models.JSONField(null=True, blank=True)
    # Of each ESD in that run, by name.
    checksums = models.JSONField(default=dict)
    # The correction as release 0.1.0 stored it. A migration has made the fields above from these.
    edit = models.JSONField(default=dict)
    stand_ins = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.summary

    def stored_edit(self, wordings: Mapping[int, set[int]]) -> StoredEdit:
        """`wordings` is what `Rewording.wordings` gives for the scenario."""
        checksums = {esd: wordings.get(checksum, {checksum}) for esd, checksum in self.checksums.items()}
        return StoredEdit(edit_from_dict(self.rebound_edit or self.seen_edit), checksums)


class Rewording(models.Model):
    """The checksums of an ESD before and after its typing errors were corrected.

    Earlier runs keep the old wording, and a correction that was made on either holds for both.
    """

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="rewordings")
    before = models.BigIntegerField()
    after = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.before} became {self.after}"

    @classmethod
    def wordings(cls, scenario: Scenario) -> dict[int, set[int]]:
        """For each checksum of a reworded ESD, those of all its wordings."""
        wordings: dict[int, set[int]] = {}
        for before, after in cls.objects.filter(scenario=scenario).values_list("before", "after"):
            joined = wordings.get(before, {before}) | wordings.get(after, {after})
            wordings |= dict.fromkeys(joined, joined)
        return wordings


class Dismissal(models.Model):
    """A suggested correction that a researcher has turned down."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="dismissals")
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # The engine's `Edit` that was suggested.
    edit = models.JSONField()

    def __str__(self) -> str:
        return f"Dismissed {self.edit['kind']}"
