"""What `serve` and `demo` do: prepare the home folder and the database, then run the site."""

import os
import socket
import sys
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException

from scriptloom.cli.site.processes import Supervisor, default_web_processes, site_commands
from scriptloom.engine.errors import ScriptloomError
from scriptloom.platform.startup import lock_home, start_django

_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def run_site(host: str, port: int, *, prepare: Callable[[], list[str]] = list) -> None:
    """`prepare` runs on the migrated database, and gives lines to print once the site answers."""
    own_host = _EVERY_INTERFACE.get(host, host)
    os.environ.setdefault("SCRIPTLOOM_URL", f"http://{_address(own_host, port)}")
    with lock_home():
        _check_free(host, port)
        start_django()
        _reset_broker()
        lines = [migrate_site(), *prepare()]
        _close_connections()
        commands = site_commands(_address(host, port), web_processes=default_web_processes())
        Supervisor(commands).run(
            is_ready=lambda: _answers(own_host, port),
            announce=lambda: print("Scriptloom is running. Ctrl-C stops it.", *lines, sep="\n", flush=True),
        )


def migrate_site() -> str:
    """Return the line that lets the site's first account sign in."""
    from scriptloom.platform.accounts import first_account
    from scriptloom.platform.database import migrate
    from scriptloom.platform.sign_in_links import sign_in_link

    migrate(lambda line: print(line, file=sys.stderr, flush=True))
    return f"Sign in: {sign_in_link(first_account())}"


def _reset_broker() -> None:
    from scriptloom.platform.background.broker import reset_file_broker

    reset_file_broker()


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        message = f"Cannot listen on {_address(host, port)} ({cause}). Choose another --host or --port."
        raise ScriptloomError(message) from None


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
