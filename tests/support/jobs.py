from unittest.mock import patch

from scriptloom.platform.background import runner
from scriptloom.platform.models import Job


def run_jobs(*, may_fail=False):
    """Run waiting jobs in this process, oldest first, until none is left."""
    while job := Job.objects.filter(state=Job.State.WAITING).order_by("pk").first():
        # A heartbeat would wait on the test's open transaction, and outlive the test.
        with patch.object(runner, "HEARTBEAT_SECONDS", None):
            runner.run_job(job.pk)
        job.refresh_from_db()
        assert may_fail or job.state != Job.State.FAILED, f"{job.name}: {job.error}"
