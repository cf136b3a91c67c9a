import pytest

from scriptloom.annotation.alignment.questions import budget_spent
from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.models import Answer, GoldStep, Question, Track
from scriptloom.clustering.rehearsal import start_rehearsal
from scriptloom.crowd.models import Assignment, Worker
from scriptloom.platform.errors import RefusedError
from tests.support.factories import TEA, make_project, make_scenario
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


def test_a_round_chosen_before_the_gold_events_is_chosen_again(db):
    scenario = make_scenario(make_project(rehearsal=True))
    study = create_study(scenario.project, "Tea", {scenario: 10}, round_size=10)
    run_jobs()
    GoldStep.objects.bulk_create(
        GoldStep(esd=esd, step=number, event=TEA[esd.name][text])
        for esd in scenario.esds.exclude(name="d")
        for number, text in esd.steps
    )

    start_rehearsal(study)
    run_jobs()

    asked = Answer.objects.values_list("question__source_esd__name", "question__target_esd__name")
    assert {name for pair in asked for name in pair} == {"a", "b", "c"}
    track = study.tracks.get()
    assert (budget_spent(track), track.rounds.get(number=1).closing) == (10, "gold")
    assert set(Question.objects.filter(state="check").values_list("check_origin", flat=True)) == {"gold"}
