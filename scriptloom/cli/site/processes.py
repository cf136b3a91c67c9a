"""Running the web server, the Celery workers and the scheduler, and stopping them together."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from scriptloom.engine.errors import ScriptloomError

STOP_SECONDS = 5
# A process that ends sooner than this after its start cannot start at all, so a restart would not help.
SHORTEST_LIFE_SECONDS = 3
MOST_SHORT_LIVES = 5


def site_commands(address: str, *, web_processes: int) -> dict[str, list[str]]:
    celery = [sys.executable, "-m", "celery", "--quiet", "--app=scriptloom.platform.celery"]
    worker = [*celery, "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    return {
        "web server": [
            *[sys.executable, "-m", "gunicorn", "scriptloom.platform.asgi", f"--bind={address}"],
            *[f"--workers={web_processes}", "--worker-class=asgi", "--asgi-lifespan=off", "--preload"],
            *["--log-level=error", "--graceful-timeout=3", "--timeout=120", "--no-control-socket"],
        ],
        "quick worker": [
            *worker,
            "--queues=quick",
            "--hostname=quick@%h",
            "--pool=threads",
            "--concurrency=4",
        ],
        "rounds worker": [*worker, "--queues=rounds", "--hostname=rounds@%h", "--pool=solo"],
        "heavy worker": [*worker, "--queues=heavy", "--hostname=heavy@%h", "--pool=solo"],
        "scheduler": [*celery, "beat"],
    }


class Supervisor:
    """Keeps each command running until this process is told to stop."""

    def __init__(self, commands: Mapping[str, Sequence[str]]) -> None:
        self._commands = commands
        self._running: dict[str, tuple[subprocess.Popen[bytes], float]] = {}
        self._short_lives = dict.fromkeys(commands, 0)
        self._stopping = threading.Event()

    def run(self, *, is_ready: Callable[[], bool], announce: Callable[[], None]) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self._stopping.set())
        try:
            for name in self._commands:
                self._start(name)
            announced = False
            while not self._stopping.wait(0.2):
                self._restart_ended()
                if not announced and is_ready():
                    announce()
                    announced = True
        finally:
            self._stop_all()

    def _start(self, name: str) -> None:
        # Ctrl-C reaches the whole process group. The child inherits this mask, and waits to be stopped by us.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            process = subprocess.Popen(self._commands[name], stdin=subprocess.DEVNULL)
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        self._running[name] = process, time.monotonic()

    def _restart_ended(self) -> None:
        for name, (process, started) in list(self._running.items()):
            if process.poll() is None or self._stopping.is_set():
                continue
            # Jobs that run out of memory get their worker killed, and must not take the whole site with them.
            killed = process.returncode == -signal.SIGKILL
            short = not killed and time.monotonic() - started < SHORTEST_LIFE_SECONDS
            self._short_lives[name] = self._short_lives[name] + 1 if short else 0
            if self._short_lives[name] >= MOST_SHORT_LIVES:
                raise ScriptloomError(f"The {name} keeps stopping; its own message is above.")
            how = (
                "was killed, perhaps for lack of memory"
                if killed
                else f"stopped with status {process.returncode}"
            )
            print(f"The {name} {how}. Starting it again.", file=sys.stderr)
            self._start(name)

    def _stop_all(self) -> None:
        processes = [process for process, _ in self._running.values()]
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0))
            # A job that is cut off here is found and run again at the next start.
            process.kill()
            process.wait()


def default_web_processes() -> int:
    return min((os.cpu_count() or 1) + 1, 5)
