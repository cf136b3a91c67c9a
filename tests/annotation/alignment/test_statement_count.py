from statistics import mean

from django.db import connection

from scriptloom.annotation.alignment.checks import confirm_check, propose_checks, proposed_checks
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.models import Answer, Question
from scriptloom.engine.scripts import values
from tests.support.factories import make_asking_study, make_project, make_scenario, visit

# An answer takes 11, and one to a check 10. Settling a question adds two, and a vain search for a check one.
MEAN_STATEMENTS = 12
MOST_STATEMENTS = 14


def test_an_answer_and_its_next_page_take_about_a_dozen_statements(transactional_db, client):
    """For every kind of answer: a first one, one that settles its question, and one to a check."""
    places = [(source, step, target) for source in "cd" for step in (1, 3, 4) for target in "ab"]
    study = make_asking_study(make_scenario(make_project()), places, terms={"assignment_size": 40})
    study.pool.tasks.update(group="")
    propose_checks(
        study.tracks.get(), [(values.Question("making tea", "a", 2, target), "2") for target in "bcd"]
    )
    for check in proposed_checks(study):
        confirm_check(check)
    counts = []

    def count(execute, *statement):
        counts[-1] += 1
        return execute(*statement)

    for worker_id in ("first", "second", "third"):
        assignment = visit(study.pool, worker_id)
        for _ in range(10):
            [lease] = current_page(assignment)
            counts.append(0)
            with connection.execute_wrapper(count):
                page = client.post(
                    f"/visit/{assignment.token}/align/", {f"answer-{lease.pk}": "2"}, follow=True
                )
            assert len(page.redirect_chain) == 1

    assert Answer.objects.filter(state="check").exists()
    assert Question.objects.filter(state="accepted").exists()
    # Besides those, SQLite is sent a BEGIN, and PostgreSQL the locks on the project and on the worker.
    besides = 2 if connection.vendor == "postgresql" else 1
    assert mean(counts) <= MEAN_STATEMENTS + besides
    assert max(counts) <= MOST_STATEMENTS + besides
