import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from scriptloom.crowd.models import Batch, Bonus, Submission
from tests.fakes.parts import REASON, submitted
from tests.support.factories import make_member
from tests.support.payments import PLACE, finished, give_bonus, handed_in, published, reconcile, sums

TOKEN = "a" * 32
TERMS = {
    "token": TOKEN,
    "title": "Match",
    "description": "Pick.",
    "reward": "1.50",
    "minutes": "10",
    "places": "4",
}


@pytest.fixture
def url(project):
    return lambda name, *arguments: reverse(f"crowd:{name}", args=[project.pk, *arguments])


def test_a_batch_is_published_once_and_only_for_the_total_that_was_shown(
    owner_client, url, project, paid_pool, fake
):
    address, total = url("publish", paid_pool.pk, fake.name), 4 * PLACE[fake.name]
    for unconfirmed in ({}, {"confirmed": total - 1}):
        assert f"Publish for ${total / 100:.2f}" in owner_client.post(address, TERMS | unconfirmed).text
    assert sums(project) == (0, 0)
    for _ in range(2):
        assert owner_client.post(address, TERMS | {"confirmed": total}).status_code == 302
    reconcile()
    assert (list(fake.published().values()), sums(project)) == ([4], (total, 0))


def test_low_pay_and_a_low_balance_are_pointed_out(owner_client, url, paid_pool, prolific):
    prolific.funds = 100
    page = owner_client.post(url("publish", paid_pool.pk, "prolific"), TERMS | {"reward": "1.00"}).text
    assert all(text in page for text in ("$6.00 an hour", "below the minimum of $8.00", "holds only $1.00"))


@pytest.mark.parametrize(
    ("provider", "wrong", "message"),
    [
        ("mturk", {"reward": "0.005"}, "greater than or equal to 0.01"),
        ("mturk", {"reward": "NaN"}, "Enter a number"),
        ("mturk", {"countries": "us, uk"}, "“UK” is not a country"),
        ("prolific", {"filters": "no colon"}, "needs a filter"),
        ("prolific", {"minutes": "61"}, "A visit ends after 60 minutes"),
        ("prolific", {"places": "51"}, "only $100.00 is left"),
    ],
)
def test_bad_terms_are_refused_with_the_cause(
    owner_client, url, paid_pool, mturk, prolific, provider, wrong, message
):
    assert message in owner_client.post(url("publish", paid_pool.pk, provider), TERMS | wrong).text


def test_the_providers_page_checks_the_balance_and_is_frank(owner_client, url, paid_pool, prolific):
    page = owner_client.post(url("recruit", paid_pool.pk), {"check": "prolific"}).text
    assert all(
        text in page
        for text in ("$1,000.00 is available", "30 September 2026", "lacks SCRIPTLOOM_MTURK_ENDPOINT")
    )
    assert page.count("not been run against the live service") == 2


def test_an_extension_sent_twice_adds_its_places_once(owner_client, url, project, paid_pool, prolific):
    address = url("extend_batch", published(paid_pool, prolific).pk)
    assert "Add places for $4.00" in owner_client.post(address, {"before": 3, "more": 2}).text
    for _ in range(2):
        owner_client.post(address, {"before": 3, "more": 2, "confirmed": 400})
    assert (
        "has 5 places by now" in owner_client.post(address, {"before": 3, "more": 1, "confirmed": 200}).text
    )
    assert sums(project)[0] == 1000


def test_an_owner_approves_rejects_and_compensates(owner_client, url, paid_pool, prolific):
    batch = published(paid_pool, prolific, approves_itself=False)
    good, bad, late = handed_in(prolific, "AGOOD"), handed_in(prolific, "ABAD"), finished(prolific, "ALATE")
    prolific.advance(hours=2)
    reconcile()
    refused = owner_client.post(url("decide_submission", bad.pk), {"action": "reject", "reason": "Too brief"})
    assert ">Too brief</textarea>" in refused.text
    owner_client.post(url("decide_submission", bad.pk), {"action": "reject", "reason": REASON})
    owner_client.post(url("approve_submissions", batch.pk), {"chosen": [good.pk, bad.pk, late.pk, "x"]})
    owner_client.post(
        url("compensate", late.pk), {"token": TOKEN, "amount": "1.50", "reason": "Sorry", "confirmed": 200}
    )
    reconcile()
    assert list(Submission.objects.order_by("pk").values_list("status", flat=True)) == [
        "approved",
        "rejected",
        "timed_out",
    ]
    assert (prolific.paid("reward"), prolific.paid("bonus")) == ([("AGOOD", 150)], [("ALATE", 150)])


def test_a_researcher_sees_the_money_but_cannot_spend_it(client, url, project, paid_pool, prolific):
    batch = published(paid_pool, prolific)
    submission = handed_in(prolific, "AWORKER1")
    client.force_login(make_member(project))
    assert "AWORKER1" not in client.get(url("submission", submission.pk)).text
    spending = [
        url("publish", paid_pool.pk, "prolific"),
        url("money_limit"),
        url("compensate", submission.pk),
    ]
    spending += [
        url(name, batch.pk)
        for name in ("change_batch", "extend_batch", "grant_bonuses", "approve_submissions")
    ]
    assert {client.post(address).status_code for address in spending} == {403}


def test_no_page_export_or_log_holds_a_credential_or_a_workers_id(owner_client, url, paid_pool, fake, caplog):
    caplog.set_level("INFO")
    batch = published(paid_pool, fake)
    submission = handed_in(fake, "AWORKER1")
    reconcile()
    give_bonus(submission)
    fake.inject("refused", on=fake.PAY_BONUS)
    reconcile()
    pages = [
        url("money"),
        url("ledger"),
        url("ledger_file"),
        url("batch", batch.pk),
        url("recruit", paid_pool.pk),
    ]
    text = "".join(owner_client.get(address).text for address in pages) + caplog.text
    assert (Bonus.objects.get().state, submission.worker.pseudonym in text) == ("failed", True)
    assert [secret for secret in ("AWORKER1", "dummy-") if secret in text] == []


def test_the_ledger_file_has_every_entry(owner_client, url, paid_pool, mturk):
    batch = published(paid_pool, mturk, title="=Match")
    worker = handed_in(mturk, "AWORKER1").worker
    owner_client.post(url("change_batch", batch.pk), {"action": "stop"})
    reconcile()
    assert [
        line.partition(",")[2] for line in owner_client.get(url("ledger_file")).text.splitlines()[1:]
    ] == [
        "committed,4.50,0.90,USD,mturk,'=Match,,3 places ordered",
        "released,3.00,0.60,USD,mturk,'=Match,,2 places not used",
        f"paid,1.50,0.30,USD,mturk,'=Match,{worker},Reward",
    ]


def test_lists_make_the_same_queries_at_any_size(owner_client, url, paid_pool, prolific):
    batch = published(paid_pool, prolific, places=20)

    def queries(newcomers):
        for number in newcomers:
            submitted(prolific, f"AWORKER{number}")
        published(paid_pool, prolific, places=1)
        Batch.objects.update(notice="Look here")
        reconcile()
        with CaptureQueriesContext(connection) as captured:
            for address in (url("money"), url("ledger"), url("batch", batch.pk)):
                assert owner_client.get(address).status_code == 200
        return len(captured)

    assert queries(range(1)) == queries(range(1, 9))
