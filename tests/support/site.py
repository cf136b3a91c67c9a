"""The real site, as `scriptloom serve` runs it, on the test database."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from django.conf import settings
from django.db import connection

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 120


@dataclass
class Site:
    url: str
    process: subprocess.Popen
    log: Path

    def printed(self, label):
        """What follows `label: ` in the command's output."""
        lines = (line for line in self.log.read_text().splitlines() if line.startswith(f"{label}: "))
        return next(lines, "").partition(": ")[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.1)
    return result


def own_site(home):
    """The environment in which another process has a SQLite site of its own."""
    settings_module = "scriptloom.platform.settings"
    own = {"SCRIPTLOOM_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}
    # The browser fixture sets this for its own process.
    inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_ALLOW_ASYNC_UNSAFE"}
    return inherited | own | {"DJANGO_SETTINGS_MODULE": settings_module}


def shared_database():
    """The environment in which another process uses this test's database and keys."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        url = f"sqlite:///{database['NAME']}"
    else:
        account = f"{database['USER']}:{quote(database['PASSWORD'])}"
        url = f"postgres://{account}@{database['HOST']}:{database['PORT']}/{database['NAME']}"
    return {"DATABASE_URL": url, "SCRIPTLOOM_SECRET_KEY": settings.SECRET_KEY}


@contextmanager
def running_site(home, *, command="serve", environment=None):
    port = free_port()
    log = home / "serve.log"
    variables = os.environ | {
        "DJANGO_SETTINGS_MODULE": "scriptloom.platform.settings",
        "SCRIPTLOOM_HOME": str(home),
        **(environment or {}),
    }
    arguments = [sys.executable, "-m", "scriptloom", command, "--port", str(port)]
    with log.open("w") as output:
        process = subprocess.Popen(
            arguments, cwd=ROOT, env=variables, stdout=output, stderr=subprocess.STDOUT
        )
    site = Site(f"http://127.0.0.1:{port}", process, log)
    try:
        wait_for(lambda: process.poll() is not None or site.printed("Sign in"), "the site to start")
        assert process.poll() is None, log.read_text()
        yield site
    finally:
        process.send_signal(signal.SIGINT)
        try:
            process.wait(30)
        finally:
            process.terminate()  # A shell's background job ignores SIGINT until the site has started.
            print(log.read_text())
