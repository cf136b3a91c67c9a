"""Telling whether anything works on a queue."""

from datetime import timedelta

from django.utils import timezone

from scriptloom.platform.background.registry import JOBS, Queue
from scriptloom.platform.models import Heartbeat, Job

HEARTBEAT_SECONDS = 10


def record_heartbeat(queue: Queue) -> None:
    Heartbeat.objects.update_or_create(queue=queue.value, defaults={"seen_at": timezone.now()})


def is_served(queue: Queue) -> bool:
    """Whether a worker reads the queue. One that is busy sends no heartbeat, so its job's counts instead."""
    lately = timezone.now() - timedelta(seconds=3 * HEARTBEAT_SECONDS)
    heartbeats = Heartbeat.objects.filter(queue=queue.value)
    # Where no rounds worker has ever been seen, a running round is the heavy worker's.
    if queue == Queue.ROUNDS and not heartbeats.exists():
        return False
    names = [name for name, kind in JOBS.items() if queue in kind.queues]
    busy = Job.objects.filter(state=Job.State.RUNNING, name__in=names, alive_at__gt=lately)
    return heartbeats.filter(seen_at__gt=lately).exists() or busy.exists()
