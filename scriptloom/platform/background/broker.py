"""The Celery application, as the processes that only send messages need it."""

from celery import Celery
from django.conf import settings

from scriptloom.platform.background.registry import Queue

RUN_JOB = "scriptloom.run_job"
RUN_CHORE = "scriptloom.run_chore"

app = Celery("scriptloom", broker=settings.BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    # A broker that is down must not hold up a worker's answer: lost messages are sent again anyway.
    task_publish_retry=False,
    broker_connection_timeout=1,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    # The schedule holds nothing worth a file.
    beat_scheduler="celery.beat:Scheduler",
)


def create_queues() -> None:
    """Make the SQLite broker's tables and queues once, since processes that start together race to."""
    if settings.BROKER_URL.startswith("sqla+"):
        with app.connection_for_write() as connection:
            for queue in Queue:
                connection.default_channel.queue_declare(queue.value)
