"""From an upload to a script that rests on answers, on the real site with its real Celery workers."""

import pytest
from playwright.sync_api import expect

from scriptloom.clustering.models import Run
from tests.support.factories import TEA


def click(page, name, exact=False):
    with page.expect_navigation():
        link, button = (page.get_by_role(role, name=name, exact=exact) for role in ("link", "button"))
        link.or_(button).first.click()


def work_to_the_end(page):
    for _ in range(20):
        if page.locator("#completion-code").count():
            break
        for option in page.locator("[type=radio][value='1']:enabled").all():
            option.check()
        with page.expect_navigation():
            page.locator(".primary").first.click()
    expect(page.locator("#completion-code")).to_be_visible()


@pytest.mark.slow
def test_three_workers_answers_lead_to_a_new_run(site, new_page):
    owner = new_page()
    owner.goto(site.printed("Sign in"))
    click(owner, "Sign in as admin")
    owner.get_by_label("Name").fill("Kitchen")
    click(owner, "Create project")
    click(owner, "Upload ESDs")
    text = "\n\n".join("\n".join(steps) for steps in TEA.values())
    file = {"name": "making tea.txt", "mimeType": "text/plain", "buffer": text.encode()}
    owner.get_by_label("Files").set_input_files(file)
    click(owner, "Upload and preview")
    # The preview is a job, and its page loads again when that is done.
    expect(owner.get_by_role("button", name="Import", exact=True)).to_be_visible()
    click(owner, "Import", exact=True)
    click(owner, "Go to the project")
    click(owner, "Set up a study")
    owner.get_by_label("Questions for each scenario").fill("1")
    owner.locator("summary", has_text="Workers").last.click()
    owner.locator("[name=assignment_size]").fill("1")
    owner.locator("summary", has_text="Quality").click()
    owner.locator("[name=check_share]").fill("0")
    click(owner, "Start the study")
    link = owner.locator("a[href*='/work/']").first.get_attribute("href")
    click(owner, "making tea")
    expect(owner.locator("#status")).to_contain_text("0 of 3 answers")

    worker = new_page()
    for name in ("ann", "bo", "cy"):
        worker.goto(f"{link}?worker={name}")
        work_to_the_end(worker)

    expect(owner.locator("#status")).to_contain_text("4 ESDs, 3 answers")
    assert Run.objects.get(is_current=True).answer_count == 3
