from scriptloom.annotation.models import Answer
from scriptloom.crowd.models import Worker
from scriptloom.crowd.paying.erasure import erase_waiting, erase_worker
from scriptloom.crowd.workers import exclude_worker, recognise_worker
from tests.support.paying import finished, give_bonus, handed_in, published, reconcile


def stored_ids():
    erase_waiting()
    return list(Worker.objects.values_list("external_id", flat=True))


def test_erasure_waits_for_the_last_payment_and_keeps_the_answers(paid_pool, fake):
    published(paid_pool, fake)
    submission = handed_in(fake, "AWORKER1")
    assert not erase_worker(submission.worker)
    reconcile()
    give_bonus(submission)
    assert stored_ids() == ["AWORKER1"]
    reconcile()
    fake.advance(minutes=3)
    reconcile()
    assert stored_ids() == [""]
    reconcile()
    assert (stored_ids(), Answer.objects.count()) == ([""], 1)


def test_erasure_waits_for_compensation(paid_pool, fake):
    published(paid_pool, fake)
    worker = finished(fake, "AWORKER1").worker
    fake.advance(hours=2)
    reconcile()
    assert (erase_worker(worker), stored_ids()) == (False, ["AWORKER1"])


def test_an_exclusion_outlasts_the_id(project):
    worker = recognise_worker(project, "mturk", "AWORKER1")
    exclude_worker(worker, Worker.Exclusion.RESEARCHER)
    assert erase_worker(worker)
    again = recognise_worker(project, "mturk", "AWORKER1")
    assert (again, again.excluded, again.external_id) == (worker, True, "")
