"""Sending jobs' messages from a thread of their own, so that no request waits for the broker."""

import logging
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from scriptloom.platform.background.broker import RUN_JOB, app
from scriptloom.platform.background.registry import Queue

logger = logging.getLogger(__name__)

_messages: deque[tuple[int, Queue]] = deque()
_sender = ThreadPoolExecutor(1, thread_name_prefix="outbox")


def post(job_id: int, queues: list[Queue]) -> None:
    _messages.extend((job_id, queue) for queue in queues)
    _sender.submit(_send_all)


def flush() -> None:
    """Wait until all that was posted has been sent or given up."""
    _sender.submit(_send_all).result()


def _send_all() -> None:
    if not _messages:
        return
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            while _messages:
                job_id, queue = _messages.popleft()
                app.send_task(RUN_JOB, args=[job_id], queue=queue.value, connection=connection)
    except Exception as error:  # Each transport has errors of its own.
        # Dropped, or each would wait for its own timeout. `recover_lost_jobs` sends waiting jobs again.
        _messages.clear()
        logger.warning("Jobs stay waiting: the broker is unreachable (%s).", type(error).__name__)
