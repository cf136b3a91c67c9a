"""From proposing checks to stopping a worker, with the real engine and the demo's model-written ESDs."""

import csv
from collections import defaultdict
from importlib.resources import files

import pytest
from django.urls import reverse

from scriptloom.annotation.alignment.checks import checks_of, confirm_check, proposed_checks, withdraw_check
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.alignment.questions import answers_in
from scriptloom.annotation.alignment.studies import create_study, stop_study
from scriptloom.annotation.alignment.tracks import close_round
from scriptloom.annotation.models import Answer, Study, Track
from scriptloom.crowd.models import Pool
from scriptloom.dashboard.api.studies import AnswerOut
from scriptloom.dashboard.exports.tables import answer_log
from tests.support.factories import answer_page, make_scenario, visit
from tests.support.jobs import run_jobs

NOBODY = "Nobody can be stopped"


@pytest.fixture
def study(project):
    """Of the tutorial's size: six ESDs, which have three stable cases, and twelve questions."""
    esds = defaultdict(list)
    text = files("scriptloom.dashboard.demo").joinpath("esds.csv").read_text(encoding="utf-8-sig")
    for row in csv.DictReader(text.splitlines()):
        if row["scenario"] == "making pancakes":
            esds[row["esd"]].append(row["text"])
    scenario = make_scenario(project, "making pancakes", dict(list(esds.items())[:6]))
    study = create_study(project, "First", {scenario: 12})
    run_jobs()
    return study


def confirm(study, count=12):
    for case in proposed_checks(study)[:count]:
        confirm_check(case)


def work(study, worker_id, *, careful):
    assignment = visit(study.pool, worker_id)
    while page := current_page(assignment):
        answer_page(assignment, page[0].task.question.expected if careful and page[0].is_check else "none")
    assignment.worker.refresh_from_db()
    return assignment


def test_a_small_study_gets_enough_checks_to_stop_every_careless_worker(study):
    assert proposed_checks(study).count() == 18
    confirm(study)

    careless = [work(study, f"careless{number}", careful=False) for number in range(8)]

    assert {(visit.worker.exclusion, visit.checks) for visit in careless} == {("checks", 4)}
    assert not work(study, "careful", careful=True).worker.excluded


@pytest.mark.parametrize(("careful", "checks", "exclusion"), [(False, 4, "checks"), (True, 2, "")])
def test_checks_go_on_after_the_last_question_while_a_worker_is_in_doubt(study, careful, checks, exclusion):
    confirm(study)
    last = study.pool.tasks.filter(open=True).first()
    study.pool.tasks.exclude(pk=last.pk).update(open=False)

    assignment = work(study, "late", careful=careful)

    assert (assignment.checks, assignment.worker.exclusion) == (checks, exclusion)


def test_a_second_study_uses_the_checks_of_the_first_and_keeps_their_answers(owner_client, project, study):
    confirm(study)
    stop_study(study)
    run_jobs()
    second = create_study(project, "Second", {study.tracks.get().scenario: 12})
    run_jobs()

    assert work(second, "careless", careful=False).worker.exclusion == "checks"
    page = owner_client.get(second.get_absolute_url()).text
    assert ("12 in use" in page, NOBODY in page, "for you" in page) == (True, False, False)
    assert (answers_in(study).count(), answers_in(second).filter(state="check").count()) == (0, 4)
    assert {AnswerOut.resolve_study_id(answer) for answer in Answer.objects.all()} == {second.pk}
    assert ",First," not in answer_log(project.scenarios.all())

    check = checks_of(second).filter(task__grades=True).first()
    url = reverse("annotation:decide_check", args=[project.pk, second.pk, check.pk])
    assert "11 in use" not in page
    owner_client.post(url, {"action": "withdraw"})
    assert "11 in use" in owner_client.get(second.get_absolute_url()).text


def test_refused_cases_are_replaced_by_others_when_the_next_round_opens(study):
    for case in proposed_checks(study):
        withdraw_check(case)

    close_round(study.tracks.get(), Track.Closing.RESEARCHER)
    run_jobs()

    assert (proposed_checks(study).count(), checks_of(study).count()) == (18, 36)


def test_the_page_says_whenever_nobody_can_be_stopped(owner_client, study):
    def warning(rules=None, terms=None):
        Study.objects.update(**{"check_share": 0.15, "accuracy_bar": 0.5, "enough_checks": 4} | (rules or {}))
        Pool.objects.update(**{"assignment_size": 30, "assignments_per_worker": None} | (terms or {}))
        return owner_client.get(study.get_absolute_url()).text.partition(NOBODY)[2]

    assert "the bar needs 4 check questions, and the study has none in use" in warning()
    confirm(study, 3)
    assert "the study has 3 in use" in warning()
    confirm(study, 1)
    assert warning() == ""
    assert "the bar needs 5 check questions" in warning({"enough_checks": 5})
    assert "check questions are turned off" in warning({"check_share": 0})
    assert "the accuracy bar is 0%" in warning({"accuracy_bar": 0})
    assert "it takes 2 visits" in warning(terms={"assignment_size": 10})
    assert "at most 2 checks" in warning(terms={"assignment_size": 10, "assignments_per_worker": 1})
