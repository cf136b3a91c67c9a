from django.urls import reverse
from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.factories import make_scenario, owner_of
from tests.support.jobs import run_jobs
from tests.support.runs import make_run
from tests.support.stories import make_sample, say

STORY = "It was a cold morning. I filled the kettle and fed the cat. Then I poured the water into my cup."


def test_a_pasted_story_and_a_covered_one_show_their_events(new_page, live_server, project):
    tea = make_scenario(project)
    make_run(tea)
    sample = make_sample(project, [f"{STORY} I added milk."], annotators=1)
    say(sample, owner_of(project), [tea])
    page = new_page()
    sign_in(page, live_server.url, owner_of(project))

    page.goto(live_server.url + tea.get_absolute_url())
    page.get_by_role("link", name="Tag a story").click()
    page.get_by_label("A story in English").fill(STORY)
    page.get_by_role("button", name="Tag the story").click()
    page.get_by_text("Finding the story’s events").wait_for()
    run_jobs()
    expect(page.locator("mark").first).to_contain_text("filled the kettle", timeout=30_000)
    expect(page.locator('.tall [data-mark="tags"]')).to_have_count(2)

    page.goto(live_server.url + reverse("coverage:stories", args=[project.pk, sample.pk]))
    page.get_by_text("Finding the events of").wait_for()
    run_jobs()
    expect(page.locator("mark").last).to_contain_text("added milk", timeout=30_000)
    expect(page.locator(".untagged")).to_be_hidden()
