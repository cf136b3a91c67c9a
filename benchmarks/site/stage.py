"""A throw-away site for a benchmark: its home, its port and its example scenarios."""

import csv
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scriptloom.platform.startup import start_django

ROOT = Path(__file__).resolve().parents[2]
DEMO_ESDS = ROOT / "scriptloom" / "dashboard" / "demo" / "esds.csv"


class Process:
    """A command in a process group of its own, so that a kill takes its children too."""

    def __init__(self, command: list[str], log) -> None:
        self.command, self.log = command, log
        self.start()

    def start(self) -> None:
        self.running = subprocess.Popen(
            self.command, stdout=self.log, stderr=self.log, start_new_session=True
        )

    def kill(self) -> None:
        os.killpg(self.running.pid, signal.SIGKILL)
        self.running.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def new_site(*, migrated: bool = True) -> Iterator[int]:
    """Start Django on a new home, or on DATABASE_URL, and give the port that the site is to use."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="scriptloom-benchmark-") as home:
        os.environ.update(SCRIPTLOOM_HOME=home, SCRIPTLOOM_URL=f"http://127.0.0.1:{port}")
        start_django()
        from scriptloom.platform.database import migrate

        if migrated:
            migrate(lambda _: None)
        yield port


@contextmanager
def served_site() -> Iterator[str]:
    """Run `scriptloom serve` on a new site, and give its address once it is ready."""
    with new_site() as port:
        command = [sys.executable, "-m", "scriptloom", "serve", "--port", str(port)]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as site:
            try:
                if not any(line.startswith("Sign in:") for line in site.stdout):
                    raise SystemExit("The site did not start.")
                yield f"http://127.0.0.1:{port}"
            finally:
                site.send_signal(signal.SIGINT)


def demo_esds() -> dict[tuple[str, str], list[list]]:
    """The numbered steps of each, by its scenario and its name."""
    steps = defaultdict(list)
    with DEMO_ESDS.open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            steps[row["scenario"], row["esd"]].append([int(row["step"]), row["text"]])
    return steps


def new_project(*, copies: int = 1):
    """A project with the demo's scenarios, each ESD this many times."""
    from scriptloom.annotation.models import Esd, Scenario
    from scriptloom.platform.accounts import first_account
    from scriptloom.platform.projects import create_project

    project = create_project(first_account(), "Benchmark")
    for (name, esd), lines in demo_esds().items():
        scenario, _ = Scenario.objects.get_or_create(project=project, name=name)
        Esd.objects.bulk_create(Esd(scenario=scenario, name=f"{esd}-{n}", steps=lines) for n in range(copies))
    return project


def wait_for(condition: Callable[[], object], what: str, seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting for {what}.")
        time.sleep(0.1)
