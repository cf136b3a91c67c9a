from datetime import UTC, datetime

from playwright.sync_api import expect

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.models import Esd
from tests.support.browser import sign_in
from tests.support.collecting import OTHER_CAR, write_esd
from tests.support.factories import make_project, make_scenario, owner_of


def test_a_collections_page_follows_the_work_in_the_readers_zone(new_page, live_server):
    project = make_project()
    collection = create_collection(project, "Housework", {make_scenario(project, "washing a car", {}): 2})
    page = new_page(timezone_id="America/New_York", locale="en-US")
    page.clock.install()
    sign_in(page, live_server.url, owner_of(project))
    page.goto(live_server.url + collection.get_absolute_url())
    expect(page.get_by_text("No ESD yet")).to_be_visible()
    page.get_by_label("Target of washing a car").fill("12")

    write_esd(collection, "A")
    Esd.objects.update(created_at=datetime(2026, 7, 2, 1, 30, tzinfo=UTC))
    page.clock.fast_forward(5_000)
    expect(page.locator("article time")).to_have_text("1 Jul 2026, 21:30 EDT")
    expect(page.get_by_text("No ESD yet")).to_have_count(0)
    expect(page.get_by_label("Target of washing a car")).to_have_value("12")

    page.get_by_role("button", name="Exclude", exact=True).hover()
    write_esd(collection, "B", OTHER_CAR)
    page.clock.fast_forward(5_000)
    expect(page.get_by_text("Targets met")).to_be_visible()
    assert page.locator("article").count() == 1

    page.mouse.move(0, 0)
    page.clock.fast_forward(5_000)
    expect(page.locator("article")).to_have_count(2)
    expect(page.locator("article time").last).to_have_text("1 Jul 2026, 21:30 EDT")
