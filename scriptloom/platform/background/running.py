"""Running one job: claim it, show that it is alive, and record how it ended."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, IntegrityError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from scriptloom.engine.errors import ScriptloomError
from scriptloom.platform.background.queueing import requeue_or_fail, send
from scriptloom.platform.background.registry import JOBS
from scriptloom.platform.models import Job
from scriptloom.platform.project_lock import project_transactions

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 1.5


def run_job(job_id: int) -> None:
    """Do nothing unless the job is waiting, so that a message may arrive any number of times."""
    job = _claim(job_id)
    if job is None:
        return
    try:
        with _heartbeat(job), project_transactions(job.project_id):
            JOBS[job.name].function(job, **job.arguments)
    except ScriptloomError as error:
        _end(job, state=Job.State.FAILED, error=str(error))
    except OperationalError as error:
        requeue_or_fail(job, f"The database kept failing: {error}")
    except Exception as error:
        logger.exception("Job %s (%s) crashed.", job.pk, job.name)
        _end(job, state=Job.State.FAILED, error=f"{type(error).__name__}: {error}")
    else:
        _end(job, state=Job.State.DONE, progress=1, note=job.note)
    # A twin whose message came while this one ran was turned away.
    for twin in Job.objects.filter(key=job.key, state=Job.State.WAITING).exclude(pk=job.pk):
        send(twin)


def _claim(job_id: int) -> Job | None:
    now = timezone.now()
    try:
        with transaction.atomic():
            claimed = Job.objects.filter(pk=job_id, state=Job.State.WAITING).update(
                state=Job.State.RUNNING, attempts=F("attempts") + 1, started_at=now, alive_at=now
            )
            return Job.objects.get(pk=job_id) if claimed else None
    except IntegrityError:
        return None


def _end(job: Job, **fields: object) -> None:
    job.as_loaded().update(finished_at=timezone.now(), **fields)


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):
                job.as_loaded().update(alive_at=timezone.now(), progress=job.progress, note=job.note)
            connection.close_if_unusable_or_obsolete()
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
