import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.annotation.alignment.checks import propose_checks
from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.models import Question
from scriptloom.crowd.models import Worker
from scriptloom.engine.scripts import values
from scriptloom.platform.models import Project
from tests.support.browser import sign_in
from tests.support.factories import make_asking_study, make_project, make_scenario, make_user, owner_of, vote
from tests.support.jobs import run_jobs


def test_newcomer_sets_up_a_study_and_confirms_its_checks_by_keyboard(page, live_server):
    sign_in(page, live_server.url, make_user())
    page.goto(live_server.url)
    page.get_by_label("Name").fill("Kitchen")
    page.get_by_role("button", name="Create project").click()
    expect(page.get_by_role("link", name="Upload ESDs")).to_be_visible()
    make_scenario(Project.objects.get())
    page.reload()

    page.get_by_role("link", name="Set up a study").first.click()
    page.get_by_label("Questions for each scenario").fill("10")
    expect(page.locator("#estimate")).to_have_text("1 scenario: about 41 answers, or 0.23 h of work.")
    page.get_by_role("button", name="Start the study").click()
    expect(page.get_by_text("Finding easy cases")).to_be_visible()
    run_jobs()

    cases = Question.objects.filter(state="check").order_by("pk")
    assert cases.count() == 18
    # Twelve are wanted, so a refusal brings up one more.
    presses = [("y", 1, 12), ("b", 2, 12), ("n", 1, 12), *(("y", number, 13) for number in range(2, 14))]
    for key, number, total in presses:
        expect(page.get_by_text(re.compile(rf"\b{number} of {total}\b"))).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press(key)
    expect(page.get_by_text("12 check questions are ready")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("Enter")

    expect(page.locator("#worker-link")).to_be_visible()
    assert [case.check_origin for case in cases] == ["refused"] + ["confirmed"] * 12 + ["proposed"] * 5


def test_study_page_follows_a_rehearsal_and_keeps_what_is_being_typed(page, live_server):
    scenario = make_scenario(make_project(rehearsal=True), gold=True)
    study = create_study(scenario.project, "Tea", {scenario: 8}, round_size=4)
    run_jobs()
    sign_in(page, live_server.url, owner_of(scenario.project))
    page.goto(live_server.url + study.get_absolute_url())

    page.get_by_role("button", name="Finish the round").click()
    expect(page.get_by_text("Simulated workers are on their way")).to_be_visible()
    page.get_by_text("Add to the budget").click()
    page.get_by_label("Questions to add").fill("7")
    run_jobs()

    expect(page.get_by_text("4 of 8 questions")).to_be_visible()
    expect(page.locator(".track .score")).to_contain_text("→")
    assert page.locator(".trend polyline").evaluate("line => line.points.numberOfItems") == 2
    page.keyboard.press("Enter")
    expect(page.get_by_text("4 of 15 questions")).to_be_visible()


def test_page_says_when_it_can_no_longer_update(page, live_server, project):
    sign_in(page, live_server.url, owner_of(project))
    page.goto(live_server.url + reverse("platform:jobs", args=[project.pk]))

    page.context.clear_cookies()

    expect(page.get_by_text("This page has stopped updating")).to_be_visible()


@pytest.fixture
def addresses(project, scenario):
    study = make_asking_study(scenario, budget=5)
    propose_checks(study.tracks.get(), [(values.Question(scenario.name, "a", 1, "b"), "1")])
    vote(study, "2", "1")
    make_scenario(project, "a" * 150)
    routes = {name: [] for name in ["dashboard:project", "annotation:new_study", "annotation:workers"]}
    routes |= {
        "clustering:study": [study.pk],
        "annotation:checks": [study.pk],
        "annotation:worker": [Worker.objects.first().pk],
    }
    return [reverse(name, args=[project.pk, *ids]) for name, ids in routes.items()]


def test_pages_fit_a_phone_and_pass_axe(new_page, live_server, project, addresses):
    page = new_page(viewport={"width": 360, "height": 700})
    sign_in(page, live_server.url, owner_of(project))
    faults = []
    for address in addresses:
        page.goto(live_server.url + address)
        faults.extend((address, fault["id"]) for fault in Axe().run(page).response["violations"])
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((address, "too wide"))

    assert faults == []
