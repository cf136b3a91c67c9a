"""Every form and link that the pages offer, with a bad value in one field at a time. None may crash."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from django.test import Client
from django.urls import Resolver404, resolve

from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.models import Role
from tests.support.routes import ROUTES, full_project, undone

# Past a 32-bit column, past a 64-bit one, and past what `int` converts.
BAD_NUMBERS = [str(2**31), "9" * 30, "9" * 5000]
# Also those whose links only show on longer lists.
QUERY_NAMES = [
    "page",
    "scenario",
    "scenario_id",
    "study_id",
    "worker",
    "round",
    "track",
    "esd",
    "start",
    "last",
    "offset",
]


@dataclass
class Form:
    method: str
    url: str
    fields: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)


class Page(HTMLParser):
    """Collects forms, filled in as far as the markup tells how, and links that have a query."""

    def __init__(self, url, text):
        super().__init__()
        self.url, self.forms, self.form, self.select = url, [], None, None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value = given.get("name"), given.get("value") or ""
        link = urlsplit(urljoin(self.url, given.get("href") or given.get("hx-get") or "#"))
        if link.query and not link.netloc:
            self.forms.append(Form("get", link.path, dict(parse_qsl(link.query))))
        if tag == "form":
            self.form = Form(given.get("method", "get"), urljoin(self.url, given.get("action", "")))
            self.forms.append(self.form)
        elif not self.form or name == "csrfmiddlewaretoken" or given.get("type") == "file":
            return
        elif tag == "button":
            self.form.buttons.append((given.get("formaction", self.form.url), {name: value} if name else {}))
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select and value:
            self.form.fields.setdefault(self.select, value)
        elif tag in ("input", "textarea") and name:
            blank = "on" if given.get("type") == "checkbox" else "1" if "required" in given else ""
            self.form.fields.setdefault(name, value or blank)

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None


def requests_on(url, text):
    for form in Page(url, text).forms:
        for action, button in form.buttons or [(form.url, {})]:
            yield form.method, action, button, form.fields | button


def spoiled(value):
    """Each bad number in place of the value, or of the last number inside it."""
    found = re.fullmatch(r"(.*\D)\d+", value)
    return [(found[1] if found else "") + bad for bad in BAD_NUMBERS]


@pytest.mark.slow
def test_no_value_in_any_field_crashes_a_page(db, mturk):
    full = full_project(mturk, "Ours")
    token = create_token(full.members[Role.OWNER], "Bad values")
    client = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})
    client.force_login(full.members[Role.OWNER])
    session = client.cookies["sessionid"].value
    faults, tried = {}, set()

    def send(method, url, fields):
        client.cookies.clear()
        client.cookies["sessionid"] = session
        with undone():
            response = getattr(client, method)(url, fields)
        if response.status_code >= 500:
            faults[method, url, repr(response.exc_info[1])[:80]] = {k: v[:35] for k, v in fields.items()}

    for route in ROUTES:
        page = client.get(url := full.url(route))
        if page.status_code == 200:
            send("get", url, dict.fromkeys(QUERY_NAMES, "9" * 30))
        if page.status_code != 200 or "text/html" not in page["Content-Type"]:
            continue
        for method, action, button, fields in requests_on(url, page.text):
            try:
                target = resolve(urlsplit(action).path).view_name
            except Resolver404:
                continue
            for name, value in fields.items():
                key = (target, method, re.sub(r"\d+", "", name), re.sub(r"\d+", "", str(button)))
                if key not in tried:
                    tried.add(key)
                    for bad in spoiled(value):
                        send(method, action, fields | {name: bad})

    assert faults == {}
    reached = {(target, name) for target, _, name, _ in tried}
    assert reached >= {("platform:invite", "role"), ("platform:settings", "name")}
