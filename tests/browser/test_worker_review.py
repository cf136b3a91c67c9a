from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.crowd.pools import link_batch
from scriptloom.engine.clauses.values import KINDS
from scriptloom.simplification.models import Reply
from tests.support.browser import sign_in
from tests.support.documents import FERRY, RAIN, RAIN_SPLIT, make_document
from tests.support.factories import owner_of
from tests.support.jobs import run_jobs


def test_a_researcher_reviews_one_split_and_a_worker_judges_the_other(
    transactional_db, live_server, project, page, new_page
):
    document = make_document(project, f"{RAIN} {FERRY}", kinds=KINDS)
    document.panel.cases.filter(split__kind="coordination").update(rank=-1)
    sign_in(page, live_server.url, owner_of(project))
    page.goto(live_server.url + reverse("simplification:review", args=[project.pk, document.panel_id]))
    expect(page.locator("#rewrite")).to_have_text(RAIN_SPLIT)

    page.goto(live_server.url + document.get_absolute_url())
    page.get_by_role("link", name="Send to workers").click()
    page.get_by_label("Strangers may read this text").check()
    with page.expect_navigation():
        page.get_by_role("button", name="Send to workers").click()
    run_jobs()

    worker = new_page()
    link = link_batch(document.worker_reviews.get().pool)
    worker.goto(live_server.url + reverse("crowd:enter", args=[link.token]) + "?worker=W1")
    worker.get_by_role("button", name="agree").first.click()
    worker.get_by_role("button", name="Start the practice").click()
    for number, key in enumerate("1232", 1):
        expect(worker.get_by_role("heading", name=f"Practice {number} of 4")).to_be_visible()
        worker.wait_for_load_state()
        worker.keyboard.press(key)
        expect(worker.locator("#explanation")).to_contain_text("Right.")
        worker.locator("button.primary").click()
    expect(worker.get_by_role("heading", name="Does the rewrite say the same?")).to_be_visible()
    worker.wait_for_load_state()
    with worker.expect_navigation():
        worker.keyboard.press("2")

    assert Reply.objects.get().choice == "meaning"
