import secrets

import pytest

from scriptloom.crowd.models import Bonus
from scriptloom.crowd.payments.bonuses import compensate, fair_compensation, settle_bonus
from scriptloom.platform.errors import RefusedError
from tests.support.factories import answer_page, owner_of
from tests.support.payments import (
    PLACE,
    arrive,
    finished,
    give_bonus,
    handed_in,
    listed,
    published,
    reconcile,
    sums,
)


def approved(pool, fake):
    published(pool, fake)
    submission = handed_in(fake, "AWORKER1")
    reconcile(submission)
    return submission


def wait(fake, *stale, **span):
    fake.advance(**span)
    reconcile(*stale)


def make_up(submission, amount, **options):
    options = {"fee": 0, "reason": "Sorry", "token": secrets.token_hex(16)} | options
    compensate(submission, amount=amount, member=owner_of(submission.worker.project), **options)


def test_a_bonus_granted_twice_is_paid_once_with_its_fee(project, paid_pool, fake):
    submission = approved(paid_pool, fake)
    for _ in range(2):
        bonus = give_bonus(submission, token="same")
        wait(fake, bonus, minutes=3)
    assert (bonus.state, fake.paid("bonus")) == ("paid", [("AWORKER1", 30)])
    assert sums(project)[1] == sum(payment.amount + payment.fee for payment in fake.ledger)


def test_a_bonus_past_the_limit_is_refused(project, paid_pool, fake):
    with pytest.raises(RefusedError, match="is left of the project's money limit"):
        give_bonus(approved(paid_pool, fake), 9000)
    assert not Bonus.objects.exists()


def test_a_bonus_whose_reply_was_lost_is_found_and_not_sent_again(project, paid_pool, fake):
    bonus = give_bonus(approved(paid_pool, fake))
    fake.inject("dropped", on=fake.PAY_BONUS)
    reconcile(bonus)
    assert (bonus.state, listed(project)["bonuses"]) == ("unknown", [bonus])
    reconcile()
    wait(fake, bonus, minutes=3)
    assert (bonus.state, fake.log.count(fake.PAY_BONUS), listed(project)) == ("paid", 1, {})


def test_mturk_gets_the_same_token_again_while_it_lasts(paid_pool, mturk):
    bonus = give_bonus(approved(paid_pool, mturk))
    mturk.inject("broken", on="SendBonus")
    reconcile()
    wait(mturk, bonus, hours=22)
    assert (bonus.state, mturk.paid("bonus"), bonus.token in mturk.tokens) == (
        "paid",
        [("AWORKER1", 30)],
        True,
    )


def test_with_no_token_to_rely_on_only_a_person_sends_it_again(project, paid_pool, fake):
    bonus = give_bonus(approved(paid_pool, fake))
    fake.inject("broken", on=fake.PAY_BONUS)
    reconcile(bonus)
    with pytest.raises(RefusedError, match="may still arrive"):
        settle_bonus(bonus, Bonus.State.WAITING, member=owner_of(project))
    wait(fake, bonus, hours=25)
    assert (bonus.state, fake.log.count(fake.PAY_BONUS)) == ("unknown", 1)
    stale = Bonus.objects.get()
    settle_bonus(bonus, Bonus.State.WAITING, member=owner_of(project))
    reconcile()
    with pytest.raises(RefusedError, match=r"by now this payment is “(Paid|Sent)”"):
        settle_bonus(stale, Bonus.State.WAITING, member=owner_of(project))
    assert fake.paid("bonus") == [("AWORKER1", 30)]


def test_a_bonus_that_arrives_after_a_person_gave_up_on_it_is_not_sent_again(project, paid_pool, prolific):
    bonus = give_bonus(approved(paid_pool, prolific))
    prolific.payment_delay = 3600
    reconcile()
    wait(prolific, bonus, minutes=31)
    settle_bonus(bonus, Bonus.State.WAITING, member=owner_of(project))
    wait(prolific, bonus, hours=1)
    assert (bonus.state, len(prolific.paid("bonus"))) == ("paid", 1)


def test_one_bonus_is_not_taken_as_evidence_of_another(paid_pool, prolific):
    submission = approved(paid_pool, prolific)
    first, second = give_bonus(submission), give_bonus(submission)
    prolific.inject("broken", on="pay_bonus", after=1)
    for _ in range(3):
        wait(prolific, first, second, minutes=3)
    assert (first.state, second.state, len(prolific.paid("bonus"))) == ("paid", "unknown", 1)


def test_cancelling_a_failed_bonus_releases_its_money(project, paid_pool, fake):
    bonus = give_bonus(approved(paid_pool, fake))
    fake.funds = 0
    reconcile(bonus)
    assert (bonus.state, "funds" in bonus.problem) == ("failed", True)
    settle_bonus(bonus, Bonus.State.CANCELLED, member=owner_of(project))
    assert sums(project) == (3 * PLACE[fake.name], PLACE[fake.name])


def test_prolific_pays_compensation_as_a_bonus_and_only_once(project, paid_pool, prolific):
    published(paid_pool, prolific)
    submission = arrive(prolific, "AWORKER1")
    answer_page(submission.assignment, "2")
    wait(prolific, submission, hours=2)
    assert fair_compensation(submission) == 5
    make_up(submission, 5, fee=2)
    with pytest.raises(RefusedError, match=r"compensation of \$0.05 for this visit stands"):
        make_up(submission, 5)
    reconcile()
    assert (prolific.paid("bonus"), listed(project)) == ([("AWORKER1", 5)], {})


def test_mturk_pays_compensation_only_on_other_work_of_the_same_worker(project, paid_pool, mturk):
    published(paid_pool, mturk)
    lost = finished(mturk, "AWORKER1")
    wait(mturk, lost, hours=2)
    with pytest.raises(RefusedError, match="cannot send this"):
        make_up(lost, 150)
    published(paid_pool, mturk)
    mturk.hits[lost.part.external_id]["Expiration"] = 0
    other = handed_in(mturk, "AWORKER1")
    reconcile()
    make_up(lost, fair_compensation(lost), fee=30)
    reconcile()
    assert mturk.ledger[-1] == ("bonus", other.external_id, "AWORKER1", 150, 30)


@pytest.mark.parametrize("amount", [0, 150])
def test_compensation_can_be_waived_or_settled_elsewhere(project, paid_pool, fake, amount):
    published(paid_pool, fake)
    submission = finished(fake, "AWORKER1")
    wait(fake, hours=2)
    make_up(submission, amount, outside=True)
    reconcile()
    assert (fake.ledger, sums(project)[1], listed(project)) == ([], amount, {})


def test_each_of_two_like_bonuses_gets_one_message_after_its_money(paid_pool, prolific):
    submission = approved(paid_pool, prolific)
    for _ in range(2):
        give_bonus(submission, with_message=True)
    reconcile()
    assert prolific.messages == []
    prolific.inject("broken", on="send_message", after=2)
    prolific.inject("dropped", on="send_message")
    for _ in range(5):
        wait(prolific, minutes=3)
    assert [text for _, _, text in prolific.messages] == [
        "We have sent you a bonus of $0.30. Careful work"
    ] * 2


def test_a_message_that_is_always_refused_is_given_up_and_the_bonus_stands(project, paid_pool, prolific):
    bonus = give_bonus(approved(paid_pool, prolific), with_message=True)
    for _ in range(7):
        prolific.inject("refused", on="send_message")
        wait(prolific, bonus, minutes=3)
    assert (bonus.state, bonus.message_state, len(prolific.paid("bonus"))) == ("paid", "failed", 1)
    assert (prolific.log.count("send_message"), "AWORKER1" in bonus.problem) == (5, False)
