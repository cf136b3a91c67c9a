from scriptloom.dashboard.releases.states import RELEASE_JOB, advance_release
from scriptloom.platform.background.registry import Queue, job
from scriptloom.platform.models import Job


@job(RELEASE_JOB, Queue.HEAVY)
def release(job: Job) -> None:
    advance_release(job)
