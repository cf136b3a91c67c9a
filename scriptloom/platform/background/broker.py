"""The Celery application, as the processes that only send messages need it."""

import sqlite3
from contextlib import closing

from celery import Celery
from django.conf import settings

from scriptloom.platform.background.registry import Queue

RUN_JOB = "scriptloom.run_job"
# Released names never change: messages that wait in a broker during an upgrade carry them.
RUN_PERIODIC_TASK = "scriptloom.run_chore"
REDIS_TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 5}

app = Celery("scriptloom", broker=settings.BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    # Lost messages are sent again anyway.
    task_publish_retry=False,
    broker_connection_timeout=1,
    # Without these, a Redis that takes the connection and never answers is waited for without end.
    broker_transport_options={} if settings.BROKER_URL.startswith("sqla+") else REDIS_TIMEOUTS,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    # Keep the schedule in memory. Celery's default writes a file, only to remember when each task last ran.
    beat_scheduler="celery.beat:Scheduler",
)


def reset_file_broker() -> None:
    """Empty the SQLite broker. Nothing is lost: waiting jobs are in the database, and are sent again."""
    if not settings.BROKER_URL.startswith("sqla+"):
        return
    for path in settings.BROKER_FILE.parent.glob(f"{settings.BROKER_FILE.name}*"):
        path.unlink()
    with closing(sqlite3.connect(settings.BROKER_FILE)) as database:
        database.execute("PRAGMA journal_mode=WAL")
    # Processes that start together would race to make the tables and the queues.
    with app.connection_for_write() as connection:
        for queue in Queue:
            connection.default_channel.queue_declare(queue.value)


def purge(queue: Queue) -> None:
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        connection.default_channel.queue_purge(queue.value)


def drop_delivered_messages() -> None:
    """The SQLite broker only hides them, and would slow down as they pile up."""
    if settings.BROKER_URL.startswith("sqla+"):
        with closing(sqlite3.connect(settings.BROKER_FILE)) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
