from functools import partial

from scriptloom.platform.background.broker import drop_delivered_messages, purge
from scriptloom.platform.background.heartbeat import HEARTBEAT_SECONDS, is_served, record_heartbeat
from scriptloom.platform.background.queue import recover_lost_jobs
from scriptloom.platform.background.registry import Queue, periodic_task
from scriptloom.platform.rate_limits import drop_expired_counters
from scriptloom.platform.result_pages import drop_old_pages

periodic_task("platform.recover_lost_jobs", seconds=5)(recover_lost_jobs)
periodic_task("platform.drop_delivered_messages", seconds=5 * 60)(drop_delivered_messages)
periodic_task("platform.drop_renewed_allowances", seconds=15 * 60)(drop_expired_counters)
periodic_task("platform.drop_old_pages", seconds=15 * 60)(drop_old_pages)
for queue in Queue:
    periodic_task(f"platform.pulse_{queue}", seconds=HEARTBEAT_SECONDS, queue=queue)(
        partial(record_heartbeat, queue)
    )


@periodic_task("platform.drop_unread_messages", seconds=5 * 60)
def drop_unread_messages() -> None:
    """On a site with no rounds worker, nobody reads that queue, and its messages would fill the broker."""
    if not is_served(Queue.ROUNDS):
        purge(Queue.ROUNDS)
