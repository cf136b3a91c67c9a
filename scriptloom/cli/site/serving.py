"""What `serve` and `demo` do: prepare the home folder and the database, then run the site."""

import fcntl
import os
import socket
import sys
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException
from typing import IO

from scriptloom.cli.site.processes import Supervisor, default_web_processes, site_commands
from scriptloom.engine.errors import ScriptloomError
from scriptloom.platform.startup import home_folder, start_django

_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def run_site(host: str, port: int, *, prepare: Callable[[], list[str]] = list) -> None:
    """`prepare` runs on the migrated database, and gives lines to print once the site answers."""
    own_host = _EVERY_INTERFACE.get(host, host)
    os.environ.setdefault("SCRIPTLOOM_URL", f"http://{_address(own_host, port)}")
    with lock_home():
        _check_free(host, port)
        start_django()
        _prepare_storage()
        lines = [_sign_in_line(), *prepare()]
        _close_connections()
        commands = site_commands(_address(host, port), web_processes=default_web_processes())
        Supervisor(commands).run(
            is_ready=lambda: _answers(own_host, port),
            announce=lambda: print("Scriptloom is running. Ctrl-C stops it.", *lines, sep="\n", flush=True),
        )


def lock_home() -> IO[str]:
    """Hold the home folder for as long as the returned file is open."""
    home = home_folder()
    lock = (home / "serve.lock").open("w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise ScriptloomError(f"A site is already running on {home}. Stop it first.") from None
    return lock


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        message = f"Cannot listen on {_address(host, port)} ({cause}). Choose another --host or --port."
        raise ScriptloomError(message) from None


def _prepare_storage() -> None:
    from django.conf import settings
    from django.core.management import call_command
    from django.db import OperationalError

    from scriptloom.platform.background.broker import create_queues

    print("Preparing the database…", file=sys.stderr, flush=True)
    try:
        call_command("migrate", verbosity=0, interactive=False)
    except OperationalError as error:
        raise ScriptloomError(f"The database cannot be used: {error}") from None
    # Jobs live in the database and are sent again, so old messages are only ballast.
    for path in settings.BROKER_FILE.parent.glob(f"{settings.BROKER_FILE.name}*"):
        path.unlink()
    create_queues()


def _sign_in_line() -> str:
    from scriptloom.platform.accounts import first_account, sign_in_link

    return f"Sign in: {sign_in_link(first_account())}"


def _close_connections() -> None:
    from django.db import connections

    connections.close_all()


def _answers(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=1)
    try:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
