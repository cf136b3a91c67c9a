"""Workers that fill in the site's plain forms over HTTP. They are cheap, as they share the server's cores."""

import random
import re
import select
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import unescape
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlencode, urljoin, urlsplit

FORM = re.compile(r'<form([^>]*method="post"[^>]*)>(.*?)</form>', re.DOTALL)
ACTION = re.compile(r'action="([^"]*)"')
INPUT = re.compile(r'<input type="(hidden|radio|checkbox)" name="([^"]*)"(?: value="([^"]*)")?')
# With this share of like answers, about half of the questions need a fourth.
AGREEMENT = 0.8


@dataclass
class Record:
    """What all bots have seen. An answer is acknowledged once the server has redirected its form."""

    acknowledged: list[tuple[int, str]] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    codes: set[str] = field(default_factory=set)


class Bot(threading.Thread):
    """Comes back for visit after visit until it is stopped, and reloads whatever failed."""

    keeps_alive = True

    def __init__(
        self, link: str, number: int, record: Record, stopping: threading.Event, pause: float
    ) -> None:
        super().__init__(daemon=True)
        self.entry = f"{urlsplit(link).path}?worker=bot-{number}"
        self.connection = HTTPConnection(urlsplit(link).netloc, timeout=60)
        self.random = random.Random(number)
        self.record, self.stopping, self.pause = record, stopping, pause

    def run(self) -> None:
        path, page = self.get(self.entry)
        while not self.stopping.wait(self.pause):
            if code := re.search(r'id="completion-code"[^>]*>([^<]*)', page):
                self.record.codes.add(code[1])
            form = None if code or path.endswith("/wait/") else FORM.search(page)
            if form:
                path, page = self.submit(path, form)
                continue
            if not code or path == self.entry:
                self.stopping.wait(1)
            path, page = self.get(self.entry)
        self.connection.close()

    def submit(self, path: str, form: re.Match[str]) -> tuple[str, str]:
        fields, options = {}, {}
        for kind, name, value in INPUT.findall(form[2]):
            if kind == "radio":
                options.setdefault(name, []).append(value)
            else:
                fields[name] = unescape(value) or "on"
        for name, values in options.items():
            usual = next((value for value in values if value.isdecimal()), values[0])
            fields[name] = usual if self.random.random() < AGREEMENT else self.random.choice(values)
        if 'name="steps"' in form[2]:
            fields["steps"] = "\n".join(f"do thing {self.random.randrange(1000)}" for _ in range(6))
        action = ACTION.search(form[1])
        path = urljoin(path, action[1]) if action else path
        started = time.monotonic()
        location, page = self.request("POST", path, urlencode(fields))
        if not location:
            return path, page
        answers = [(int(name[7:]), fields[name]) for name in options if name.startswith("answer-")]
        self.record.acknowledged += answers
        next_page = self.get(urljoin(path, location))
        self.record.seconds += [time.monotonic() - started] * len(answers)
        return next_page

    def get(self, path: str) -> tuple[str, str]:
        location, page = self.request("GET", path)
        return self.get(urljoin(path, location)) if location else (path, page)

    def request(self, method: str, path: str, body: str | None = None) -> tuple[str | None, str]:
        headers = {"Content-Type": "application/x-www-form-urlencoded"} if body is not None else {}
        while True:
            self.drop_idle_connection()
            try:
                self.connection.request(method, path, body, headers)
                response = self.connection.getresponse()
                page = response.read().decode()
                if response.status < 400:
                    return response.getheader("Location"), page
                self.record.failures.append(f"{method} gave {response.status}")
            except (OSError, HTTPException) as error:
                self.record.failures.append(f"{method} gave {type(error).__name__}")
                self.connection.close()
            if self.stopping.wait(0.3):
                return None, ""

    def drop_idle_connection(self) -> None:
        """Like a browser, do not reuse a connection that the server has closed meanwhile."""
        sock = self.connection.sock
        if sock and (not self.keeps_alive or select.select([sock], [], [], 0)[0]):
            self.connection.close()


@contextmanager
def crowd(link: str, size: int, *, pause: float = 0, kind: type[Bot] = Bot) -> Iterator[Record]:
    record, stopping = Record(), threading.Event()
    bots = [kind(link, number, record, stopping, pause) for number in range(size)]
    for bot in bots:
        bot.start()
    try:
        yield record
    finally:
        stopping.set()
        for bot in bots:
            bot.join()
