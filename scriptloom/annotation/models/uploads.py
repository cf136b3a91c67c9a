from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.models.workers import IMPORTED
from scriptloom.platform.models import Job, Project


class Upload(models.Model):
    """Files that were sent together, on their way from a preview into the project."""

    class State(models.TextChoices):
        PREVIEW = "preview"
        IMPORTING = "importing"
        DONE = "done"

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
    # What importing would add or, once done, what it added.
    preview = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("annotation:preview", args=[self.project_id, self.pk])

    @property
    def failed(self) -> bool:
        return self.state == self.State.IMPORTING and (not self.job or self.job.state == Job.State.FAILED)


class UploadedFile(models.Model):
    """Kept only until it is imported, since it may hold workers' ids."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.TextField()
    content = models.BinaryField()
