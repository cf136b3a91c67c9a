from datetime import timedelta

import pytest
from django.db.models import F

from scriptloom.crowd.assignments import finish_assignment
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.payments.quotes import hourly_pay
from scriptloom.crowd.providers.registry import PROFILES
from scriptloom.platform.errors import RefusedError
from tests.support.factories import visit
from tests.support.payments import arrive, give_bonus, make_batch, published, reconcile


def test_hourly_pay_goes_by_the_median_once_there_is_one(paid_pool):
    found = []
    for minutes in (5, 60, 15):
        took = F("started_at") + timedelta(minutes=minutes)
        Assignment.objects.filter(pk=visit(paid_pool, f"W{minutes}").pk).update(
            state="finished", done=1, finished_at=took
        )
        pay = hourly_pay(paid_pool, PROFILES["prolific"], reward=150, minutes=10)
        found.append((pay.amount, pay.visits, pay.too_low))
    assert found == [(900, 0, False), (900, 0, False), (600, 3, True)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"currency": "GBP"}, "pays in USD, but this project counts in GBP"),
        ({"rehearsal": True}, "rehearsal spends no money"),
        ({"money_limit": 539}, r"only \$5.39 is left"),
    ],
)
def test_a_batch_that_the_project_cannot_have_is_refused(paid_pool, fake, changes, message):
    vars(paid_pool.project).update(changes)
    with pytest.raises(RefusedError, match=message):
        make_batch(paid_pool, fake)


def test_a_site_that_workers_cannot_reach_publishes_nothing(paid_pool, prolific, monkeypatch):
    # The address is only compared, never called.
    monkeypatch.setenv("SCRIPTLOOM_PROLIFIC_WORKER_SITE", "https://workers.invalid")
    with pytest.raises(RefusedError, match="SCRIPTLOOM_URL"):
        make_batch(paid_pool, prolific)


def test_a_project_with_a_ledger_can_be_deleted(project, paid_pool, prolific):
    published(paid_pool, prolific)
    submission = arrive(prolific, "AWORKER1")
    finish_assignment(submission.assignment)
    prolific.submit(submission.external_id, submission.assignment.code)
    reconcile()
    give_bonus(submission)
    assert project.delete()[1]["crowd.LedgerEntry"] == 3
