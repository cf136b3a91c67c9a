"""The application that gunicorn serves: an event loop does the waiting, and Django sees only whole requests.

A stalled connection therefore holds a socket and no thread. No library's adapter does this job. Django's own
starts a thread and a database connection for each request, and asgiref's runs one request at a time. a2wsgi
reads and writes from Django's thread, so it would need most of this file in front of it, and it takes four
times the processor time. Waitress is one process, and refuses a body that is too long with a page of its own.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from scriptloom.engine.files.limits import MEGABYTE
from scriptloom.platform import wsgi
from scriptloom.platform.bad_input import MAX_REQUEST_BYTES
from scriptloom.platform.response_delay import DELAY_KEY

# The threads that run Django. Each holds one database connection.
THREADS = 2
DISCARD_SECONDS = 5

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_threads = ThreadPoolExecutor(THREADS)


async def application(scope: Message, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return
    environ = _environ(scope)
    length = int(environ.get("CONTENT_LENGTH", 0))
    more = True
    with SpooledTemporaryFile(MEGABYTE) as body:
        # Stop reading at the limit: the length alone makes `BadInputMiddleware` refuse the request.
        while more and length <= MAX_REQUEST_BYTES:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body.write(message.get("body", b""))
            length, more = max(length, body.tell()), message.get("more_body", False)
        environ["CONTENT_LENGTH"] = str(length)
        messages = await asyncio.get_running_loop().run_in_executor(_threads, _respond, environ, body)
    if DELAY_KEY in environ:
        await asyncio.sleep(environ[DELAY_KEY])
    for message in messages:
        await send(message)
    if more:
        await _discard_body(receive)


def _environ(scope: Message) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": (scope["server"] or ("localhost", 80))[0],
        "SERVER_PORT": str((scope["server"] or ("localhost", 80))[1]),
        "REMOTE_ADDR": (scope["client"] or ("",))[0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope["headers"]:
        # A client's X_Forwarded_For would get the same key as the proxy's X-Forwarded-For.
        if b"_" in name:
            continue
        key = name.decode("latin-1").upper().replace("-", "_")
        key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
        separator = "; " if key == "HTTP_COOKIE" else ","
        text = value.decode("latin-1")
        environ[key] = environ[key] + separator + text if key in environ else text
    return environ


def _respond(environ: dict[str, Any], body: IO[bytes]) -> list[Message]:
    """The whole response, so that a client who reads slowly holds no thread either."""
    start: Message = {"type": "http.response.start"}

    def start_response(status: str, headers: list[tuple[str, str]], error: object = None) -> Any:
        start["status"] = int(status[:3])
        start["headers"] = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]

    body.seek(0)
    environ["wsgi.input"] = body
    with closing(wsgi.application(environ, start_response)) as response:
        content = b"" if environ["REQUEST_METHOD"] == "HEAD" else b"".join(response)
    return [start, {"type": "http.response.body", "body": content}]


async def _discard_body(receive: Receive) -> None:
    """Closing a connection with unread data resets it, and the client would never see the refusal."""
    with suppress(TimeoutError):
        async with asyncio.timeout(DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass
