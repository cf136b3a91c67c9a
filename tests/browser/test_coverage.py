import pytest
from playwright.sync_api import expect

from scriptloom.coverage.verdicts import make_verdict
from scriptloom.platform.models import Role
from scriptloom.review.models import Review
from tests.support.browser import sign_in, wait_for_autofocus
from tests.support.factories import make_member, make_scenario, owner_of
from tests.support.jobs import run_jobs
from tests.support.stories import TEA_STORY


def press(page, key):
    """A key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


@pytest.mark.slow
def test_a_story_goes_from_upload_through_three_annotators_to_adjudication(
    live_server, new_page, project, scenario
):
    for number in range(10):
        make_scenario(project, f"chore {number}", {"a": ["sweep"]})
    yoga = make_scenario(project, "yoga", {"a": ["stretch"]})
    make_scenario(project, "make the tea", {"a": ["brew"]})
    members = [make_member(project, Role.REVIEWER) for _ in range(3)]
    owner = new_page()
    sign_in(owner, live_server.url, owner_of(project))
    owner.goto(f"{live_server.url}/projects/{project.pk}/coverage/new/")
    owner.get_by_label("Or paste stories").fill(TEA_STORY)
    owner.get_by_role("button", name="Draw the sample").click()
    owner.get_by_role("button", name="Merge", exact=True).click()
    expect(owner.get_by_role("button", name="Separate")).to_be_visible()
    owner.get_by_role("button", name="Start annotation").click()
    expect(owner.get_by_text("Waiting for its turn")).to_be_visible()
    run_jobs()
    expect(owner.get_by_text("No story is settled yet")).to_be_visible()

    page = new_page()

    def begin(member):
        sign_in(page, live_server.url, member)
        page.goto(f"{live_server.url}/projects/{project.pk}/review/")
        expect(page.get_by_role("link", name="Review Pasted stories")).to_be_focused()
        press(page, "Enter")
        expect(page.locator("#story")).to_have_text(TEA_STORY)
        expect(page.locator(".choice")).to_have_count(10)

    begin(members[0])
    wait_for_autofocus(page)
    page.keyboard.type("11")
    press(page, "Enter")
    press(page, "u")
    expect(page.get_by_label("Touched").first).to_be_checked()
    page.keyboard.type("11")
    press(page, "Enter")

    begin(members[1])
    wait_for_autofocus(page)
    page.keyboard.type("/yog\n")
    press(page, "Enter")

    begin(members[2])
    wait_for_autofocus(page)
    page.keyboard.type("/having a break\n")
    press(page, "n")

    assert [review.verdict for review in Review.objects.order_by("pk")] == [
        make_verdict([scenario.pk]),
        make_verdict([yoga.pk]),
        make_verdict(missing=["having a break"]),
    ]

    owner.reload()
    owner.get_by_role("link", name="Adjudicate 1").focus()
    press(owner, "Enter")
    expect(owner.get_by_role("button", name="Agree")).to_have_count(3)
    press(owner, "y")
    assert Review.objects.get(is_ruling=True).verdict == make_verdict([yoga.pk])
    press(owner, "u")
    owner.keyboard.type("1qmhaving a break")
    press(owner, "Enter")
    press(owner, "d")

    assert Review.objects.get(is_ruling=True).verdict == make_verdict(
        [scenario.pk], [yoga.pk], ["having a break"]
    )
    expect(owner.locator(".stats > div", has_text="By adjudication")).to_contain_text("100.0%")
    owner.get_by_role("button", name="having a break").click()
    expect(owner.get_by_role("link", name="Collect ESDs")).to_be_visible()
    assert project.scenarios.filter(name="having a break").exists()
