"""Fixtures for tests in real Chromium."""

import json
import os
import shutil
import threading

import pytest
from django.core.signals import request_started
from django.test import Client
from playwright.sync_api import expect, sync_playwright

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_LAST_REQUEST_SECONDS = 10
_NAMES = ["chromium", "chromium-browser", "google-chrome"]


def _chromium():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


@pytest.fixture(scope="session")
def browser():
    path = _chromium()
    if path is None:
        pytest.skip("Browser tests need Chromium on the PATH, or its path in CHROMIUM.")
    # Playwright runs an event loop in this thread, which Django takes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def _last_requests(transactional_db):
    """Lets the live server finish. A request that meets the emptying of the tables deadlocks with it."""
    serving = set()

    def started(**_):
        serving.add(threading.current_thread())

    request_started.connect(started)
    yield
    # A thread ends with its connection, and the pages are closed by now.
    while threads := {each for each in serving.copy() if each.is_alive()} - {threading.current_thread()}:
        for thread in threads:
            thread.join(_LAST_REQUEST_SECONDS)
        serving -= threads
    request_started.disconnect(started)


@pytest.fixture
def new_page(browser, tmp_path, _last_requests):
    """Opens a page in a context of its own, with Playwright's options. Any script error fails the test."""
    contexts, errors = [], []

    def open_page(*, block_cookies=False, **options):
        profile = tmp_path / f"profile{len(contexts)}"
        contexts.append(
            _blocking_cookies(browser, profile, options) if block_cookies else browser.new_context(**options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def _blocking_cookies(browser, profile, options):
    """A second Chromium, whose profile has the setting that blocks all cookies and site data."""
    (profile / "Default").mkdir(parents=True)
    preferences = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (profile / "Default" / "Preferences").write_text(json.dumps(preferences))
    launch = browser.browser_type.launch_persistent_context
    return launch(profile, executable_path=_chromium(), args=_QUIET, **options)


@pytest.fixture
def page(new_page):
    return new_page()


def wait_for_autofocus(page):
    """The browser gives it with the first frame, which can come after the page has loaded."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def sign_in(page, url, user):
    client = Client()
    client.force_login(user)
    page.context.add_cookies([{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": url}])


def do_the_work(frame):
    """Answer whatever is asked, page after page, up to the completion code."""
    for _ in range(30):
        frame.wait_for_load_state()
        if frame.locator("#completion-code").count():
            return
        with frame.expect_navigation():
            # Ticked without events, since choosing an answer may send the page by itself.
            frame.evaluate("document.querySelectorAll('[type=radio]').forEach((box) => (box.checked = true))")
            frame.locator("button.primary").first.click()
    pytest.fail("The visit never ends.")
