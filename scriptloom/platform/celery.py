"""The application for Celery's workers and scheduler: `celery --app scriptloom.platform.celery`."""

import os
import warnings

from celery.signals import worker_shutting_down

from scriptloom.platform.startup import ignore_system_proxy, start_django

# Containers often run as root. Our messages are JSON that holds only a job's id, so they can run no code.
warnings.filterwarnings("ignore", message="You're running the worker with superuser privileges")
start_django()
# Celery's default pool forks, and macOS may kill a forked process that looks up the system's proxy.
os.register_at_fork(after_in_child=ignore_system_proxy)

from scriptloom.platform.background.broker import RUN_JOB, RUN_PERIODIC_TASK, app  # noqa: E402
from scriptloom.platform.background.registry import PERIODIC_TASKS  # noqa: E402
from scriptloom.platform.background.runner import run_job, stopping  # noqa: E402


def run_periodic_task(name: str) -> None:
    PERIODIC_TASKS[name].function()


def note_shutdown(**_: object) -> None:
    stopping.set()


worker_shutting_down.connect(note_shutdown)
app.task(name=RUN_JOB)(run_job)
app.task(name=RUN_PERIODIC_TASK)(run_periodic_task)

# A call that waited too long is dropped, so that calls do not pile up while no worker runs.
app.conf.beat_schedule = {
    name: {
        "task": RUN_PERIODIC_TASK,
        "args": [name],
        "schedule": task.seconds,
        "options": {"queue": task.queue.value, "expires": 3 * task.seconds},
    }
    for name, task in PERIODIC_TASKS.items()
}
