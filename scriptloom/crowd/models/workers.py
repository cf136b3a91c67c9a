from django.db import models
from django.utils import timezone

from scriptloom.platform.models import Project

# Where a worker can come from, besides the paying providers.
LINK = "link"
IMPORTED = "import"
SIMULATED = "simulated"

MAX_ID_LENGTH = 200


class Worker(models.Model):
    """One person of the crowd, within one project."""

    class Exclusion(models.TextChoices):
        CHECKS = "checks", "Stopped by check questions"
        RESEARCHER = "researcher", "Excluded by a researcher"
        WITHDRAWN = "withdrawn", "Withdrew"

    project = models.ForeignKey(Project, models.CASCADE, related_name="workers")
    provider = models.CharField(max_length=20)
    # Personal data, and empty once erased. The hash stays, so that an exclusion still holds.
    external_id = models.CharField(max_length=MAX_ID_LENGTH, blank=True)
    id_hash = models.CharField(max_length=64)
    pseudonym = models.CharField(max_length=40)
    exclusion = models.CharField(max_length=20, choices=Exclusion, blank=True)
    # A researcher undid an exclusion, so check questions no longer stop this worker.
    trusted = models.BooleanField(default=False)
    # Whoever withdraws is excluded too. An earlier exclusion keeps its reason, which bears on their pay.
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    work_erased_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "provider", "id_hash"], name="one_worker_per_id"),
            models.UniqueConstraint(fields=["project", "pseudonym"], name="one_worker_per_pseudonym"),
        ]

    def __str__(self) -> str:
        return self.pseudonym

    @property
    def excluded(self) -> bool:
        return bool(self.exclusion)

    @property
    def withdrawn(self) -> bool:
        return self.withdrawn_at is not None

    @property
    def simulated(self) -> bool:
        return self.provider == SIMULATED
