"""Confirm, go Back, perhaps change something, and confirm again."""

import pytest
from django.urls import reverse

from scriptloom.crowd.models import Batch, Bonus, Pool
from scriptloom.platform.errors import RefusedError
from tests.fakes.parts import REASON
from tests.support.payments import finished, give_bonus, handed_in, published, reconcile, sums

TOKEN = "a" * 32
TERMS = {
    "token": TOKEN,
    "title": "Match",
    "description": "Pick.",
    "reward": "1.50",
    "minutes": 10,
    "places": 4,
}


@pytest.fixture
def send(owner_client, project):
    def post(name, *arguments, **data):
        return owner_client.post(reverse(f"crowd:{name}", args=[project.pk, *arguments]), data, follow=True)

    return post


def confirmation(page):
    """What the button on a page with a bill sends."""
    fields = {field.name: field.value() for field in page.context["form"] if field.value() is not None}
    return fields | {"confirmed": page.context["bill"].total}


@pytest.fixture
def approved(paid_pool, prolific):
    published(paid_pool, prolific)
    submission = handed_in(prolific, "AWORKER1")
    reconcile(submission)
    return submission


def test_a_changed_bonus_is_offered_on_top_of_the_one_that_stands(send, approved):
    def grant(**data):
        return send("grant_bonuses", approved.part.batch_id, chosen=approved.pk, **data)

    first = {"token": TOKEN, "amount": "0.30", "reason": "Thanks", "confirmed": 40}
    assert "$0.40 is committed" in grant(**first).text
    assert "Nothing more was committed" in grant(**first).text

    asked = grant(**first | {"amount": "0.60", "confirmed": 80})
    assert "a bonus of $0.30 for 1 worker" in asked.text
    assert f"{approved.worker} ($0.30)" in asked.text
    assert [bonus.amount for bonus in Bonus.objects.all()] == [30]

    assert "$0.80 is committed" in grant(**confirmation(asked)).text
    assert "Nothing more was committed" in grant(**confirmation(asked)).text
    assert [bonus.amount for bonus in Bonus.objects.order_by("pk")] == [30, 60]


def test_the_service_refuses_a_used_token_with_another_amount(approved):
    give_bonus(approved, 30, token=TOKEN)
    with pytest.raises(RefusedError, match=r"a bonus of \$0.30"):
        give_bonus(approved, 60, token=TOKEN)


@pytest.mark.parametrize(
    ("change", "total"), [({"reward": "3.00"}, 1600), ({"places": 5}, 1000), ({"title": "Other"}, 800)]
)
def test_changed_terms_are_offered_as_a_second_batch(send, project, paid_pool, prolific, change, total):
    def publish(**data):
        return send("publish", paid_pool.pk, "prolific", **data)

    assert "$8.00 is committed" in publish(**TERMS, confirmed=800).text
    assert "Nothing more was committed" in publish(**TERMS, confirmed=800).text

    asked = publish(**TERMS | change, confirmed=total)
    assert "4 places at $1.50" in asked.text
    assert Batch.objects.get(token=TOKEN).get_absolute_url() in asked.text
    assert sums(project)[0] == 800

    for _ in range(2):
        publish(**confirmation(asked))
    assert sums(project)[0] == 800 + total


def test_a_changed_extension_is_offered_on_top_of_the_places_that_stand(send, project, paid_pool, prolific):
    batch = published(paid_pool, prolific)
    send("extend_batch", batch.pk, before=3, more=2, confirmed=400)
    assert "Nothing more was added" in send("extend_batch", batch.pk, before=3, more=2, confirmed=400).text

    asked = send("extend_batch", batch.pk, before=3, more=4, confirmed=800)
    assert ("has 5 places by now" in asked.text, sums(project)[0]) == (True, 1000)

    assert "now has 9 places" in send("extend_batch", batch.pk, **confirmation(asked)).text


@pytest.mark.parametrize(
    ("first", "stands"),
    [({"amount": "1.50", "confirmed": 200}, "compensation of $1.50"), ({"amount": "0"}, "was waived")],
)
def test_a_second_compensation_says_which_one_stands(send, paid_pool, prolific, first, stands):
    published(paid_pool, prolific)
    late = finished(prolific, "ALATE")
    prolific.advance(hours=2)
    reconcile()
    send("compensate", late.pk, token=TOKEN, reason="Sorry", **first)

    page = send("compensate", late.pk, token=TOKEN, reason="Sorry", amount="3.00", confirmed=400)

    assert (stands in page.text, Bonus.objects.count()) == (True, 1)


def test_a_second_decision_says_which_one_stands(send, paid_pool, prolific):
    batch = published(paid_pool, prolific, approves_itself=False)
    submission = handed_in(prolific, "ABAD")
    reconcile()
    send("decide_submission", submission.pk, action="reject", reason=REASON)

    for second in ({"action": "approve"}, {"action": "reject", "reason": f"{REASON} And more."}):
        assert "was rejected already" in send("decide_submission", submission.pk, **second).text
    assert "Nothing was approved" in send("approve_submissions", batch.pk, all=1).text


@pytest.mark.parametrize(("state", "said"), [("paused", "stays paused"), ("closed", "stopped for good")])
def test_resuming_says_so_if_the_batch_does_not_open(send, paid_pool, prolific, state, said):
    batch = published(paid_pool, prolific)
    Pool.objects.update(state=state)

    page = send("change_batch", batch.pk, action="resume").text

    assert (said in page, "open again" in page) == (True, False)
