from django.db import models

from scriptloom.clustering.models.runs import Run
from scriptloom.platform.models import Job


class Resampling(models.Model):
    """Samples of a run's ESDs, each clustered on its own. `resamples` is large, and holds no step's text."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="resampling")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    finished_at = models.DateTimeField(null=True, blank=True)
    # Until it has finished, those that were done when its job last made way for a round.
    resamples = models.JSONField(default=list)

    @property
    def error(self) -> str:
        failed = self.finished_at is None and self.job is not None and self.job.state == Job.State.FAILED
        return self.job.error if self.job and failed else ""
