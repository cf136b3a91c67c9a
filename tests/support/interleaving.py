"""Running two actions on their own connections, in an order that the test chooses."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

PATIENCE_SECONDS = 20


def interleave(first, second, *, after):
    """Hold `first` up after its first statement that matches `after`, until `second` has ended or is blocked.

    Returns what both return. On SQLite a transaction keeps every other writer out, so nothing is held up
    inside one.
    """
    reached, go_on = threading.Event(), threading.Event()

    def hold_up(execute, sql, *arguments):
        result = execute(sql, *arguments)
        if not reached.is_set() and re.search(after, sql):
            reached.set()
            if connection.vendor == "postgresql" or not connection.in_atomic_block:
                go_on.wait(PATIENCE_SECONDS)
        return result

    def held_up():
        with connection.execute_wrapper(hold_up):
            return first()

    with ThreadPoolExecutor(2) as threads:
        earlier = threads.submit(_then_close, held_up)
        assert reached.wait(PATIENCE_SECONDS), f"No statement matched {after}: {earlier.result()}"
        later = threads.submit(_then_close, second)
        while not (later.done() or _somebody_is_blocked() or go_on.wait(0.01)):
            pass
        go_on.set()
        return earlier.result(), later.result()


def _then_close(action):
    try:
        return action()
    finally:
        connection.close()


def _somebody_is_blocked():
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        return cursor.fetchone() is not None
