"""Running one job: claim it, show that it is alive, and record how it ended."""

import errno
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, IntegrityError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from scriptloom.engine.errors import ScriptloomError
from scriptloom.platform.background.queue import STOPPING, memory_advice, requeue_or_fail, send
from scriptloom.platform.background.registry import JOBS
from scriptloom.platform.models import Job
from scriptloom.platform.project_lock import project_transactions

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 1.5
_NO_MEMORY = ("std::bad_alloc", "Failed to allocate memory")

# Set once this process has been told to stop.
stopping = threading.Event()


def run_job(job_id: int) -> None:
    """Do nothing unless the job is waiting, so that a message may arrive any number of times."""
    job = _claim(job_id)
    if job is None:
        return
    try:
        with _heartbeat(job), project_transactions(job.project_id):
            JOBS[job.name].function(job, **job.arguments)
    except OperationalError as error:
        requeue_or_fail(job, f"The database kept failing: {error}")
    except Exception as error:
        _end(job, state=Job.State.FAILED, error=_explain(job, error))
    else:
        _end(job, state=Job.State.DONE, progress=1, note=job.note, error="")
    # A duplicate cannot be claimed while this job runs, so a message for it that came meanwhile was dropped.
    for duplicate in Job.objects.filter(key=job.key, state=Job.State.WAITING).exclude(pk=job.pk):
        send(duplicate)


def _explain(job: Job, error: Exception) -> str:
    if _lacked_memory(error):
        return f"It ran out of memory. {memory_advice(job)}"
    if isinstance(error, ScriptloomError):
        return str(error)
    logger.error("Job %s (%s) crashed.", job.pk, job.name, exc_info=error)
    return f"{type(error).__name__}: {error}"


def _lacked_memory(error: BaseException | None) -> bool:
    if error is None:
        return False
    refused = isinstance(error, OSError) and error.errno == errno.ENOMEM
    # onnxruntime has no exception class for lack of memory, so only its message tells.
    native = not isinstance(error, ScriptloomError) and any(words in str(error) for words in _NO_MEMORY)
    return isinstance(error, MemoryError) or refused or native or _lacked_memory(error.__cause__)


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
            note = STOPPING if stopping.is_set() else job.note
            with suppress(DatabaseError):
                job.as_loaded().update(alive_at=timezone.now(), progress=job.progress, note=note)
            connection.close_if_unusable_or_obsolete()
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
