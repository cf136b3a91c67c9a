"""SQLite lets a waiting writer sleep for up to 100 ms at a time, so under load its one lock often lies idle.

Here transactions queue for their turn first. The turn is only for speed: SQLite's own lock still decides.
"""

import fcntl
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.0005
# Only the first in line of a process's threads polls the file.
_first_in_line = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._turn = ExitStack()

    def _start_transaction_under_autocommit(self) -> None:
        with ExitStack() as turn:
            if _first_in_line.acquire(timeout=PATIENCE_SECONDS):
                turn.callback(_first_in_line.release)
                _lock(turn.enter_context(Path(f"{self.settings_dict['NAME']}-turn").open("ab", 0)).fileno())
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            self._turn = turn.pop_all()

    def _commit(self) -> None:
        with self._turn:
            super()._commit()  # type: ignore[misc]

    def _rollback(self) -> None:
        with self._turn:
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        with self._turn:
            super()._close()  # type: ignore[misc]


def _lock(file: int) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(_POLL_SECONDS)
    return None
