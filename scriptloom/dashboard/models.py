from django.db import models

from scriptloom.platform.models import Job, Project


class Release(models.Model):
    """A project's download for a data archive. `releases/states.py` makes every change of its state."""

    class State(models.TextChoices):
        SEARCHING = "searching"
        # A researcher has to decide on the texts that were found.
        LISTED = "listed"
        BUILDING = "building"
        READY = "ready"
        # A worker has withdrawn since, so its list and its file are gone.
        DISCARDED = "discarded"

    project = models.OneToOneField(Project, models.CASCADE, related_name="release")
    state = models.CharField(max_length=10, choices=State)
    # Only this job may store a result. Any other has been overtaken.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    # What the researcher typed, as the fields of `Details`.
    details = models.JSONField()
    # Whether to leave a text out, by a keyed hash of its words, so that no withdrawn text stays here.
    decisions = models.JSONField(default=dict, blank=True)
    # A researcher has decided on a list, even an empty one.
    was_decided = models.BooleanField(default=False)
    # When a withdrawal deleted its file, until there is a new one.
    discarded_at = models.DateTimeField(null=True, blank=True)
    built_at = models.DateTimeField(null=True, blank=True)
    # Of the data that the file was built from.
    digest = models.CharField(max_length=64, blank=True)

    # Last, since SQLite has to read through large columns to reach later ones.
    findings = models.JSONField(default=list, blank=True)
    # What the release's page says of the file, as the fields of `Summary`.
    summary = models.JSONField(default=dict, blank=True)
    content = models.BinaryField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state="ready", content__isnull=False)
                | (~models.Q(state="ready") & models.Q(content__isnull=True)),
                name="only_a_ready_release_has_a_file",
            )
        ]

    @property
    def failed(self) -> bool:
        return self._needs_job and (not self.job or self.job.state == Job.State.FAILED)

    @property
    def busy(self) -> bool:
        return self._needs_job and not self.failed

    @property
    def _needs_job(self) -> bool:
        return self.state in (self.State.SEARCHING, self.State.BUILDING)
