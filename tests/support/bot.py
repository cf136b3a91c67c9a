"""A worker's browser with no cookies and no JavaScript, which knows nothing of the site's pages."""

from html.parser import HTMLParser
from urllib.parse import urljoin

from django.test import Client


class Page(HTMLParser):
    """A response, with its heading, its completion code and what its first form would send."""

    def __init__(self, url, response):
        super().__init__()
        self.url, self.response, self.status = url, response, response.status_code
        self.html = response.content.decode()
        self.action, self.fields, self.options, self.checked = None, {}, {}, {}
        self._texts, self._reading, self._in_first_form = {}, None, False
        self.feed(self.html)
        self.heading, self.code = self._texts.get("h1"), self._texts.get("code")
        self.typed = self._texts.get("textarea", "").removeprefix("\n")

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self._in_first_form = self.action is None
            self.action = self.action or urljoin(self.url, attributes.get("action", ""))
        elif tag in ("h1", "textarea") or attributes.get("id") == "completion-code":
            self._reading = tag
        elif tag == "input":
            name, value = attributes.get("name"), attributes.get("value", "")
            if "checked" in attributes:
                self.checked[name] = value
            if self._in_first_form and attributes.get("type") in ("radio", "checkbox"):
                self.options.setdefault(name, []).append(value)
            elif self._in_first_form:
                self.fields[name] = value

    def handle_endtag(self, tag):
        self._reading = None
        self._in_first_form &= tag != "form"

    def handle_data(self, data):
        if self._reading:
            self._texts[self._reading] = self._texts.get(self._reading, "") + data

    def __contains__(self, text):
        return text in self.html


class Bot:
    def __init__(self, client=None):
        self.client = client or Client(enforce_csrf_checks=True)

    def get(self, url):
        return self._follow(url, self.client.get(url))

    def post(self, url, data):
        return self._follow(url, self.client.post(url, data))

    def _follow(self, url, response):
        for _ in range(10):
            assert not response.cookies
            if response.status_code != 302:
                return Page(url, response)
            url = urljoin(url, response["Location"]).partition("#")[0]
            response = self.client.get(url)
        raise AssertionError(f"Endless redirects at {url}")

    def submit(self, page, choice=None, **fields):
        """Tick this choice, or else the first, in each group of the first form, and send it."""
        ticked = {name: choice or values[0] for name, values in page.options.items()}
        return self.post(page.action, page.fields | ticked | fields)

    def start(self, url):
        """The first page after consent, instructions and practice."""
        page = self.get(url)
        while any(part in page.url for part in ("/consent/", "/instructions/", "/practice/")):
            page = self.submit(page)
        return page

    def work_through(self, url, choice=None):
        """The page with the completion code."""
        page = self.start(url)
        for _ in range(200):
            if page.code:
                return page
            assert page.status == 200, page.heading
            assert page.action, page.heading
            page = self.submit(page, choice)
        raise AssertionError("The visit never ends.")
