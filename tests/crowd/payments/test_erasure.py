from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.models import Answer
from scriptloom.crowd.assignments import expire_assignments, finish_assignment
from scriptloom.crowd.models import Assignment, Worker
from scriptloom.crowd.payments.erasure import erase_waiting, erase_worker
from scriptloom.crowd.payments.link_visits import mark_paid
from scriptloom.crowd.pools import link_batch
from scriptloom.crowd.workers import exclude_worker, recognise_worker
from tests.support.factories import answer_page, visit
from tests.support.payments import finished, give_bonus, handed_in, published, reconcile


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


def test_erasure_waits_for_an_open_link_visit_until_it_is_paid(owner_client, project, paid_pool):
    assignment = visit(paid_pool, "ann")
    assert not erase_worker(assignment.worker)
    answer_page(assignment, "2")
    finish_assignment(assignment)
    assert stored_ids() == ["ann"]
    page = owner_client.get(reverse("annotation:worker", args=[project.pk, assignment.worker_id]))
    assert "an open-link visit is not marked as paid" in page.text
    mark_paid(Assignment.objects.all(), paid=True)
    assert stored_ids() == [""]


def test_of_visits_that_ran_out_only_one_with_work_delays_erasure(paid_pool):
    cut_off, idle = visit(paid_pool, "ann"), visit(paid_pool, "bo")
    answer_page(cut_off, "2")
    Assignment.objects.update(deadline=timezone.now())
    expire_assignments()
    assert (erase_worker(cut_off.worker), erase_worker(idle.worker)) == (False, True)


def test_an_erased_worker_who_works_again_by_open_link_can_be_paid(client, project, paid_pool):
    assert erase_worker(recognise_worker(project, "link", "ann42"))
    client.get(link_batch(paid_pool).worker_link, {"worker": "ann42"})
    assert Assignment.objects.get().worker.external_id == "ann42"
