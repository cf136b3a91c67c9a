import pytest

from scriptloom.annotation.alignment.questions import budget_spent
from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.models import Answer, Track
from scriptloom.clustering.rehearsal import start_rehearsal
from scriptloom.crowd.models import Assignment, Worker
from scriptloom.platform.errors import RefusedError
from tests.support.factories import make_project, make_scenario
from tests.support.jobs import run_jobs


@pytest.fixture
def study(db):
    scenario = make_scenario(make_project(rehearsal=True), gold=True)
    return create_study(scenario.project, "Tea", {scenario: 12}, round_size=5)


def test_rehearsal_spends_the_budget_in_rounds_with_a_run_after_each(study):
    start_rehearsal(study, to_the_end=True)
    run_jobs()

    track = study.tracks.get()
    assert (track.state, track.ending, budget_spent(track)) == ("finished", "spent", 12)
    assert list(track.rounds.order_by("number").values_list("size", "closing")) == [
        (5, "settled"),
        (5, "settled"),
        (2, "settled"),
    ]
    runs = track.runs.order_by("number")
    assert [(run.after_round, run.question_count, run.is_current) for run in runs] == [
        (0, 0, False),
        (1, 5, False),
        (2, 10, False),
        (3, 12, True),
    ]
    assert all(worker.pseudonym.startswith("simulated-") for worker in Worker.objects.all())
    assert not Assignment.objects.filter(state="working").exists()


def test_rehearsal_of_one_round_leaves_the_next_open(study):
    run_jobs()
    start_rehearsal(study, error_rate=0)
    run_jobs()

    track = study.tracks.get()
    assert (track.state, track.round) == (Track.State.ASKING, 2)
    assert Answer.objects.filter(state="counted").count() == 15


def test_simulated_workers_are_refused_outside_a_rehearsal(project):
    study = create_study(project, "Tea", {make_scenario(project, gold=True): 5})

    with pytest.raises(RefusedError, match="marked as a rehearsal"):
        start_rehearsal(study)


def test_simulated_workers_need_gold_events(db):
    scenario = make_scenario(make_project(rehearsal=True))

    with pytest.raises(RefusedError, match="“making tea” has none"):
        start_rehearsal(create_study(scenario.project, "Tea", {scenario: 5}))
