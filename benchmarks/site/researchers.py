"""Researchers who wander through a project's pages and send every form that they find, over HTTP.

They know no routes, so a new action is covered as soon as a page offers it.
Import this after Django has started.
"""

import random
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from django.urls import resolve
from lxml import html

# What goes into an empty field of this name. Other required ones get a few words, or a number.
TYPED = {"reason": "Thank you for your work. " * 5, "amount": "0.10", "reward": "1.50", "wanted": "40"}
# After these the workers have nothing to do, so they are kept for the end.
FINAL = ("stop", "delete", "withdrawal")


@dataclass
class Tour:
    """What the researchers of one project share."""

    home: str
    upload: Callable[[str], tuple[str, bytes]]
    # How often each action was sent, by its route and button.
    sent: Counter[str]
    failures: list[str]
    pages: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    visits: Counter[str] = field(default_factory=Counter)
    ending: threading.Event = field(default_factory=threading.Event)
    over: threading.Event = field(default_factory=threading.Event)


def signed_in(user: User) -> httpx.Client:
    client = Client()
    client.force_login(user)
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    no_reuse = httpx.Limits(max_keepalive_connections=0)
    return httpx.Client(
        base_url=settings.SITE_URL, cookies=cookies, limits=no_reuse, timeout=120, trust_env=False
    )


def route_of(address: str) -> str:
    return resolve(urlsplit(address).path).view_name


class Researcher(threading.Thread):
    def __init__(self, user: User, tour: Tour, seed: int) -> None:
        super().__init__(daemon=True)
        self.browser, self.tour, self.random = signed_in(user), tour, random.Random(seed)

    def run(self) -> None:
        tour = self.tour
        tour.pages[route_of(tour.home)].add(tour.home)
        while not tour.over.is_set():
            route = self.least_used(list(tour.pages), tour.visits)
            page = self.request("GET", self.random.choice(list(tour.pages[route]) or [tour.home]))
            # The next page may ask to confirm, or offer to undo.
            for _ in range(3):
                actions = dict(self.actions(page)) if page is not None else {}
                if not actions:
                    break
                page = self.send(*actions[self.least_used(list(actions), tour.sent)])

    def least_used(self, names: list[str], uses: Counter[str]) -> str:
        name = min(names, key=lambda name: (uses[name], self.random.random()))
        uses[name] += 1
        return name

    def actions(self, page: html.HtmlElement) -> Iterator[tuple[str, tuple]]:
        forms = [form for form in page.forms if form.method == "POST"]
        self.random.shuffle(forms)
        for form in forms:
            for button in form.xpath('.//button[not(@type="button" or @disabled)]'):
                address = button.get("formaction") or form.action
                if not self.is_inside(address):
                    continue
                choice = form.fields.get("action") or button.get("value") or button.get("name") or ""
                name = f"{route_of(address)} {choice if choice.isalpha() else ''}".strip()
                if self.tour.ending.is_set() or not any(word in name for word in FINAL):
                    yield name, (address, form, button)

    def send(self, address: str, form: html.FormElement, button: html.HtmlElement) -> html.HtmlElement | None:
        files = {}
        for control in form.inputs:
            kind = control.get("type")
            if kind == "file":
                files[control.name] = self.tour.upload(control.get("accept", ""))
            elif kind in ("checkbox", "radio"):
                group = form.xpath(".//input[@name=$name]", name=control.name or "")
                if control.get("value") and not any(other.checked for other in group):
                    self.random.choice(group or [control]).checked = True
            elif control.tag == "select":
                if not control.value and not control.multiple and control.value_options:
                    control.value = self.random.choice(control.value_options)
            elif not control.value and (control.name in TYPED or "required" in control.attrib):
                words = "2" if kind == "number" else f"Some words {self.random.randrange(1000)}"
                control.value = TYPED.get(control.name, words)
        fields = defaultdict(list)
        for name, value in [*form.form_values(), (button.get("name"), button.get("value", ""))]:
            if name:
                fields[name].append(value)
        return self.request("POST", address, data=fields, files=files or None)

    def request(self, method: str, address: str, **content: object) -> html.HtmlElement | None:
        try:
            response = self.browser.request(method, address, follow_redirects=True, **content)
        except httpx.HTTPError as error:
            self.tour.failures.append(f"{method} {route_of(address)} gave {type(error).__name__}")
            return None
        if response.is_server_error:
            self.tour.failures.append(f"{method} {route_of(address)} gave {response.status_code}")
        if not response.headers.get("Content-Type", "").startswith("text/html") or not response.text.strip():
            return None
        page = html.fromstring(response.text, base_url=str(response.url))
        page.make_links_absolute()
        for form in page.forms:
            form.action = form.get("action") or str(response.url)
        for link in page.xpath("//a/@href"):
            if self.is_inside(link):
                self.tour.pages[route_of(link)].add(str(link))
        return page

    def is_inside(self, address: str) -> bool:
        return urlsplit(address).path.startswith(self.tour.home)
