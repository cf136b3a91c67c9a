from django.urls import reverse
from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.factories import owner_of
from tests.support.release_files import built, searched


def test_the_offline_page_lets_a_reader_search_and_browse_with_no_network(page, project, scenario, tmp_path):
    searched(project)
    built(project).extractall(tmp_path)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (tmp_path / "index.html").as_uri())

    page.get_by_label("Search names and steps").fill("tea  Sip")
    expect(page.locator("#matches")).to_contain_text("sip the tea")
    page.locator("#matches a").click()
    expect(page.locator(".event[open]")).to_contain_text("sip the tea")

    drawn = page.locator("svg a").first
    drawn.click()
    assert "#" + page.locator(".event[open]").get_attribute("id") == drawn.get_attribute("href")

    page.get_by_role("link", name="About this dataset").click()
    expect(page.get_by_role("heading", name="Known limits")).to_be_visible()
    expect(drawn).to_be_hidden()
    assert requests == [address]


def test_the_box_for_all_texts_shows_whether_all_are_ticked(page, live_server, project, scenario):
    searched(project, sought="kettle")
    sign_in(page, live_server.url, owner_of(project))
    page.goto(live_server.url + reverse("dashboard:release", args=[project.pk]))
    everything, first = page.get_by_label("Leave out all"), page.locator("[name=chosen]").first

    expect(everything).to_be_checked()
    first.uncheck()
    expect(everything).not_to_be_checked()
    everything.check()
    expect(first).to_be_checked()
