"""From an owner's first click to a worker's bonus. The fakes are on 127.0.0.1 and the site on localhost."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.crowd.models import Submission
from tests.support.browser import do_the_work, sign_in
from tests.support.factories import owner_of
from tests.support.payments import reconcile, sums


@pytest.fixture
def owner(live_server, settings, new_page, project):
    settings.SITE_URL = live_server.url
    page = new_page()
    sign_in(page, live_server.url, owner_of(project))
    page.goto(live_server.url + reverse("crowd:money", args=[project.pk]))
    return page


@pytest.fixture
def worker(new_page, live_server):
    """A browser that blocks cookies: it drops even the one that the sign-in page sets."""
    page = new_page(block_cookies=True)
    assert page.goto(live_server.url + reverse("platform:sign_in")).header_value("set-cookie")
    assert page.context.cookies() == []
    cookies = []
    page.on("response", lambda response: cookies.extend(response.header_values("set-cookie")))
    yield page
    assert (cookies, page.context.cookies()) == ([], [])


def publish(owner, label, total):
    owner.reload()
    owner.get_by_role("link", name="Recruit for").click()
    owner.get_by_role("link", name=f"Recruit on {label}").click()
    owner.get_by_label("Reward for one visit").fill("1.50")
    owner.get_by_label("Approve finished work at once").uncheck()
    owner.get_by_role("button", name="See the cost").click()
    owner.get_by_role("button", name=f"Publish for {total}").click()
    expect(owner.get_by_role("heading", level=1)).to_contain_text("Publishing")
    reconcile()


def approve_and_give_a_bonus(owner, total):
    reconcile()
    owner.reload()
    owner.get_by_role("button", name="Approve all finished work (1)").click()
    owner.get_by_label("Tick all").check()
    owner.get_by_role("button", name="Bonus for ticked").click()
    owner.get_by_label("Amount for each worker").fill("0.30")
    owner.get_by_label("Reason").fill("Careful work")
    owner.get_by_role("button", name="See the cost").click()
    owner.get_by_role("button", name=f"Pay {total}").click()
    expect(owner.get_by_text(f"{total} is committed")).to_be_visible()
    reconcile()
    owner.reload()
    expect(owner.get_by_role("row", name=str(Submission.objects.get().worker))).to_contain_text("Approved")


@pytest.mark.slow
def test_a_hit_is_previewed_done_in_a_frame_without_cookies_and_paid(owner, worker, paid_pool, mturk):
    publish(owner, "Mechanical Turk", "$5.40")
    worker.goto(f"{mturk.url}/hit?id={mturk.recruiting()[0]}&worker=AWORKER1")
    expect(worker.frame_locator("iframe").get_by_text("This is a preview")).to_be_visible()
    worker.get_by_role("button", name="Accept").click()
    expect(worker.frame_locator("iframe").get_by_role("button", name="I agree")).to_be_visible()
    frame = worker.frames[1]
    do_the_work(frame)
    frame.get_by_role("button", name="Submit to Mechanical Turk").click()
    expect(frame.get_by_text("HIT submitted")).to_be_visible()
    approve_and_give_a_bonus(owner, "$0.36")
    assert (mturk.paid("reward"), mturk.paid("bonus")) == ([("AWORKER1", 150)], [("AWORKER1", 30)])


def test_a_prolific_study_is_done_by_its_redirects_and_paid(owner, worker, paid_pool, prolific):
    publish(owner, "Prolific", "$6.00")
    worker.goto(f"{prolific.url}/start?id={prolific.recruiting()[0]}&worker=5f0c")
    do_the_work(worker.main_frame)
    worker.get_by_role("link", name="Submit to Prolific").click()
    expect(worker.get_by_text("Submission received")).to_be_visible()
    approve_and_give_a_bonus(owner, "$0.40")
    assert (prolific.paid("reward"), prolific.paid("bonus")) == ([("5f0c", 150)], [("5f0c", 30)])


def test_reload_and_back_send_nothing_and_a_changed_batch_names_the_one_that_stands(
    owner, project, paid_pool, prolific
):
    posts = []
    owner.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    owner.reload()
    owner.get_by_role("link", name="Recruit for").click()
    owner.get_by_role("link", name="Recruit on Prolific").click()
    owner.get_by_label("Reward for one visit").fill("1.50")
    owner.get_by_role("button", name="See the cost").click()
    expect(owner.get_by_role("button", name="Publish for $6.00")).to_be_visible()
    owner.reload()
    owner.get_by_role("button", name="Publish for $6.00").click()
    expect(owner.get_by_text("$6.00 is committed")).to_be_visible()
    owner.go_back()
    owner.reload()
    assert len(posts) == 2

    owner.get_by_role("button", name="Change something").click()
    owner.get_by_label("Reward for one visit").fill("3.00")
    owner.get_by_role("button", name="See the cost").click()
    expect(owner.get_by_text("You have already published")).to_be_visible()
    owner.get_by_role("button", name="Publish for $12.00").click()
    expect(owner.get_by_text("$12.00 is committed")).to_be_visible()
    assert sums(project)[0] == 1800
