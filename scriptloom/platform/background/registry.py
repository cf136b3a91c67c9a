"""The names under which apps offer jobs and periodic tasks, each in its `jobs.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NewType, TypeVar

Function = TypeVar("Function", bound=Callable[..., None])
# Each is a constant in the app that runs the job, so starting a job takes an import that import-linter sees.
# Stored rows hold the value, which must therefore never change once it is released.
JobName = NewType("JobName", str)


class Queue(StrEnum):
    QUICK = "quick"
    # Only for what crowd workers are waiting for, so that it never stands behind a document or an import.
    ROUNDS = "rounds"
    HEAVY = "heavy"


@dataclass(frozen=True, slots=True)
class JobKind:
    function: Callable[..., None]
    queue: Queue
    memory_advice: str = ""

    @property
    def queues(self) -> list[Queue]:
        """Where its message goes. Heavy workers take rounds too, since a site may have no rounds worker."""
        return [self.queue, Queue.HEAVY] if self.queue == Queue.ROUNDS else [self.queue]


@dataclass(frozen=True, slots=True)
class PeriodicTask:
    function: Callable[[], None]
    seconds: float
    queue: Queue


JOBS: dict[str, JobKind] = {}
PERIODIC_TASKS: dict[str, PeriodicTask] = {}


def job(name: JobName, queue: Queue, *, memory_advice: str = "") -> Callable[[Function], Function]:
    """Offer `function(job, **arguments)` under this name. It must be safe to run twice.

    `memory_advice` is a sentence on how a researcher can make the job need less memory.
    """

    def register(function: Function) -> Function:
        JOBS[name] = JobKind(function, queue, memory_advice)
        return function

    return register


def periodic_task(name: str, *, seconds: float, queue: Queue = Queue.QUICK) -> Callable[[Function], Function]:
    """Have the scheduler call `function()` this often. Two calls may overlap."""

    def register(function: Function) -> Function:
        PERIODIC_TASKS[name] = PeriodicTask(function, seconds, queue)
        return function

    return register
