"""Input methods, other keyboards, translation and copying."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.crowd.models import Assignment
from tests.browser.test_clause_review import open_work
from tests.browser.test_drafts import ticked
from tests.browser.test_workers import collection, lines, resume, study
from tests.support.browser import wait_for_autofocus
from tests.support.documents import ADA, make_document, make_reviewer
from tests.support.factories import TEA
from tests.support.payments import finished, published

__all__ = ["collection", "study"]

SAFARIS_IME_ENTER = {"key": "Enter", "code": "Enter", "keyCode": 229, "isComposing": False}


def key_down(page, **event):
    """Playwright's own keyboard is always an American one. Returns whether the page took the key."""
    return page.evaluate(
        """(event) => !document.activeElement.dispatchEvent(
            new KeyboardEvent("keydown", { ...event, bubbles: true, cancelable: true }))""",
        event,
    )


def test_the_enter_that_ends_a_composition_does_not_cut_a_step(page, live_server, collection):
    resume(page, live_server, collection.pool)
    wait_for_autofocus(page)
    page.keyboard.type("wet it")
    page.keyboard.press("ArrowLeft")

    key_down(page, **SAFARIS_IME_ENTER)

    assert lines(page)[:2] == ["wet it", ""]


def test_a_reviewer_edits_on_a_cyrillic_keyboard_and_no_composition_saves(live_server, project, page):
    make_document(project, ADA)
    open_work(page, live_server, project, make_reviewer(project))
    page.get_by_role("link", name="Review Notes").click()
    page.wait_for_url("**/review/clauses/**")

    assert key_down(page, key="у", code="KeyE")
    expect(page.get_by_label("Your wording")).to_be_focused()

    assert not key_down(page, **SAFARIS_IME_ENTER)
    assert not page.locator("#sentence").evaluate("sentence => sentence.translate")


def test_answers_are_picked_on_any_keyboard(page, live_server, study):
    resume(page, live_server, study.pool)
    for keys, choice in [
        ([("é", "Digit2")], "2"),
        ([("т", "KeyN")], "none"),
        ([("п", "KeyG"), ("à", "Digit0")], "before_1"),
        # On Dvorak, the letter on the key counts, not its place.
        ([("n", "KeyL")], "none"),
    ]:
        page.get_by_role("radio").first.focus()
        for key, code in keys:
            key_down(page, key=key, code=code)
        assert ticked(page) == [choice]


def test_the_steps_are_not_translated_but_the_instructions_may_be(page, live_server, study):
    resume(page, live_server, study.pool)

    leaves = page.eval_on_selector_all(
        "main :not(:has(*))", "all => all.map((element) => [element.textContent, element.translate])"
    )

    steps = {step for esd in TEA.values() for step in esd}
    assert {translate for text, translate in leaves if text in steps} == {False}
    assert ["Next", True] in leaves


@pytest.mark.usefixtures("transactional_db")
def test_the_code_is_copied_inside_a_providers_frame(page, live_server, settings, paid_pool, mturk):
    settings.SITE_URL = live_server.url
    published(paid_pool, mturk)
    finished(mturk, "AWORKER1")
    visit = Assignment.objects.get()
    last_page = live_server.url + reverse("crowd:finish", args=[visit.token])
    page.goto(f"{mturk.url}/hit?id={mturk.recruiting()[0]}&worker=AWORKER2")
    page.set_content(f'<input><iframe src="{last_page}" width="600" height="600"></iframe>')

    page.frame_locator("iframe").get_by_role("button", name="Copy").click()

    page.locator("input").click()
    page.keyboard.press("ControlOrMeta+v")
    assert page.locator("input").input_value() == visit.code
