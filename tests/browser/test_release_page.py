from playwright.sync_api import expect

from tests.support.release_files import built, searched


def test_the_offline_page_lets_a_reader_search_and_browse_with_no_network(page, project, scenario, tmp_path):
    searched(project)
    built(project).extractall(tmp_path)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (tmp_path / "index.html").as_uri())

    page.get_by_label("Search names and steps").fill("Sip the")
    page.locator("#matches a").click()
    expect(page.locator(".event[open]")).to_contain_text("sip the tea")

    drawn = page.locator("svg a").first
    drawn.click()
    assert "#" + page.locator(".event[open]").get_attribute("id") == drawn.get_attribute("href")

    page.get_by_role("link", name="About this dataset").click()
    expect(page.get_by_role("heading", name="Known limits")).to_be_visible()
    expect(drawn).to_be_hidden()
    assert requests == [address]
