from scriptloom.platform.background.running import run_job
from scriptloom.platform.models import Job


def run_jobs(*, may_fail=False):
    """Run waiting jobs in this process, oldest first, until none is left."""
    while job := Job.objects.filter(state=Job.State.WAITING).order_by("pk").first():
        run_job(job.pk)
        job.refresh_from_db()
        assert may_fail or job.state != Job.State.FAILED, f"{job.name}: {job.error}"
