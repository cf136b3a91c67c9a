"""Connections that stop in mid-request, as phones on a bad network do."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from urllib.parse import urlsplit

STALLED = 30


@contextmanager
def stalled_connections(link: str, count: int = STALLED) -> Iterator[None]:
    """Half of them stop in the headers of a form sent to `link`, and half in its body."""
    url = urlsplit(link)
    headers = f"POST {url.path} HTTP/1.1\r\nHost: {url.netloc}\r\nContent-Length: 100\r\n"
    body = f"{headers}Content-Type: application/x-www-form-urlencoded\r\n\r\nworker="
    with ExitStack() as stack:
        for beginning in islice(cycle([headers, body]), count):
            connection = stack.enter_context(socket.create_connection((url.hostname, url.port)))
            connection.sendall(beginning.encode())
        yield
