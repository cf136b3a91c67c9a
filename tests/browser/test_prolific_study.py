"""The walk-through of docs/prolific.md: from screeners to a ledger that equals the bill."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.annotation.models import Answer
from scriptloom.crowd.models import Pool, Submission
from tests.support.browser import do_the_work, sign_in
from tests.support.factories import owner_of
from tests.support.payments import listed, reconcile, sums


def choose_screeners_and_publish(owner):
    owner.get_by_role("link", name="Recruit for").click()
    owner.get_by_role("link", name="Recruit on Prolific").click()
    owner.get_by_label("Reward for one visit").fill("1.39")
    owner.get_by_label("Places").first.fill("6")
    owner.get_by_label("Visits for each participant").fill("2")
    owner.get_by_label("Approve finished work at once").uncheck()
    owner.get_by_role("button", name="Add the usual set").click()
    expect(owner.get_by_label("English")).to_be_checked()
    expect(owner.get_by_text("on Prolific are eligible")).to_be_in_viewport()
    owner.get_by_label("Find a screener").fill("birth")
    expect(owner.locator("#offered-screeners li:visible")).to_have_count(1)
    owner.get_by_role("button", name="Add Age").click()
    age = owner.get_by_role("group", name="Age", exact=True)
    age.get_by_label("From").fill("21")
    expect(owner.get_by_text("on Prolific are eligible")).to_be_hidden()
    age.get_by_label("To").fill("65")
    age.get_by_label("To").press("Enter")
    expect(owner.get_by_text("Age: 21 to 65")).to_be_visible()
    owner.get_by_role("button", name="Change something").click()
    expect(age.get_by_label("To")).to_have_value("65")
    owner.get_by_role("button", name="See the cost").click()
    expect(owner.get_by_text("on Prolific are eligible")).to_be_visible()
    owner.get_by_role("button", name="Publish for $11.16").click()
    expect(owner.get_by_text("Fluent languages: English")).to_be_visible()
    reconcile()


@pytest.mark.slow
def test_a_study_goes_from_screeners_to_a_ledger_that_equals_the_bill(
    live_server, settings, new_page, project, paid_pool, prolific
):
    settings.SITE_URL = live_server.url
    Pool.objects.update(assignment_size=1)
    owner, worker = new_page(), new_page()
    owner.on("dialog", lambda dialog: dialog.accept())
    sign_in(owner, live_server.url, owner_of(project))

    def visit(page, *arguments):
        owner.goto(live_server.url + reverse(f"crowd:{page}", args=[project.pk, *arguments]))

    def start(participant):
        return worker.goto(f"{prolific.url}/start?id={prolific.recruiting()[0]}&worker={participant}")

    def take_part(participant):
        start(participant)
        do_the_work(worker.main_frame)
        worker.get_by_role("link", name="Submit to Prolific").click()
        expect(worker.get_by_text("Submission received")).to_be_visible()
        reconcile()
        return Submission.objects.latest("pk")

    visit("money")
    choose_screeners_and_publish(owner)
    prolific.people["young"] = {"age": 19}
    assert "not eligible" in start("young").text()

    start("decliner")
    worker.get_by_role("button", name="I do not agree").click()
    worker.get_by_role("link", name="Go back to Prolific").click()
    expect(worker.get_by_text("Please return this study")).to_be_visible()
    reconcile()
    visit("money")
    expect(owner.get_by_role("listitem").filter(has_text="Declined consent")).to_contain_text("by default on")
    worker.get_by_role("link", name="Return it").click()
    expect(worker.get_by_text("Submission returned")).to_be_visible()

    first, second = take_part("regular"), take_part("regular")
    assert first.assignment_id != second.assignment_id
    assert Answer.objects.filter(worker=first.worker).values("question").distinct().count() == 2

    careless = take_part("careless")
    visit("submission", careless.pk)
    owner.get_by_text("Ask for a return").click()
    owner.get_by_label("Why, which the worker reads").fill("The answers seem to be random.")
    owner.get_by_role("button", name="Send the request").click()
    expect(owner.get_by_text("Asking for a return")).to_be_visible()
    reconcile()
    expect(owner.get_by_text("has been asked to return this place")).to_be_visible()
    assert prolific.return_requests == [("careless", "The answers seem to be random.")]
    prolific.give_back(careless.external_id)

    visit("batch", first.part.batch_id)
    owner.get_by_role("button", name="Approve all finished work (2)").click()
    owner.get_by_role("link", name=str(first.worker)).first.click()
    owner.get_by_role("link", name="Pay a bonus").click()
    owner.get_by_label("Amount for each worker").fill("0.25")
    owner.get_by_label("Reason").fill("Thank you for coming back.")
    owner.get_by_role("button", name="See the cost").click()
    owner.get_by_role("button", name="Pay $0.34").click()
    expect(owner.get_by_text("$0.34 is committed")).to_be_visible()
    reconcile()
    prolific.advance(minutes=3)

    worker.goto(live_server.url + reverse("crowd:finish", args=[first.assignment.token]))
    worker.get_by_role("link", name="Withdraw from this research").click()
    worker.get_by_label("I want to withdraw").check()
    worker.get_by_role("button", name="Withdraw").click()
    expect(worker.get_by_role("heading", name="You have withdrawn")).to_be_visible()
    assert {answer.state for answer in first.worker.answers.all()} == {Answer.State.SET_ASIDE}
    reconcile()

    owner.get_by_role("button", name="Stop").click()
    expect(owner.get_by_text("The batch is stopped")).to_be_visible()
    reconcile()
    visit("ledger")
    expect(owner.get_by_text("Prolific's bill is $4.04, and the ledger matches it.")).to_be_visible()
    expect(owner.get_by_role("row", name="Adjusted")).to_contain_text("−$0.02")
    assert (sums(project), prolific.bill(), listed(project)) == ((404, 404), 404, {})
    assert (prolific.paid("reward"), prolific.paid("bonus")) == ([("regular", 139)] * 2, [("regular", 25)])
    assert [text for _, _, text in prolific.messages] == [
        "We have sent you a bonus of $0.25. Thank you for coming back."
    ]
