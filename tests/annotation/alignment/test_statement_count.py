from django.db import connection

from scriptloom.annotation.alignment.checks import confirm_check, propose_checks, proposed_checks
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.models import Answer, Question
from scriptloom.engine.scripts import values
from tests.support.factories import make_asking_study, make_project, make_scenario, visit

MOST_STATEMENTS = 20


def test_an_answer_and_its_next_page_take_at_most_twenty_statements_and_the_lock(transactional_db, client):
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
    # The count misses the COMMIT.
    project_lock = 1 if connection.vendor == "postgresql" else 0
    assert max(counts) + 1 <= MOST_STATEMENTS + project_lock
