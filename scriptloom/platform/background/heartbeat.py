"""Telling whether anything works on a queue."""

from datetime import timedelta

from django.utils import timezone

from scriptloom.platform.background.registry import JOBS, Queue
from scriptloom.platform.models import Job, Pulse

PULSE_SECONDS = 10


def record_pulse(queue: Queue) -> None:
    Pulse.objects.update_or_create(queue=queue.value, defaults={"seen_at": timezone.now()})


def is_served(queue: Queue) -> bool:
    """A worker that is busy with one long job takes no call, but that job's heartbeat speaks for it."""
    lately = timezone.now() - timedelta(seconds=3 * PULSE_SECONDS)
    pulses = Pulse.objects.filter(queue=queue.value)
    # Where no rounds worker has ever been seen, a running round is the heavy worker's.
    if queue == Queue.ROUNDS and not pulses.exists():
        return False
    names = [name for name, kind in JOBS.items() if queue in kind.queues]
    busy = Job.objects.filter(state=Job.State.RUNNING, name__in=names, alive_at__gt=lately)
    return pulses.filter(seen_at__gt=lately).exists() or busy.exists()
