from playwright.sync_api import expect

from scriptloom.clustering.runs import recluster
from tests.support.browser import sign_in
from tests.support.factories import TEA, make_scenario, owner_of
from tests.support.jobs import run_jobs


def test_the_figures_appear_by_themselves_and_lead_to_their_events(new_page, live_server, project):
    tea = make_scenario(project, esds=TEA | {"e": TEA["a"], "f": TEA["b"]})
    recluster(tea)
    page = new_page()
    sign_in(page, live_server.url, owner_of(project))

    page.goto(live_server.url + tea.get_absolute_url())
    page.get_by_role("link", name="Stability").click()
    page.get_by_role("button", name="Measure stability").click()
    page.get_by_text("Waiting to be measured").wait_for()
    run_jobs()

    expect(page.get_by_role("img", name="Events found against")).to_be_visible(timeout=30_000)
    page.locator(".stability a").first.click()
    page.wait_for_url("**/?event=*")
