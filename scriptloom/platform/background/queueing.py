"""Starting jobs, and starting them again when a message or a process is lost."""

import hashlib
import json
from datetime import timedelta
from functools import partial

from django.db import IntegrityError, transaction
from django.utils import timezone

from scriptloom.platform.background import outbox
from scriptloom.platform.background.registry import JOBS
from scriptloom.platform.models import Job

RESEND_AFTER = timedelta(seconds=10)
DEAD_AFTER = timedelta(seconds=20)
MOST_ATTEMPTS = 10


def enqueue(name: str, project_id: int, title: str, **arguments: object) -> Job:
    """Queue a job once the caller's transaction commits. A waiting twin serves instead of a new one."""
    key = hashlib.sha256(json.dumps([name, project_id, arguments], sort_keys=True).encode()).hexdigest()
    with transaction.atomic():
        # The lock keeps the twin from starting before it can see what the caller is about to commit.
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


def retry(job: Job) -> None:
    """Give a failed job a new start."""
    _requeue(job, attempts=0)


def recover_lost_jobs() -> None:
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, alive_at__lt=now - DEAD_AFTER):
        requeue_or_fail(job, "Its process stopped again and again. It may have run out of memory.")
    overdue = list(Job.objects.filter(state=Job.State.WAITING, sent_at__lt=now - RESEND_AFTER))
    for job in overdue:
        # One row at a time: holding several could deadlock with a transaction that queues their twins.
        Job.objects.filter(pk=job.pk).update(sent_at=now)
        send(job)


def requeue_or_fail(job: Job, error: str) -> None:
    """After a mishap that is probably not the job's fault."""
    if job.attempts < MOST_ATTEMPTS:
        _requeue(job, attempts=job.attempts)
    else:
        job.as_loaded().update(state=Job.State.FAILED, error=error, finished_at=timezone.now())


def _requeue(job: Job, *, attempts: int) -> None:
    now = timezone.now()
    try:
        with transaction.atomic():
            job.as_loaded().update(
                state=Job.State.WAITING,
                attempts=attempts,
                progress=0,
                error="",
                sent_at=now,
                finished_at=None,
            )
            transaction.on_commit(partial(send, job))
    except IntegrityError:
        job.as_loaded().update(state=Job.State.DONE, note="Taken over by a later job.", finished_at=now)
