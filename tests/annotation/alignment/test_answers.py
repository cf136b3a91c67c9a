from datetime import timedelta

import pytest
from django.utils import timezone

from scriptloom.annotation.alignment.answers import record_answers
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.models import Answer, Question
from scriptloom.crowd.leases import expire_leases
from scriptloom.crowd.models import Lease, Task
from scriptloom.platform.errors import RefusedError
from tests.support.factories import answer_page, make_asking_study, visit, vote


@pytest.fixture
def study(scenario):
    return make_asking_study(scenario)


def expire_all():
    Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    expire_leases()


@pytest.mark.parametrize(
    ("choices", "state", "accepted", "slots"),
    [
        (["2", "2"], "open", "", 3),
        (["2", "2", "2"], "accepted", "2", 3),
        (["1", "2", "3"], "unsettled", "", 3),
        (["2", "2", "3"], "open", "", 4),
        (["2", "3", "2", "2"], "accepted", "2", 4),
        (["2", "2", "3", "3"], "unsettled", "", 4),
        (["none", "before_1", "between_2_3"], "accepted", "none", 3),
    ],
)
def test_three_answers_settle_a_question_and_a_fourth_only_where_two_agree(
    study, choices, state, accepted, slots
):
    vote(study, *choices)

    question = Question.objects.get()
    assert (question.state, question.accepted, question.task.slots) == (state, accepted, slots)
    assert question.task.open == (state == "open")


def test_same_answer_sent_twice_is_stored_once(study):
    assignment = visit(study.pool, "W")
    [lease] = answer_page(assignment, "2")

    record_answers(assignment, {lease.pk: "2"})

    assert (Answer.objects.count(), Task.objects.get().filled, assignment.done) == (1, 1, 1)


@pytest.mark.parametrize("choice", ["9", "between_1_3", "", "2 "])
def test_choice_that_the_page_does_not_offer_stores_nothing(study, choice):
    with pytest.raises(RefusedError, match="Choose one"):
        answer_page(visit(study.pool, "W"), choice)

    assert not Answer.objects.exists()


def test_worker_cannot_answer_on_anothers_lease(study):
    [lease] = current_page(visit(study.pool, "W"))

    with pytest.raises(RefusedError, match="not part of this visit"):
        record_answers(visit(study.pool, "other"), {lease.pk: "2"})


def test_answer_after_expiry_counts_if_its_slot_is_still_free(study):
    slow = visit(study.pool, "slow")
    [lease] = current_page(slow)
    expire_all()

    record_answers(slow, {lease.pk: "2"})

    assert Answer.objects.get().state == "counted"
    assert Task.objects.values_list("taken", "filled").get() == (1, 1)


def test_answer_for_a_refilled_slot_is_kept_and_paid_but_is_no_vote(study):
    slow = visit(study.pool, "slow")
    [lease] = current_page(slow)
    expire_all()
    vote(study, "2", "2", "2")

    record_answers(slow, {lease.pk: "3"})

    assert (Answer.objects.get(worker=slow.worker).state, slow.done) == ("late", 1)
    assert Question.objects.values_list("accepted", "task__filled").get() == ("2", 3)


def test_corrected_answer_can_settle_a_question_that_waited_for_a_fourth(study):
    vote(study, "2", "2")
    assignment = visit(study.pool, "W")
    [lease] = answer_page(assignment, "3")

    record_answers(assignment, {lease.pk: "2"})

    assert Question.objects.values_list("state", "accepted", "task__open").get() == ("accepted", "2", False)


def test_corrected_answer_can_reopen_a_question(scenario):
    study = make_asking_study(scenario, [("a", 2, "b"), ("c", 2, "d")])
    vote(study, "2", "2")
    for assignment in study.pool.assignments.all():
        assignment.leases.filter(state="held").update(expires_at=timezone.now())
    expire_leases()
    assignment = visit(study.pool, "W")
    [lease] = answer_page(assignment, "2")

    record_answers(assignment, {lease.pk: "3"})

    question = Question.objects.get(task=lease.task)
    assert (question.state, question.accepted, question.task.slots) == ("open", "", 4)


def test_answer_that_a_run_has_read_stays_as_it_is(study):
    assignment = visit(study.pool, "W")
    [lease] = answer_page(assignment, "2")
    Answer.objects.update(read=True)

    receipt = record_answers(assignment, {lease.pk: "3"})

    assert (receipt.too_late_to_correct, Answer.objects.get().choice) == (1, "2")


def test_questions_that_share_their_two_esds_share_a_page(scenario):
    study = make_asking_study(scenario, [("a", 1, "b"), ("a", 1, "c"), ("b", 4, "a")])

    page = current_page(visit(study.pool, "W"))

    assert [lease.task.question.source_text for lease in page] == ["fill the kettle", "add milk"]


@pytest.mark.parametrize("own", ["a", "b"])
def test_nobody_is_asked_about_their_own_esd(scenario, own):
    study = make_asking_study(scenario, [("a", 1, "b"), ("c", 1, "d")])
    assignment = visit(study.pool, "W")
    scenario.esds.filter(name=own).update(author=assignment.worker)

    [lease] = answer_page(assignment, "1")

    assert lease.task.question.source_esd.name == "c"
    assert current_page(assignment) == []


def test_visit_ends_at_its_size(scenario):
    study = make_asking_study(
        scenario, [("a", step, "b") for step in (1, 2, 3)], terms={"assignment_size": 2}
    )
    assignment = visit(study.pool, "W")

    assert len(answer_page(assignment, "1")) == 2
    assert current_page(assignment) == []
