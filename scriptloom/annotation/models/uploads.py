from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.models.scenarios import Scenario
from scriptloom.crowd.models.workers import IMPORTED
from scriptloom.platform.models import Job, Project


class Upload(models.Model):
    """Files that were sent together, on their way from a preview into the project."""

    class State(models.TextChoices):
        # A job is working out its preview.
        READING = "reading"
        # That job found that the files cannot be used, and deleted them.
        REFUSED = "refused"
        PREVIEW = "preview"
        IMPORTING = "importing"
        DONE = "done"
        UNDOING = "undoing"
        UNDONE = "undone"

    class OnChange(models.TextChoices):
        """What becomes of an ESD that has the id of a stored one, and other steps."""

        REPLACE = "replace"
        KEEP_BOTH = "keep_both"
        SKIP = "skip"

    WRITING = (State.IMPORTING, State.UNDOING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    title = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.PREVIEW)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="uploads")
    # Whose worker ids the files hold.
    provider = models.CharField(max_length=20, default=IMPORTED)
    created_at = models.DateTimeField(default=timezone.now)
    # The scenarios that get another name than they have in the files.
    names = models.JSONField(default=dict, blank=True)
    # Which columns of its tables hold what, by the signature of their headings.
    columns = models.JSONField(default=dict, blank=True)
    # Empty until the researcher has chosen, which keeps both.
    on_change = models.CharField(max_length=10, choices=OnChange, blank=True)
    # What importing would add or, once done, what it added.
    preview = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("annotation:preview", args=[self.project_id, self.pk])

    @property
    def failed(self) -> bool:
        return self._needs_job and (not self.job or self.job.state == Job.State.FAILED)

    @property
    def partly_imported(self) -> bool:
        """It failed between two of its parts."""
        return self.state == self.State.IMPORTING and self.failed and self.records.exists()

    @property
    def busy(self) -> bool:
        return self._needs_job and not self.failed

    @property
    def _needs_job(self) -> bool:
        return self.state in (self.State.READING, *self.WRITING)

    @property
    def open_tables(self) -> list[dict[str, Any]]:
        """Those whose columns the researcher has yet to choose."""
        return [table for table in self.preview.get("tables", ()) if not table["chosen"]]


class UploadedFile(models.Model):
    """Kept only until it is imported, since it may hold workers' ids."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.TextField()
    content = models.BinaryField()


class ImportRecord(models.Model):
    """What an import made of each ESD, answer and gold step in its files, and what was there before.

    A large import has a record for each of its parts. Records are in the order in which they were published.
    `imports/records.py` makes their entries.
    """

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="records")
    scenarios = models.ManyToManyField(Scenario, related_name="import_records")
    esds = models.JSONField(default=list)
    answers = models.JSONField(default=list)
    gold = models.JSONField(default=list)
