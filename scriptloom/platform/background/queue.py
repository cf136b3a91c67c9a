"""Starting jobs, and starting them again when a message or a process is lost."""

import hashlib
import json
from datetime import timedelta
from functools import partial

from django.db import IntegrityError, transaction
from django.utils import timezone

from scriptloom.platform.background import outbox
from scriptloom.platform.background.registry import JOBS, JobName, Queue
from scriptloom.platform.models import Job

RESEND_AFTER = timedelta(seconds=10)
DEAD_AFTER = timedelta(seconds=20)
MOST_ATTEMPTS = 10
MOST_CRASHES = 3
# The last note of a job whose worker was told to stop. Its end is then no crash.
STOPPING = "Its worker is stopping"


def enqueue(name: JobName, project_id: int, title: str, **arguments: object) -> Job:
    """Queue a job once the caller's transaction commits. A waiting duplicate serves instead of a new one."""
    key = hashlib.sha256(json.dumps([name, project_id, arguments], sort_keys=True).encode()).hexdigest()
    with transaction.atomic():
        # The lock keeps the duplicate from starting before it can see what the caller is about to commit.
        job, created = Job.objects.select_for_update().get_or_create(
            key=key,
            state=Job.State.WAITING,
            defaults={"name": name, "project_id": project_id, "title": title, "arguments": arguments},
        )
    if created:
        transaction.on_commit(partial(send, job))
    return job


def send(job: Job) -> None:
    outbox.post(job.pk, JOBS[job.name].queues)


def rounds_are_waiting() -> bool:
    """Whether a job that crowd workers wait for, in any project, could start if a worker were free."""
    rounds = Job.objects.filter(name__in=[name for name, kind in JOBS.items() if kind.queue == Queue.ROUNDS])
    running = rounds.filter(state=Job.State.RUNNING).values("key")
    return rounds.filter(state=Job.State.WAITING).exclude(key__in=running).exists()


def retry(job: Job) -> None:
    """Give a failed job a new start."""
    _requeue(job, attempts=0, crashes=0, error="")


def recover_lost_jobs() -> None:
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, alive_at__lt=now - DEAD_AFTER):
        if job.note == STOPPING:
            requeue_or_fail(job, "Its worker was stopped again and again before it could finish.")
        else:
            _record_crash(job)
    overdue = list(Job.objects.filter(state=Job.State.WAITING, sent_at__lt=now - RESEND_AFTER))
    for job in overdue:
        # One row at a time: holding several could deadlock with a transaction that queues their duplicates.
        Job.objects.filter(pk=job.pk).update(sent_at=now)
        send(job)


def requeue_or_fail(job: Job, error: str) -> None:
    """After a mishap that is probably not the job's fault."""
    if job.attempts < MOST_ATTEMPTS:
        _requeue(job, attempts=job.attempts, crashes=job.crashes, error=job.error)
    else:
        _fail(job, error)


def memory_advice(job: Job) -> str:
    own = JOBS[job.name].memory_advice
    return f"{own} Or ask for a server with more memory." if own else "Ask for a server with more memory."


def _record_crash(job: Job) -> None:
    """The system kills a process that takes too much memory, and leaves no word of why."""
    crashes = job.crashes + 1
    times = {1: "once", 2: "twice"}.get(crashes, f"{crashes} times")
    error = f"Its process died {times}, most likely for lack of memory. {memory_advice(job)}"
    if crashes < MOST_CRASHES and job.attempts < MOST_ATTEMPTS:
        _requeue(job, attempts=job.attempts, crashes=crashes, error=error)
    else:
        _fail(job, error)


def _fail(job: Job, error: str) -> None:
    job.as_loaded().update(state=Job.State.FAILED, error=error, finished_at=timezone.now())


def _requeue(job: Job, *, attempts: int, crashes: int, error: str) -> None:
    now = timezone.now()
    try:
        with transaction.atomic():
            job.as_loaded().update(
                state=Job.State.WAITING,
                attempts=attempts,
                crashes=crashes,
                progress=0,
                note="",
                error=error,
                sent_at=now,
                finished_at=None,
            )
            transaction.on_commit(partial(send, job))
    except IntegrityError:
        note = "Taken over by a later job."
        if job.as_loaded().update(state=Job.State.DONE, note=note, error="", finished_at=now):
            # The duplicate inherits the count of crashes, or work that always crashes would be retried for
            # ever.
            Job.objects.filter(key=job.key, state=Job.State.WAITING).update(crashes=crashes, error=error)
