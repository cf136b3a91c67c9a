"""One hostile text goes into every row, form and query string, and must act in no output."""

import csv
import io
import json
import logging
import re
import zipfile
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import resolve

import scriptloom
from scriptloom.coverage.exports import EXPORTS as COVERAGE_EXPORTS
from scriptloom.dashboard.admin import site
from scriptloom.dashboard.exports import EXPORTS
from scriptloom.engine.scripts.picture.figures import _graphviz
from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.logs import PlainFormatter
from scriptloom.platform.models import Role
from tests.support.routes import ROUTES, full_project, undone

# A formula, an attribute, a tag, the ends of a text area and of CDATA, an entity, and a DOT statement.
HOSTILE = """=1+2 "' evil=1></textarea><evil>]]>&lt;\\N";evil->evil[\\"""
# Where line ends can be typed: a header, a log line and a terminal's escape.
HOSTILE_LINES = f"{HOSTILE}\r\nEvil: 1\x1b[2J"
OUT_OF_RANGE = ["9" * 30, "9" * 5000, "-1e999"]

_SOURCE = "".join(path.read_text() for path in Path(scriptloom.__file__).parent.rglob("*.py"))
QUERY_NAMES = {*re.findall(r'GET(?:\.get|\.getlist)?[(\[]"(\w+)"', _SOURCE)}
QUERY_NAMES |= {"next", "end", "antecedent", "offset", "scenario_id", "workerId", "assignmentId", "hitId"}


class Markup(HTMLParser):
    """A page's texts and forms. Reading it fails on any markup that a text has made."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.forms, self._form, self._select = [], [], None, None
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        assert "evil" not in (tag, *attributes), self.get_starttag_text()
        name, kind = attributes.get("name"), attributes.get("type", tag)
        if tag == "form":
            self._form = {"fields": {}, "typed": [], "files": [], "buttons": []} | attributes
            self.forms.append(self._form)
        elif self._form is None:
            return
        elif tag == "select":
            self._select = name
        elif tag == "option":
            self._form["fields"].setdefault(self._select, attributes.get("value", ""))
        elif name and tag == "button":
            self._form["buttons"].append({name: attributes.get("value", "")})
        elif name and kind == "file":
            self._form["files"].append(name)
        elif name and tag in ("input", "textarea") and name != "csrfmiddlewaretoken":
            self._form["fields"].setdefault(name, attributes.get("value", ""))
            if kind in ("input", "text", "search", "textarea", "password"):
                self._form["typed"].append(name)

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None

    def handle_data(self, data):
        self.texts.append(data)


def texts_in(kind, content):
    """The texts of an output, as a program of its kind reads them."""
    if kind == "zip":
        archive = zipfile.ZipFile(io.BytesIO(content))
        assert all(re.fullmatch(r"(pictures/)?\w[\w.-]*", name) for name in archive.namelist())
        return [
            text for name in archive.namelist() for text in texts_in(name.split(".")[-1], archive.read(name))
        ]
    if kind == "png":
        assert content.startswith(b"\x89PNG")
        return []
    text = content.decode("utf-8-sig")
    if kind == "html":
        assert "&amp;lt;evil" not in text, "escaped twice"
        return Markup(text).texts
    if kind == "csv":
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert [cell for cell in cells if cell.startswith(("=", "+", "@"))] == []
        return cells
    if kind in ("xml", "svg"):
        elements = list(ElementTree.fromstring(content).iter())
        assert not any("evil" in name for element in elements for name in (element.tag, *element.attrib))
        return [text or "" for element in elements for text in (element.text, *element.attrib.values())]
    if kind == "dot":
        parts = json.loads(_graphviz().render(text, format="json")).get("objects", [])
        assert "evil" not in [part["name"] for part in parts]
        return [part["label"] for part in parts]
    if kind in ("json", "jsonl"):
        return [str(json.loads(part)) for part in (text.splitlines() if kind == "jsonl" else [text])]
    assert kind in ("plain", "txt", "md", "sh", "bib", "cff", "SHA256SUMS"), (
        f"Teach this test to read {kind}."
    )
    return [text]


def kind_of(response):
    named = re.search(r'\.(\w+)"?$', response.get("Content-Disposition", ""))
    return named[1] if named else re.search(r"/(\w+)", response.get("Content-Type", "/plain"))[1]


def inspect(response):
    assert response.status_code < 500
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert not re.search("[<>\r\n\x1b]", "".join(response.headers.values()))
    assert urlsplit(response.get("Location", "")).netloc == ""
    return texts_in(kind_of(response), response.content)


@pytest.fixture
def full(db, mturk, client):
    full = full_project(mturk, HOSTILE)
    owner = full.members[Role.OWNER]
    owner.is_superuser = owner.is_staff = True
    owner.save()
    client.force_login(owner)
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {create_token(owner, 'tests')}"
    return full


def addresses(full):
    scenario = f"?scenario={full.arguments['scenario_id']}"
    return [
        *(full.url(route) for route in ROUTES),
        *(full.url("dashboard:export", name=name) + query for name in EXPORTS for query in ("", scenario)),
        *(full.url("coverage:export", name=name) for name in COVERAGE_EXPORTS),
        full.url("simplification:reviews") + "?each=verdict",
        full.url("clustering:script") + f"?event={full.arguments['esd_id']}.2",
        full.url("clustering:script") + f"?step={full.arguments['esd_id']}.2",
    ]


def test_stored_text_stays_text_in_every_output(full, client):
    admin_lists = [f"/admin/{model._meta.app_label}/{model._meta.model_name}/" for model in site._registry]
    showing = set()

    for url in addresses(full) + admin_lists:
        response = client.get(url)
        if any("evil=1" in text for text in inspect(response)):
            showing.add(kind_of(response))

    assert showing >= {"html", "csv", "json", "svg", "dot", "xml", "zip"}


@pytest.mark.slow
def test_no_query_string_breaks_a_page(full, client):
    for route in ROUTES:
        for value in (HOSTILE_LINES, *OUT_OF_RANGE[:2]):
            inspect(client.get(full.url(route), dict.fromkeys(QUERY_NAMES, value)))


@pytest.mark.slow
def test_no_form_lets_text_out_or_is_broken_by_a_number(full, client, caplog):
    forms = {}
    for url in addresses(full):
        page = client.get(url)
        for form in Markup(page.text).forms if kind_of(page) == "html" else ():
            action = urljoin(url, form.get("action", ""))
            if form.get("method") == "post" and action.startswith("/") and action != "/sign-out/":
                shape = (resolve(urlsplit(action).path).view_name, *form["fields"], str(form["buttons"])[:30])
                forms.setdefault(shape, (action, form))
    assert len(forms) > 40
    session = client.cookies["sessionid"].value

    for action, form in forms.values():
        typed = dict.fromkeys(form["typed"], HOSTILE_LINES)
        files = {name: SimpleUploadedFile(f"{HOSTILE}.txt", HOSTILE_LINES.encode()) for name in form["files"]}
        buttons = form["buttons"][:3] or [{}]
        tries = [typed | files | button for button in buttons]
        tries += [dict.fromkeys(form["fields"], value) | buttons[0] for value in (HOSTILE, *OUT_OF_RANGE)]
        tries += [{name: OUT_OF_RANGE[0]} | buttons[0] for name in list(form["fields"])[:12]]
        for number, changes in enumerate(tries):
            client.cookies["sessionid"] = session
            with undone():
                response = client.post(action, form["fields"] | changes)
                inspect(response)
                if response.status_code == 302 and number < len(buttons):
                    inspect(client.get(response.url))
            client.cookies.pop("messages", None)

    assert "evil" not in caplog.text


def test_text_cannot_forge_a_log_line():
    try:
        raise ValueError(HOSTILE_LINES)
    except ValueError as error:
        record = logging.makeLogRecord({"msg": HOSTILE_LINES, "exc_info": (ValueError, error, None)})

    first, *rest = PlainFormatter().format(record).splitlines()

    assert first.endswith(f"{HOSTILE}\\r")
    assert rest == ["    Evil: 1\\x1b[2J", f"    ValueError: {HOSTILE}\\r", "    Evil: 1\\x1b[2J"]


def test_failed_request_is_logged_without_its_token():
    record = logging.makeLogRecord({"msg": "Internal Server Error: /visit/s3cret/align/"})

    assert PlainFormatter().format(record).endswith("Error: /visit/…/align/")
