import sys

import pytest

from scriptloom.annotation.alignment import answers
from scriptloom.annotation.alignment.checks import (
    confirm_check,
    propose_checks,
    proposed_checks,
    withdraw_check,
)
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.alignment.studies import stop_study
from scriptloom.annotation.collection.exclusions import exclude_esd
from scriptloom.annotation.models import Answer, Question
from scriptloom.crowd.assignments import NoWorkError, finish_assignment
from scriptloom.crowd.models import Worker
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from scriptloom.engine.scripts import values
from scriptloom.platform.models import Job
from tests.support.factories import answer_page, make_asking_study, make_scenario, visit, vote
from tests.support.jobs import run_jobs

# Each has the answer "2": the boiling of water.
EASY = [("a", 2, "b"), ("a", 2, "c"), ("a", 2, "d"), ("b", 2, "a"), ("b", 2, "c")]
REAL = [(source, step, target) for source in "cd" for step in (1, 3, 4, 5) for target in "ab"]


def add_checks(study, places, choice="2"):
    cases = [(values.Question("making tea", *place), choice) for place in places]
    propose_checks(study.tracks.get(), cases)


@pytest.fixture
def checked_study(scenario):
    study = make_asking_study(scenario, REAL)
    study.pool.tasks.update(group="")
    add_checks(study, EASY)
    for question in proposed_checks(study):
        confirm_check(question)
    return study


def work(assignment, *, on_checks):
    """Answer until nothing is left, and say for each page whether it was a check."""
    were_checks = []
    while page := current_page(assignment):
        were_checks.append(page[0].is_check)
        answer_page(assignment, on_checks if page[0].is_check else "1")
    return were_checks


def test_checks_come_early_and_keep_to_their_share(checked_study):
    assignment = visit(checked_study.pool, "careful")

    were_checks = work(assignment, on_checks="2")

    assert (sum(were_checks), len(were_checks)) == (5, 21)
    assert sum(were_checks[:15]) == 5
    assert not assignment.worker.excluded


def test_worker_who_fails_the_checks_is_stopped_but_gets_the_code(checked_study):
    assignment = visit(checked_study.pool, "clicker")

    were_checks = work(assignment, on_checks="none")
    finish_assignment(assignment)

    assert (sum(were_checks), were_checks[-1]) == (4, True)
    assert (Worker.objects.get().exclusion, assignment.state) == ("checks", "finished")
    assert not Answer.objects.filter(state="counted").exists()
    assert not checked_study.pool.tasks.filter(taken__gt=0).exists()
    with pytest.raises(NoWorkError, match="not eligible"):
        visit(checked_study.pool, "clicker")


def test_readmitted_worker_is_not_stopped_by_checks_again(checked_study):
    assignment = visit(checked_study.pool, "clicker")
    work(assignment, on_checks="none")

    readmit_worker(assignment.worker)
    work(assignment, on_checks="none")

    assert (Worker.objects.get().exclusion, Answer.objects.filter(state="counted").count()) == ("", len(REAL))


def test_unconfirmed_check_is_never_asked(scenario):
    study = make_asking_study(scenario, REAL)
    add_checks(study, EASY)

    assert not any(work(visit(study.pool, "W"), on_checks="2"))


def test_withdrawn_check_grades_nobody(checked_study):
    work(visit(checked_study.pool, "W"), on_checks="2")

    withdraw_check(Question.objects.filter(state="check").first())

    assert Answer.objects.filter(correct=True).count() == 4


def test_gold_events_confirm_right_cases_and_discard_wrong_ones(project):
    study = make_asking_study(make_scenario(project, gold=True), REAL)

    add_checks(study, [("a", 2, "b"), ("a", 1, "c")])

    check = Question.objects.get(state="check")
    assert (check.source_step, check.check_origin, check.task.grades) == (2, "gold", True)


@pytest.fixture
def linked(scenario):
    """A finished study whose one link rests on three workers, and the first of them."""
    study = make_asking_study(scenario)
    vote(study, "2", "2", "2")
    Answer.objects.update(read=True)
    study.tracks.update(state="finished")
    return study, Worker.objects.earliest("pk")


def test_exclusion_withdraws_the_link_reopens_its_question_and_reclusters(linked):
    study, worker = linked

    exclude_worker(worker, Worker.Exclusion.RESEARCHER)

    assert worker.answers.get().state == "set aside"
    assert Question.objects.values_list("state", "accepted", "task__filled").get() == ("open", "", 2)
    assert study.tracks.get().state == "asking"
    assert Job.objects.filter(name="clustering.recluster").count() == 1


def test_undoing_an_exclusion_restores_the_vote_where_the_slot_is_free(linked):
    _, worker = linked
    exclude_worker(worker, Worker.Exclusion.RESEARCHER)

    readmit_worker(worker)

    assert worker.answers.get().state == "counted"
    assert Question.objects.values_list("state", "accepted").get() == ("accepted", "2")


def test_undoing_an_exclusion_adds_no_vote_where_the_slot_was_refilled(linked):
    study, worker = linked
    exclude_worker(worker, Worker.Exclusion.RESEARCHER)
    vote(study, "2")

    readmit_worker(worker)

    assert (worker.answers.get().state, Answer.objects.filter(state="counted").count()) == ("late", 3)


def test_in_a_stopped_study_the_link_goes_and_comes_back_without_reopening(linked):
    study, worker = linked
    stop_study(study)

    exclude_worker(worker, Worker.Exclusion.RESEARCHER)
    withdrawn = Question.objects.values_list("state", "task__open").get()
    readmit_worker(worker)

    assert withdrawn == ("unsettled", False)
    assert Question.objects.values_list("state", "task__open").get() == ("accepted", False)


def test_crash_after_the_last_failed_check_still_stops_the_worker(checked_study, monkeypatch):
    monkeypatch.setattr(answers, "exclude_worker", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        work(visit(checked_study.pool, "clicker"), on_checks="none")

    run_jobs()

    assert Worker.objects.get().exclusion == "checks"
    assert not Answer.objects.filter(state="counted").exists()


def test_worker_of_two_finished_studies_of_one_scenario_can_be_excluded(scenario, linked):
    _, worker = linked
    later = make_asking_study(scenario, [("c", 2, "d")])
    answer_page(visit(later.pool, worker.external_id), "2")
    vote(later, "2", "2")
    later.tracks.update(state="finished")

    exclude_worker(worker, Worker.Exclusion.RESEARCHER)

    states = Question.objects.order_by("pk").values_list("state", "track__state")
    assert list(states) == [("unsettled", "finished"), ("open", "asking")]


def test_question_about_an_excluded_esd_does_not_reopen(scenario, linked):
    exclude_esd(scenario.esds.get(name="b"))

    exclude_worker(linked[1], Worker.Exclusion.RESEARCHER)

    assert Question.objects.values_list("state", "task__open").get() == ("unsettled", False)
