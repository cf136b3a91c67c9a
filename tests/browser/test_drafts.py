"""What a worker typed or chose outlasts Back, reload, a lost network and a closed tab."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.annotation.models import Answer, Esd, Track
from scriptloom.crowd.models import Assignment, Task
from tests.browser.test_workers import choices, click, collection, entrance, lines, press, resume, study
from tests.support.collecting import CAR

__all__ = ["collection", "study"]


def ticked(page):
    return page.eval_on_selector_all("input:checked", "boxes => boxes.map((box) => box.value)")


def reopen(page):
    """Close the tab, and open its address in a new one once the network is back."""
    context, url = page.context, page.url
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(url)
    return page


def saved_on_the_server(page):
    return page.expect_response(lambda response: "autosave=" in (response.request.post_data or ""))


def test_a_list_written_offline_outlasts_a_failed_send_and_a_closed_tab(page, live_server, collection):
    resume(page, live_server, collection.pool)
    page.context.set_offline(True)
    page.keyboard.type("\n".join(CAR))

    page.get_by_role("button", name="Send this list").click()
    expect(page.get_by_role("button", name="Try again")).to_be_focused(timeout=10_000)
    assert lines(page) == CAR
    page = reopen(page)

    assert lines(page) == CAR
    expect(page.locator("#draft-restored")).to_be_visible()
    click(page, "Send this list")
    assert Esd.objects.get().texts == CAR


def test_choices_outlast_reload_back_and_a_closed_tab(page, live_server, study):
    resume(page, live_server, study.pool)
    page.keyboard.press("2")

    page.reload()
    assert ticked(page) == ["2"]
    page.goto(entrance(live_server, study.pool))
    page.context.set_offline(True)
    page.go_back()
    assert ticked(page) == ["2"]
    page.get_by_label("It does not fit").first.check()
    page = reopen(page)

    assert ticked(page) == ["none"]
    page.set_viewport_size({"width": 360, "height": 400})
    page.get_by_role("button", name="Next").scroll_into_view_if_needed()
    press(page, "1")
    assert (choices(), ticked(page), page.evaluate("scrollY")) == (["none", "1"], [], 0)


@pytest.mark.slow
def test_a_browser_that_stores_nothing_loses_nothing(new_page, live_server, study):
    page = new_page(block_cookies=True)
    resume(page, live_server, study.pool)
    page.route("**/draft/", lambda route: route.abort())
    page.keyboard.press("2")
    page.reload()
    assert ticked(page) == ["2"]

    page.unroute_all()
    with saved_on_the_server(page):
        page.get_by_label("It does not fit").first.check()
    page.wait_for_timeout(1500)

    assert ticked(reopen(page)) == ["none"]


@pytest.mark.parametrize("fault", ["answer lost", "gateway down"])
def test_trying_again_counts_each_answer_once(page, live_server, study, fault):
    def fail(route):
        if fault == "gateway down":
            return route.fulfill(status=502, body="Bad gateway")
        route.fetch()
        return route.abort()

    resume(page, live_server, study.pool)
    page.route("**/align/", fail, times=1)
    page.keyboard.type("21")
    expect(page.get_by_role("alert")).to_contain_text("Nothing is lost", timeout=10_000)
    assert ticked(page) == ["2", "1"]

    press(page, "Enter")

    assert (choices(), Assignment.objects.get().done) == (["2", "1"], 2)


def test_a_correction_that_was_dropped_or_sent_does_not_come_back(page, live_server, study):
    resume(page, live_server, study.pool)
    press(page, "1", "1")
    press(page, "p")
    with saved_on_the_server(page):
        page.keyboard.press("2")
    page.reload()
    assert ticked(page) == ["2", "1"]

    with page.expect_navigation():
        page.get_by_role("link", name="Go on without a change").click()
    press(page, "p")
    assert ticked(page) == ["1", "1"]
    press(page, "3", "3")
    Answer.objects.update(choice="none")
    press(page, "p")

    assert ticked(page) == ["none", "none"]


def test_the_id_and_the_comment_are_kept_until_they_are_sent(page, live_server, study):
    page.goto(entrance(live_server, study.pool))
    expect(page.get_by_role("textbox")).to_be_focused()
    page.context.set_offline(True)
    page.keyboard.type("W\n")
    expect(page.get_by_role("button", name="Try again")).to_be_visible(timeout=10_000)
    page = reopen(page)
    assert page.get_by_label("Your worker id").input_value() == "W"
    click(page, "Start")
    page.goto(entrance(live_server, study.pool))
    assert page.get_by_label("Your worker id").input_value() == ""

    Assignment.objects.update(done=30)
    page.goto(live_server.url + reverse("crowd:finish", args=[Assignment.objects.get().token]))
    for comment in ["Too long", "Fine after all"]:
        page.get_by_label("Was anything unclear").fill(comment)
        page.reload()
        with page.expect_event("load"):
            page.get_by_role("button", name="Send the comment").click()
        assert Assignment.objects.get().comment == comment
        expect(page.locator("#draft-restored")).to_be_hidden()


def test_the_waiting_page_outlasts_a_lost_network_and_then_goes_on(page, live_server, study):
    resume(page, live_server, study.pool)
    study.tracks.update(state=Track.State.CLUSTERING)
    Task.objects.filter(taken=0).update(open=False)
    press(page, "2", "1")
    expect(page.get_by_role("heading", name="One moment")).to_be_visible()

    page.context.set_offline(True)
    expect(page.get_by_text("this page keeps trying")).to_be_visible(timeout=10_000)
    Task.objects.filter(taken=0).update(open=True)
    page.context.set_offline(False)

    expect(page.get_by_label("It does not fit").first).to_be_visible(timeout=10_000)
