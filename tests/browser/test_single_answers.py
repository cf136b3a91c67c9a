from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.annotation.models import Study
from tests.support.browser import sign_in
from tests.support.factories import make_project, make_scenario, owner_of
from tests.support.jobs import run_jobs


def test_researcher_chooses_single_answers_and_sees_what_more_would_buy(page, live_server):
    scenario = make_scenario(make_project(rehearsal=True), gold=True)
    project = scenario.project
    sign_in(page, live_server.url, owner_of(project))
    page.goto(live_server.url + reverse("annotation:new_study", args=[project.pk]))

    page.get_by_label("Single answers").check()
    page.get_by_label("Paid answers for each scenario").fill("17")
    expect(page.locator("#estimate")).to_contain_text("about 20 answers")
    expect(page.locator("#both-costs")).to_contain_text("about 70 answers, or 0.39 h of work, by three")
    page.get_by_role("link", name="Studies").first.click()
    page.go_back()
    expect(page.get_by_label("Paid answers for each scenario")).to_have_value("17")
    expect(page.locator("#estimate")).to_contain_text("about 20 answers")
    expect(page.get_by_label("Answers in a round")).to_have_value("40")
    page.get_by_role("button", name="Start the study").click()
    expect(page.get_by_text("Finding easy cases")).to_be_visible()
    run_jobs()
    study = Study.objects.get()
    page.goto(live_server.url + study.get_absolute_url())
    expect(page.get_by_text("This round should add about")).to_be_visible()
    page.get_by_role("button", name="Finish the study").click()
    expect(page.get_by_text("Simulated workers were called")).to_be_visible()
    run_jobs()

    expect(page.get_by_text("17 of 17 answers")).to_be_visible()
    expect(page.get_by_text("Another round should add about")).to_be_visible()
    expect(page.get_by_text("no question has two answers")).to_be_visible()
    page.get_by_role("link", name="Report").click()
    expect(
        page.get_by_text("It rests only on the questions with several answers, and there are none")
    ).to_be_visible()
    page.goto(live_server.url + reverse("clustering:runs", args=[project.pk, scenario.pk]))
    expect(page.get_by_role("heading", name="Quality against money")).to_be_visible()
