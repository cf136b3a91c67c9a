"""What both fakes share: the server, a clock, a request log, a ledger and injected faults."""

import copy
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

# "refused" and "throttled" change nothing; "broken" is a 5xx before the change; "dropped" applies the
# change and closes the connection without a reply.
FAULTS = ("refused", "throttled", "broken", "dropped")


class Payment(NamedTuple):
    kind: str
    submission: str
    worker: str
    amount: int
    fee: int


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: object
    body: bytes


@dataclass
class Reply:
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


class Refuse(Exception):
    def __init__(self, reply):
        self.reply = reply


class NotAllowed(Exception):
    """The worker whom the test plays cannot do this."""


class FakeService:
    """Subclasses give `operation` (an API request's name, None for a page), `api`, `page` and `fail`."""

    def __init__(self):
        self.lock = threading.RLock()
        self.reset()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def reset(self):
        self.funds = 100_000
        self.ledger = []
        self.log = []
        self.longest_page = 100
        self._faults = []
        self._offset = 0
        self._serial = 0

    def snapshot(self):
        return copy.deepcopy(
            {name: value for name, value in vars(self).items() if name not in ("lock", "_server")}
        )

    def restore(self, snapshot):
        vars(self).update(copy.deepcopy(snapshot))

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def now(self):
        return time.time() + self._offset

    def advance(self, **span):
        with self.lock:
            self._offset += sum(
                {"minutes": 60, "hours": 3600, "days": 86_400}[unit] * size for unit, size in span.items()
            )
            self.tick()

    def serial(self):
        self._serial += 1
        return self._serial

    def inject(self, fault, *, on=None, after=0):
        """Spoil one call: the next of operation `on`, or of any, once `after` such calls have passed."""
        assert fault in FAULTS
        self._faults.append({"fault": fault, "on": on, "after": after})

    def paid(self, kind):
        return [(payment.worker, payment.amount) for payment in self.ledger if payment.kind == kind]

    def _due_fault(self, operation):
        for planned in self._faults:
            if planned["on"] in (None, operation):
                planned["after"] -= 1
                if planned["after"] < 0:
                    self._faults.remove(planned)
                    return planned["fault"]
        return None

    def respond(self, request):
        with self.lock:
            self.tick()
            operation = self.operation(request)
            if operation is None:
                try:
                    return self.page(request)
                except NotAllowed as error:
                    return Reply(400, f"<h1>{error}</h1>")
            self.log.append(operation)
            fault = self._due_fault(operation)
            try:
                reply = self.api(operation, request) if fault in (None, "dropped") else self.fail(fault)
            except Refuse as refusal:
                reply = refusal.reply
            return None if fault == "dropped" else reply


class _Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        reply = self.server.fake.respond(request)
        if reply is None:
            return
        is_text = isinstance(reply.body, str)
        content = (reply.body if is_text else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        headers = {"Content-Type": "text/html" if is_text else "application/json"} | reply.headers
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_DELETE = handle_any

    def log_message(self, *args):
        pass
