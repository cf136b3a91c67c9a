"""Which jobs have failed, have crashed or wait too long."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from scriptloom.platform.background.heartbeat import is_served
from scriptloom.platform.background.queue import DEAD_AFTER
from scriptloom.platform.background.registry import JOBS, Queue
from scriptloom.platform.models import Job, Project

# An idle process takes a job within a second or two, and a lost message is sent again within twenty.
STALLED_AFTER = timedelta(seconds=45)
ROUND_WAIT = timedelta(seconds=15)
LONG_WAIT = timedelta(minutes=10)


def failed_jobs(project: Project) -> QuerySet[Job]:
    """Failed jobs, unless the same work has been queued again since."""
    later = Job.objects.filter(key=OuterRef("key"), pk__gt=OuterRef("pk"))
    return project.jobs.filter(~Exists(later), state=Job.State.FAILED)


def crashed_jobs(project: Project) -> QuerySet[Job]:
    """Jobs whose process died, and that are being tried again."""
    return project.jobs.filter(state__in=[Job.State.WAITING, Job.State.RUNNING], crashes__gt=0)


def waiting_longer(project: Project, wait: timedelta) -> QuerySet[Job]:
    # A retried job waits from its last heartbeat, not from when it was first queued.
    since = timezone.now() - wait
    return project.jobs.filter(state=Job.State.WAITING, created_at__lt=since).exclude(alive_at__gte=since)


def is_stalled(project: Project) -> bool:
    """Whether a job waits in a queue that no process seems to serve, for any project."""
    waiting = set(waiting_longer(project, STALLED_AFTER).values_list("name", flat=True).distinct())
    lately = timezone.now() - DEAD_AFTER
    alive = Job.objects.filter(Q(alive_at__gte=lately) | Q(finished_at__gte=lately))
    served = {JOBS[name].queue for name in alive.values_list("name", flat=True).distinct() if name in JOBS}
    return any(served.isdisjoint(JOBS[name].queues) for name in waiting if name in JOBS)


def lacks_rounds_worker(project: Project) -> bool:
    """Whether a round is waiting for the heavy worker, because no worker serves the rounds queue."""
    names = [name for name, kind in JOBS.items() if kind.queue == Queue.ROUNDS]
    return waiting_longer(project, ROUND_WAIT).filter(name__in=names).exists() and not is_served(Queue.ROUNDS)
