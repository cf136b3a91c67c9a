"""A real process is killed after the provider has moved a bonus, and before it can record that."""

import os
import signal
import subprocess
import sys

import pytest

from scriptloom.crowd.models import Bonus
from tests.support.factories import make_project
from tests.support.payments import give_bonus, handed_in, listed, make_paid_pool, published, reconcile, sums
from tests.support.site import PATIENCE_SECONDS, ROOT, shared_database

RECONCILE = """
from scriptloom.platform.startup import start_django
start_django()
from scriptloom.crowd.reconciliation.schedule import reconcile_due_batches
reconcile_due_batches()
"""


@pytest.mark.usefixtures("transactional_db")
def test_a_bonus_whose_process_was_killed_is_paid_once_and_recorded(fake, monkeypatch):
    project = make_project()
    published(make_paid_pool(project), fake)
    submission = handed_in(fake, "AWORKER1")
    reconcile()
    bonus = give_bonus(submission)
    fake.payment_delay, respond = 600, type(fake).respond

    def kill_before_replying(self, request):
        reply = respond(self, request)
        if not self.paid("bonus"):
            return reply
        process.kill()
        return None

    variables = os.environ | shared_database() | {"DJANGO_SETTINGS_MODULE": "scriptloom.platform.settings"}
    with monkeypatch.context() as patch:
        patch.setattr(type(fake), "respond", kill_before_replying)
        process = subprocess.Popen([sys.executable, "-c", RECONCILE], cwd=ROOT, env=variables)
        assert process.wait(PATIENCE_SECONDS) == -signal.SIGKILL
    assert (Bonus.objects.get().state, fake.paid("bonus")) == ("sending", [("AWORKER1", 30)])

    # The first wait outlasts the dead process's turn, but not Prolific's delay before a bonus shows.
    fake.advance(minutes=6)
    reconcile(bonus)
    assert listed(project) == ({"bonuses": [bonus]} if fake.name == "prolific" else {})
    fake.advance(minutes=6)
    reconcile(bonus)

    assert (bonus.state, fake.paid("bonus"), listed(project)) == ("paid", [("AWORKER1", 30)], {})
    assert sums(project)[1] == sum(payment.amount + payment.fee for payment in fake.ledger)
