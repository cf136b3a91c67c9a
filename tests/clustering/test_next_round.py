from datetime import timedelta

import pytest
from django.db.models import F

from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.alignment.questions import budget_spent
from scriptloom.annotation.alignment.rounds import close_due_rounds
from scriptloom.annotation.alignment.studies import create_study, pause_study, stop_study
from scriptloom.annotation.alignment.tracks import add_budget, close_round
from scriptloom.annotation.models import Answer, Question, Track
from scriptloom.clustering import next_round
from scriptloom.clustering.inputs import inputs_of
from scriptloom.clustering.models import Run
from scriptloom.clustering.runs import current_run, recluster, restore_run
from scriptloom.crowd.assignments import NoWorkError, finish_assignment
from scriptloom.crowd.models import Worker
from scriptloom.crowd.workers import exclude_worker
from scriptloom.engine.scripts.induction import induce_script
from scriptloom.platform.errors import RefusedError
from tests.support.factories import answer_page, make_asking_study, visit, vote
from tests.support.jobs import run_jobs


def let_time_pass(**span):
    Answer.objects.update(created_at=F("created_at") - timedelta(**span))
    Track.objects.update(opened_at=F("opened_at") - timedelta(**span))
    close_due_rounds()


def answer_everything(study, worker_id, choice):
    assignment = visit(study.pool, worker_id)
    while current_page(assignment):
        answer_page(assignment, choice)
    finish_assignment(assignment)


def test_last_answer_of_a_round_leads_to_a_run_and_the_next_round(scenario):
    study = make_asking_study(scenario, budget=4)

    vote(study, "2", "2", "2")
    run_jobs()

    track = study.tracks.get()
    assert (track.state, track.round, track.questions.filter(state="open").count()) == ("asking", 2, 3)
    assert (current_run(scenario).answer_count, Answer.objects.filter(read=False).count()) == (3, 0)


def test_unanimous_link_becomes_a_check(scenario):
    vote(make_asking_study(scenario), "2", "2", "2")
    run_jobs()

    assert Question.objects.values_list("check_origin", "expected", "task__grades").get() == (
        "unanimous",
        "2",
        True,
    )


def test_study_with_three_workers_who_never_all_agree_still_ends(scenario):
    study = create_study(scenario.project, "Tea", {scenario: 6}, round_size=3, check_share=0)
    for _ in range(2):
        run_jobs()
        for worker_id, choice in [("one", "1"), ("two", "1"), ("three", "2")]:
            answer_everything(study, worker_id, choice)
        let_time_pass(minutes=3)
    run_jobs()

    track = study.tracks.get()
    assert (track.state, track.ending) == ("finished", "spent")
    assert list(track.rounds.values_list("closing", flat=True)) == ["stragglers"] * 2
    assert list(track.questions.values_list("state", flat=True)) == ["unsettled"] * 6


def test_idle_round_closes_and_only_answered_questions_spend_budget(scenario):
    study = make_asking_study(scenario, [("a", 1, "b"), ("c", 1, "d")])
    assignment = visit(study.pool, "W")
    answer_page(assignment, "1")
    finish_assignment(assignment)

    let_time_pass(minutes=29)
    assert study.tracks.get().state == "asking"
    let_time_pass(minutes=2)

    track = study.tracks.get()
    assert (track.state, track.closing, budget_spent(track)) == ("clustering", "idle", 1)


@pytest.mark.parametrize("situation", ["nobody came", "a worker holds a question", "paused"])
def test_round_stays_open(scenario, situation):
    study = make_asking_study(scenario)
    if situation != "nobody came":
        vote(study, "2")
    if situation == "paused":
        pause_study(study)
    if situation == "a worker holds a question":
        current_page(visit(study.pool, "W"))

    let_time_pass(days=1)

    assert study.tracks.get().state == "asking"


def test_questions_that_nobody_answered_can_be_chosen_again(scenario):
    study = create_study(scenario.project, "Tea", {scenario: 3}, check_share=0)
    run_jobs()

    close_round(study.tracks.get(), Track.Closing.RESEARCHER)
    run_jobs()

    assert list(Question.objects.values_list("round", "state", "task__open")) == [(2, "open", True)] * 3


def test_two_jobs_for_one_round_store_one_run_and_one_round(scenario):
    track = create_study(scenario.project, "Tea", {scenario: 3}).tracks.get()

    def overtake(progress, note):
        if progress >= 0.5:
            next_round.advance(track.pk, lambda *_: None)

    next_round.advance(track.pk, overtake)

    assert (Run.objects.count(), track.rounds.count(), budget_spent(track)) == (1, 1, 3)


def test_more_budget_revives_a_finished_track(scenario):
    study = make_asking_study(scenario)
    vote(study, "2", "2", "2")
    run_jobs()

    add_budget(study.tracks.get(), 2)
    run_jobs()

    track = study.tracks.get()
    assert (track.state, track.round, budget_spent(track)) == ("asking", 2, 3)


def test_stopped_study_reclusters_once_more_and_turns_newcomers_away(scenario):
    study = make_asking_study(scenario, budget=40)
    vote(study, "2")

    stop_study(study)
    run_jobs()

    assert study.tracks.values_list("state", "ending").get() == ("finished", "stopped")
    assert current_run(scenario).answer_count == 1
    with pytest.raises(NoWorkError, match="finished"):
        visit(study.pool, "newcomer")


def test_the_run_that_added_budget_makes_is_no_still_round(scenario):
    study = create_study(
        scenario.project, "Tea", {scenario: 1}, round_size=1, check_share=0, stop_when_still=True
    )
    run_jobs()
    vote(study, "1", "2", "3")
    run_jobs()
    Run.objects.filter(after_round=1).update(moved_share=0.3)

    add_budget(study.tracks.get(), 5)
    run_jobs()
    vote(study, "1", "2", "3")
    run_jobs()

    assert study.tracks.values_list("state", "round").get() == ("asking", 3)


def test_study_may_stop_when_the_script_no_longer_moves(scenario):
    study = create_study(
        scenario.project, "Tea", {scenario: 30}, round_size=1, check_share=0, stop_when_still=True
    )
    for _ in range(2):
        run_jobs()
        vote(study, "1", "2", "3")
    run_jobs()

    assert study.tracks.values_list("state", "ending", "round").get() == ("finished", "still", 2)

    add_budget(study.tracks.get(), 1)
    run_jobs()

    assert study.tracks.values_list("state", "round").get() == ("asking", 3)


def test_scenario_is_in_one_study_at_a_time(scenario):
    make_asking_study(scenario)

    with pytest.raises(RefusedError, match="already in a study"):
        create_study(scenario.project, "Another", {scenario: 5})


def test_frozen_inputs_give_the_same_script_after_the_data_has_changed(scenario):
    vote(make_asking_study(scenario), "2", "2", "2")
    run_jobs()
    scenario.esds.filter(name="a").update(excluded=True)

    run = Run.objects.get()
    inputs = inputs_of(run)

    assert induce_script(inputs.scenario, inputs.answers, settings=inputs.settings) == run.script


def test_earlier_run_can_be_restored_until_the_next(scenario):
    recluster(scenario)
    recluster(scenario)

    restore_run(scenario.runs.get(number=1))
    restored = current_run(scenario).number
    recluster(scenario)

    assert (restored, current_run(scenario).number) == (1, 3)


def test_answer_that_comes_during_the_last_run_gets_a_run_of_its_own(scenario, monkeypatch):
    study = make_asking_study(scenario)
    vote(study, "2", "2", "2")
    exclude_worker(Worker.objects.earliest("pk"), Worker.Exclusion.RESEARCHER)
    compute = next_round.compute_run

    def compute_slowly(*arguments):
        vote(study, "2")
        return compute(*arguments)

    monkeypatch.setattr(next_round, "compute_run", compute_slowly)
    run_jobs()

    assert (study.tracks.get().state, current_run(scenario).answer_count) == ("finished", 3)


def test_finished_track_with_an_open_question_asks_again(scenario):
    study = make_asking_study(scenario)
    study.tracks.update(state="finished")

    close_due_rounds()

    assert study.tracks.get().state == "asking"
