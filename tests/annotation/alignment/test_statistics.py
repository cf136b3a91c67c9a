import pytest

from scriptloom.annotation.alignment.statistics import crowd_figures
from scriptloom.annotation.models import Answer, Question
from scriptloom.crowd.workers import recognise_worker


@pytest.fixture
def answer(scenario):
    source, target = scenario.esds.all()[:2]

    def store(worker_id, step, choice, **fields):
        place = {"source_esd": source, "source_step": step, "target_esd": target}
        question, _ = Question.objects.get_or_create(scenario=scenario, **place)
        worker = recognise_worker(scenario.project, "link", worker_id)
        return Answer.objects.create(question=question, worker=worker, choice=choice, **fields).worker_id

    return store


def test_agreement_compares_with_the_counted_answers_of_others_and_takes_a_gap_for_none(answer):
    first = answer("A", 1, "none")
    answer("B", 1, "before_1")
    dissenter = answer("C", 1, "2")
    excluded = answer("D", 1, "2", state="set aside")

    workers = crowd_figures(Answer.objects.all()).workers

    assert [workers[key].agreement for key in (first, dissenter, excluded)] == [1 / 2, 0, 1 / 3]


def test_checks_count_for_volume_time_and_accuracy_but_not_for_agreement(answer):
    worker = answer("A", 1, "1", state="check", correct=True, seconds=4)
    answer("A", 2, "1", state="check", correct=False, seconds=60)
    answer("A", 3, "1", state="check", seconds=5)
    answer("B", 1, "1")

    figures = crowd_figures(Answer.objects.all()).workers[worker]

    assert (figures.answers, figures.median_seconds, figures.accuracy, figures.agreement) == (3, 5, 0.5, None)


def test_alpha_reads_only_counted_answers(answer):
    for worker in "AB":
        answer(worker, 1, "1")
        answer(worker, 2, "2")
    answer("C", 1, "2", state="late")

    assert crowd_figures(Answer.objects.all()).alpha == 1
