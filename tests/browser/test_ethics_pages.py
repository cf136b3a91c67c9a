"""A visit with all that an ethics board asks for, and its preview. The texts are model-written."""

from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.crowd.consent import publish_text
from scriptloom.crowd.models import Assignment, Lease, Worker
from scriptloom.crowd.pools import link_batch
from scriptloom.crowd.questionnaires import publish_closing_pages, read_questions
from scriptloom.dashboard import exports
from tests.support import factories
from tests.support.browser import sign_in


def ethical_study(project):
    publish_text(project, "We study routines.", ["I am 18 or older.", "My work may be published."])
    questions = read_questions("Is English your first language?\nYes\nNo\n\nYour age")
    publish_closing_pages(project, questions, "We wanted to know which steps people leave out.")
    return factories.make_asking_study(factories.make_scenario(project))


def agree_and_work(page):
    page.get_by_label("I am 18 or older.").check()
    page.get_by_label("My work may be published.").check()
    page.get_by_role("button", name="I agree").click()
    page.get_by_role("button", name="Start the practice").click()
    for number in (1, 2, 3):
        expect(page.get_by_role("heading", name=f"Practice {number}")).to_be_visible()
        page.get_by_label("It does not fit").check()
        page.get_by_role("button", name="Check my answer").click()
        page.get_by_role("button", name="Start the real work" if number == 3 else "Next practice").click()
    page.get_by_role("radio", name="boil water").check()
    page.get_by_role("button", name="Next", exact=True).click()
    page.get_by_label("Yes", exact=True).check()
    page.get_by_label("Your age").fill("41")
    page.get_by_role("button", name="Send and go on").click()
    expect(page.get_by_text("which steps people leave out")).to_be_visible()
    expect(page.locator("#completion-code")).to_have_count(0)
    page.get_by_role("button", name="Go on to my completion code").click()
    expect(page.locator("#completion-code")).to_be_visible()


def test_a_worker_agrees_answers_keeps_a_copy_and_withdraws_by_it(live_server, settings, page, project):
    settings.SITE_URL = live_server.url
    study = ethical_study(project)
    page.goto(link_batch(study.pool).worker_link + "?worker=ann")
    agree_and_work(page)
    table = exports.export(project, "questionnaire.csv").content.decode().splitlines()
    assert table == ["worker,Is English your first language?,Your age", f"{Worker.objects.get()},Yes,41"]

    page.get_by_role("link", name="What I agreed to").click()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download this copy").click()
    copy = saved.value.path().read_text()
    assert "- I am 18 or older." in copy
    page.goto(copy.split()[-1])
    page.get_by_label("I want to withdraw").check()
    page.get_by_role("button", name="Withdraw").click()
    page.get_by_role("link", name="Go to your completion code").click()
    expect(page.locator("#completion-code")).to_have_text(Assignment.objects.get().code)
    assert exports.export(project, "questionnaire.csv").content.decode().splitlines() == table[:1]


def test_a_preview_goes_through_the_visit_and_stores_nothing(live_server, page, project):
    study = ethical_study(project)
    sign_in(page, live_server.url, factories.owner_of(project))
    methods = set()
    page.on("request", lambda request: methods.add(request.method))
    page.goto(live_server.url + study.get_absolute_url())
    page.get_by_role("link", name="Preview as a worker").click()
    agree_and_work(page)
    page.get_by_role("link", name="What I agreed to").click()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download this copy").click()
    assert "We study routines." in saved.value.path().read_text()
    page.get_by_role("link", name="/withdraw/").click()
    expect(page.get_by_text("You need give no reason")).to_be_visible()
    page.get_by_role("link", name="Print all").click()
    expect(page.locator(".sheet")).to_have_count(12)
    expect(page.locator(".sheet input:checked")).to_have_count(3)

    collection = create_collection(
        project, "Cars", {factories.make_scenario(project, "washing a car", {}): 3}
    )
    page.goto(live_server.url + reverse("crowd:preview", args=[project.pk, collection.pool_id, 5]))
    expect(page.get_by_role("heading", name="List the steps of washing a car")).to_be_visible()
    for step in ["fill a bucket", "hose it", "sponge it", "rinse it", "dry it"]:
        page.locator(".lines input").last.fill(step)
        page.locator(".lines input").last.press("Enter")
    page.get_by_role("button", name="Send this list").click()
    expect(page.get_by_label("Your age")).to_be_visible()
    assert methods == {"GET"}
    assert [model.objects.count() for model in (Worker, Assignment, Lease)] == [0, 0, 0]
