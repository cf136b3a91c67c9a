from functools import partial

from scriptloom.platform.background.broker import drop_delivered_messages, purge
from scriptloom.platform.background.heartbeat import PULSE_SECONDS, is_served, record_pulse
from scriptloom.platform.background.queue import recover_lost_jobs
from scriptloom.platform.background.registry import Queue, chore
from scriptloom.platform.rate_limits import drop_renewed
from scriptloom.platform.result_pages import drop_old_pages

chore("platform.recover_lost_jobs", seconds=5)(recover_lost_jobs)
chore("platform.drop_delivered_messages", seconds=5 * 60)(drop_delivered_messages)
chore("platform.drop_renewed_allowances", seconds=15 * 60)(drop_renewed)
chore("platform.drop_old_pages", seconds=15 * 60)(drop_old_pages)
for queue in Queue:
    chore(f"platform.pulse_{queue}", seconds=PULSE_SECONDS, queue=queue)(partial(record_pulse, queue))


@chore("platform.drop_unread_messages", seconds=5 * 60)
def drop_unread_messages() -> None:
    """On a site with no rounds worker they would fill the broker."""
    if not is_served(Queue.ROUNDS):
        purge(Queue.ROUNDS)
