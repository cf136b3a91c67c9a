"""Workers' pages in real Chromium."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve, reverse
from playwright.sync_api import expect

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.models import Answer, Esd, Writing
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.pools import link_batch
from tests.support.browser import wait_for_autofocus
from tests.support.collecting import CAR
from tests.support.factories import make_asking_study, make_project, make_scenario, visit

QUESTIONS = [("a", 2, "b"), ("b", 4, "a"), ("c", 1, "d")]


@pytest.fixture
def study(live_server):
    return make_asking_study(make_scenario(make_project()), QUESTIONS)


@pytest.fixture
def collection(live_server):
    car = make_scenario(make_project(), "washing a car", {})
    return create_collection(car.project, "Housework", {car: 3})


def entrance(live_server, pool):
    return live_server.url + reverse("crowd:enter", args=[link_batch(pool).token])


def resume(page, live_server, pool):
    page.goto(live_server.url + reverse("crowd:visit", args=[visit(pool, "W").token]))


def press(page, *keys):
    """The last key leads to another page."""
    with page.expect_navigation():
        for key in keys:
            page.keyboard.press(key)


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def lines(page):
    return [line.input_value() for line in page.locator(".lines input").all()]


def choices():
    return list(Answer.objects.order_by("pk").values_list("choice", flat=True))


def test_aligning_by_keyboard_alone(page, live_server, study):
    page.goto(entrance(live_server, study.pool))
    expect(page.get_by_label("Your worker id")).to_be_focused()
    press(page, "W", "Enter")
    press(page, "Tab", "Enter")
    press(page, "Tab", "Enter")
    for keys, verdict in [("3", "Right."), ("g3", "Right."), ("1", "Not quite.")]:
        press(page, *keys)
        expect(page.locator("#explanation")).to_contain_text(verdict)
        expect(page.get_by_role("button")).to_be_focused()
        press(page, "Enter")

    press(page, "1", "g", "0")
    assert choices() == ["1", "before_1"]
    press(page, "p")
    press(page, "2", "n")
    press(page, "ArrowDown", "Enter")

    expect(page.locator("#completion-code")).to_have_text(Assignment.objects.get().code)
    assert choices() == ["2", "none", "1"]


def test_writing_by_keyboard_alone_loses_nothing(page, live_server, collection):
    resume(page, live_server, collection.pool)
    wait_for_autofocus(page)
    page.keyboard.type("soap\nwet\noops\nrinse")
    for key in ["ArrowUp", "Tab", "Tab", "Tab", "Enter", "ArrowUp", "Alt+ArrowUp"]:
        page.keyboard.press(key)
    assert lines(page) == ["wet", "soap", "rinse", ""]

    page.route(
        "**/write/*/", lambda route: route.abort() if route.request.method == "POST" else route.continue_()
    )
    page.reload()
    assert lines(page) == ["wet", "soap", "rinse", "", ""]
    page.unroute_all()
    press(page, "Control+Enter")
    expect(page.get_by_role("alert")).to_have_text("Please write at least 5 steps. You have 3.")
    page.keyboard.type("dry\nwax\npolish")
    press(page, "Control+Enter")

    expect(page.locator("#completion-code")).to_be_visible()
    assert Esd.objects.get().texts == ["wet", "soap", "rinse", "dry", "wax", "polish"]


def test_a_pasted_list_becomes_lines_is_saved_unasked_and_is_flagged(page, live_server, collection):
    resume(page, live_server, collection.pool)
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", "\n".join(CAR))

    with page.expect_response(lambda response: response.status == 204):
        page.keyboard.press("ControlOrMeta+v")

    assert Writing.objects.get().draft.strip().split("\n") == CAR
    click(page, "Send this list")
    assert Esd.objects.get().flags.filter(kind="pasted").exists()


def _go_through(page, url, finish_work, look):
    """Take the first option on every page, and call `look` on each."""
    page.goto(url)
    look(page)
    page.get_by_label("Your worker id").fill("W")
    click(page, "Start")
    while not page.locator("#completion-code").count():
        look(page)
        finish_work(page)
        for group in page.locator("fieldset:enabled").all():
            group.get_by_role("radio").first.check()
        with page.expect_navigation():
            page.locator("button.primary").click()
    look(page)


def _write_in_text_area(page):
    if page.locator("#steps").count():
        page.locator("#steps").fill("\n".join(CAR))


def test_both_kinds_of_work_need_no_javascript(new_page, live_server, study, collection):
    page = new_page(java_script_enabled=False)

    for pool in (study.pool, collection.pool):
        _go_through(page, entrance(live_server, pool), _write_in_text_area, lambda page: None)

    assert choices() == ["before_1"] * 3
    assert Esd.objects.get(author__isnull=False).texts == CAR
    assert page.context.cookies() == []


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.slow
def test_every_kind_of_page_fits_the_screen_and_passes_axe(new_page, live_server, study, collection, width):
    page, seen, faults = new_page(viewport={"width": width, "height": 700}), set(), []

    def look(page):
        kind = (resolve(urlsplit(page.url).path).url_name, page.locator(".question, .notice").count())
        if kind not in seen:
            seen.add(kind)
            faults.extend((kind, fault["id"]) for fault in Axe().run(page).response["violations"])
            assert page.evaluate("document.documentElement.scrollWidth") <= width, kind

    def write(page):
        if page.locator("#steps").count():
            page.keyboard.type("\n".join(CAR))

    for pool in (study.pool, collection.pool):
        _go_through(page, entrance(live_server, pool), write, look)

    assert {"consent", "instructions", "practice", "align", "writing", "finish"} <= {name for name, _ in seen}
    assert faults == []
