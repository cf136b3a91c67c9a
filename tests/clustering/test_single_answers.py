import io
import random
import shlex
import zipfile
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse
from typer.testing import CliRunner

from scriptloom.annotation.alignment.kind import ALIGNMENT_KIND
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.alignment.questions import budget_spent
from scriptloom.annotation.alignment.rounds import close_due_rounds
from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.alignment.tracks import add_budget, close_round, open_round
from scriptloom.annotation.models import Answer, Question, Track
from scriptloom.cli.main import app
from scriptloom.clustering.figures.tracks import alignment_shares, track_progress
from scriptloom.clustering.rehearsal import start_rehearsal
from scriptloom.clustering.runs import current_run
from scriptloom.crowd.assignments import NoWorkError, finish_assignment
from scriptloom.crowd.models import Worker
from scriptloom.crowd.payments.demand import places_wanted
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from scriptloom.dashboard.exports.report import study_report
from scriptloom.dashboard.exports.runs import export_run, induce_command
from scriptloom.engine.scripts import values
from scriptloom.platform.models import Project
from tests.support.factories import (
    answer_page,
    make_asking_study,
    make_project,
    make_scenario,
    owner_of,
    visit,
    vote,
)
from tests.support.jobs import run_jobs

SINGLE = {"options": {"votes": "single"}}


def ask_again(study):
    again = values.ChosenQuestion(values.Question("making tea", "a", 2, "b"), "A second opinion.")
    return open_round(study.tracks.get(), [again], Track.Ending.EXHAUSTED)


def counted():
    return Answer.objects.filter(state="counted").count()


def rehearsed(budget, **fields):
    scenario = make_scenario(make_project(rehearsal=True), gold=True)
    study = create_study(scenario.project, "Tea", {scenario: budget}, round_size=6, **SINGLE, **fields)
    start_rehearsal(study, to_the_end=True)
    run_jobs()
    return study


def test_one_answer_closes_a_question_and_needs_one_place(scenario):
    study = make_asking_study(scenario, budget=10, check_share=0, **SINGLE)
    assert places_wanted(study.pool) == 1
    assert alignment_shares(scenario.project, track_progress(study.tracks.all()))[0].to_come == 10

    vote(study, "2")

    track = study.tracks.get()
    assert (Question.objects.get().state, track.state, budget_spent(track)) == ("answered", "clustering", 1)


@pytest.mark.parametrize(("choices", "state"), [("222", "accepted"), ("223", "unsettled")])
def test_further_opinions_come_from_other_workers_and_end_at_three(scenario, choices, state):
    study = make_asking_study(scenario, budget=10, **SINGLE)
    first = visit(study.pool, "first")
    answer_page(first, choices[0])

    for choice in choices[1:]:
        assert ask_again(study) == 1
        assert not current_page(first)
        vote(study, choice)

    assert (Question.objects.get().state, budget_spent(study.tracks.get()), ask_again(study)) == (state, 3, 0)


def test_a_round_of_second_opinions_that_nobody_has_come_to_stays_open(scenario):
    study = make_asking_study(scenario, budget=10, **SINGLE)
    vote(study, "2")
    ask_again(study)
    Answer.objects.update(created_at=F("created_at") - timedelta(days=1))
    Track.objects.update(opened_at=F("opened_at") - timedelta(days=1))

    close_due_rounds()

    assert study.tracks.get().state == "asking"


def test_an_excluded_workers_answer_leaves_the_script_and_is_bought_again(scenario):
    study = make_asking_study(scenario, **SINGLE)
    vote(study, "3")
    run_jobs()

    exclude_worker(Worker.objects.get(), Worker.Exclusion.CHECKS)
    run_jobs()

    assert (current_run(scenario).answer_count, track_progress(study.tracks.all())[0].used) == (0, 0)
    vote(study, "2")
    run_jobs()
    assert (current_run(scenario).answer_count, study.tracks.get().ending) == (1, "spent")


def test_answers_that_come_back_past_the_budget_take_nothing_from_what_is_added(scenario):
    study = make_asking_study(scenario, check_share=0, **SINGLE)
    vote(study, "2")
    run_jobs()
    exclude_worker(worker := Worker.objects.get(), Worker.Exclusion.RESEARCHER)
    close_round(study.tracks.get(), Track.Closing.RESEARCHER)
    another = values.ChosenQuestion(values.Question("making tea", "a", 1, "b"), "In its place.")
    open_round(study.tracks.get(), [another], Track.Ending.EXHAUSTED)
    vote(study, "1")
    readmit_worker(worker)
    run_jobs()
    assert (counted(), *study.tracks.values_list("budget", "ending").get()) == (2, 1, "spent")

    add_budget(study.tracks.get(), 1)
    run_jobs()

    assert Question.objects.filter(state="open").count() == 1


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_answers_exclusions_and_closings_spends_just_the_budget(db, seed):
    scenario = make_scenario(make_project())
    study = create_study(scenario.project, "Tea", {scenario: 14}, round_size=3, check_share=0, **SINGLE)
    rng = random.Random(seed)

    def work(name):
        try:
            assignment = visit(study.pool, name)
        except NoWorkError:
            return
        answer_page(assignment, rng.choice(["1", "2", "none"]))
        finish_assignment(assignment)

    for number in range(70):
        action = rng.random() if number < 40 else 0
        workers = list(Worker.objects.order_by("pk"))
        if action < 0.6 or not workers:
            run_jobs()
            work(f"w{rng.randrange(5) if number < 40 else number}")
        elif action < 0.7:
            close_round(study.tracks.get(), Track.Closing.RESEARCHER)
        elif (worker := rng.choice(workers)).excluded:
            readmit_worker(worker)
        else:
            exclude_worker(worker, Worker.Exclusion.CHECKS)
        assert (
            counted() == track_progress(study.tracks.all())[0].used <= budget_spent(study.tracks.get()) <= 14
        )

    assert (counted(), study.tracks.get().ending) == (14, "spent")


def test_a_rehearsal_spends_the_budget_in_answers_and_its_export_repeats_the_run(db, tmp_path, monkeypatch):
    study = rehearsed(20)
    report, run = study_report(study), current_run(study.tracks.get().scenario)

    assert (report["budget_unit"], report["scenarios"][0]["answers"], counted()) == ("answers", 20, 20)
    assert report["agreement"]["questions_compared"] < report["agreement"]["questions_answered"]
    assert report["scenarios"][0]["gain_for_100_answers"] > 0
    zipfile.ZipFile(io.BytesIO(export_run(run).content)).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    command = shlex.split(induce_command(run))[1:]
    assert "--check-grades" in command
    assert CliRunner().invoke(app, command).stdout == (tmp_path / "script.json").read_text()


def test_a_study_stops_below_its_level_and_asking_for_more_buys_a_round(db):
    study = rehearsed(60, least_gain=1)
    track = study.tracks.get()
    assert (track.ending, track.round, counted()) == ("little gain", 1, 6)

    add_budget(track, 6)
    run_jobs()

    assert study.tracks.values_list("state", "round").get() == ("asking", 2)


def test_publishing_warns_of_too_few_checks(scenario):
    study = make_asking_study(scenario, **SINGLE)

    assert "the study has none in use. With single answers" in ALIGNMENT_KIND.warning(study.pool)


def test_going_on_uses_the_saved_budget_and_a_repeat_buys_nothing(db, client):
    study = rehearsed(60, least_gain=1)
    client.force_login(owner_of(study.pool.project))
    url = reverse("clustering:steer_track", args=[study.pool.project_id, study.tracks.get().pk])
    go_on = {"action": "go_on", "round": 1}

    assert "has 54 answers for further rounds" in client.post(url, go_on, follow=True).text
    start_rehearsal(study, to_the_end=True)
    run_jobs()
    assert "had gone on already" in client.post(url, go_on, follow=True).text

    assert study.tracks.values_list("ending", "round", "budget").get() == ("little gain", 2, 60)


def test_questions_that_an_exclusion_reopens_are_not_given_another_rounds_gain(scenario):
    study = make_asking_study(scenario, **SINGLE)
    vote(study, "2")
    study.tracks.update(state="finished", expected_gain=0.01, expected_answers=40)

    exclude_worker(Worker.objects.get(), Worker.Exclusion.RESEARCHER)

    assert (study.tracks.get().state, study.tracks.get().gain_for_100_answers) == ("asking", None)


@pytest.mark.parametrize(("votes", "visits", "total"), [("single", 4, "$8.00"), ("agreed", 14, "$28.00")])
def test_the_quote_prices_the_later_rounds(owner_client, scenario, prolific, votes, visits, total):
    Project.objects.update(money_limit=10_000)
    study = make_asking_study(scenario, budget=101, options={"votes": votes})
    url = reverse("crowd:publish", args=[scenario.project_id, study.pool_id, "prolific"])
    typed = {field.name: field.value() or "" for field in owner_client.get(url).context["form"]}

    page = owner_client.post(url, typed | {"reward": "1.50"}).text

    assert f"need about {visits} full visits to use the whole budget: {total} at this reward" in page
