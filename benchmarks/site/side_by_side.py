"""Answers a second of several web servers in one run. They take turns, so that all meet the same noise.

Each has its own SQLite database, which its own checkout's code sets up. No round closes, so no job runs.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
from bots import crowd
from stage import ROOT, free_port, wait_for

LEAST_SHARE = 0.9
TURNS = 5
# Enough for 500 answers a second over the default time.
TASKS = 5_000
# Run with the checkout's own code. It prints the study's link, and the command of the web server.
_SET_UP = f"""
import json, sys
from scriptloom.cli.site.processes import default_web_processes, site_commands
from scriptloom.platform.startup import start_django
start_django()
from scriptloom.platform.database import migrate
migrate(lambda _: None)
from load import open_study
commands = site_commands(sys.argv[1], web_processes=default_web_processes())
print(json.dumps([open_study({TASKS}).worker_link, commands["web server"]]))
"""


@contextmanager
def web_server(checkout: Path, settings: str = "scriptloom.platform.settings") -> Iterator[str]:
    """The link of an open study, once the checkout's server answers."""
    address = f"127.0.0.1:{free_port()}"

    def answers() -> bool:
        with suppress(httpx.TransportError):
            return httpx.get(f"http://{address}/healthz", trust_env=False).is_success
        return False

    with tempfile.TemporaryDirectory(prefix="scriptloom-benchmark-") as home:
        environment = os.environ | {
            "SCRIPTLOOM_HOME": home,
            "SCRIPTLOOM_URL": f"http://{address}",
            "DATABASE_URL": "",
            "REDIS_URL": "",
            "DJANGO_SETTINGS_MODULE": settings,
            "PYTHONPATH": os.pathsep.join([str(checkout), str(checkout / "benchmarks" / "site")]),
        }
        place = {"cwd": checkout, "env": environment}
        link, command = json.loads(subprocess.check_output([sys.executable, "-c", _SET_UP, address], **place))
        with subprocess.Popen(command, **place) as server:
            try:
                wait_for(lambda: server.poll() is not None or answers(), "the web server")
                if server.poll() is not None:
                    raise SystemExit(f"The web server of {checkout} did not start.")
                yield link
            finally:
                server.terminate()


def take_turn(link: str, workers: int, seconds: float) -> tuple[float, list[float], int]:
    """The answers a second, the wait for each, and the number of requests that failed."""
    with crowd(link, workers) as record:
        wait_for(lambda: len(record.seconds) >= 3 * workers, "the first answers")
        started, before = time.monotonic(), len(record.seconds)
        time.sleep(seconds)
        waits = record.seconds[before:]
        rate = len(waits) / (time.monotonic() - started)
    return rate, waits, len(record.failures)


def compare(other: Path, workers: int, seconds: float) -> bool:
    """Each server works for this many seconds in all. Say whether this checkout keeps up with the other."""
    with ExitStack() as servers:
        links = {
            "The other checkout": servers.enter_context(web_server(other)),
            "This checkout": servers.enter_context(web_server(ROOT)),
            "This one on Django's own SQLite backend": servers.enter_context(
                web_server(ROOT, "stock_sqlite")
            ),
        }
        turns = {name: [] for name in links}
        for turn in range(TURNS):
            print(f"Turn {turn + 1} of {TURNS}", file=sys.stderr)
            for name in reversed(links) if turn % 2 else links:
                turns[name].append(take_turn(links[name], workers, seconds / TURNS))
    rates = {name: statistics.mean(rate for rate, _, _ in turns[name]) for name in links}
    failures = {name: sum(count for _, _, count in turns[name]) for name in links}
    for name in links:
        waits = [wait for _, some, _ in turns[name] for wait in some]
        each = ", ".join(f"{rate:.0f}" for rate, _, _ in turns[name])
        share = rates[name] / rates["The other checkout"]
        print(f"{name}: {rates[name]:.0f} answers a second ({each}), {share:.0%}")
        print(
            f"  waits: median {statistics.median(waits):.2f} s, 99th percentile "
            f"{statistics.quantiles(waits, n=100)[98]:.2f} s, longest {max(waits):.2f} s; "
            f"requests refused or failed: {failures[name]}"
        )
    keeps_up = rates["This checkout"] >= LEAST_SHARE * rates["The other checkout"]
    return keeps_up and not failures["This checkout"]
