import random

from django.db import transaction

from scriptloom.annotation.alignment.next_page import lease_next_page
from scriptloom.crowd.leases import free_leases
from scriptloom.crowd.pools import offer_for
from tests.support.factories import answer_page, make_asking_study, visit


def test_the_task_that_is_leased_is_the_first_on_offer(scenario):
    """The rule stands in SQL and in the ORM. If they differed, a worker would be sent in circles."""
    places = [(source, step, target) for source in "cd" for step in (1, 3) for target in "ab"]
    study = make_asking_study(scenario, places)
    study.pool.tasks.update(group="")
    visits = [visit(study.pool, f"W{number}") for number in range(6)]
    scenario.esds.filter(name="a").update(author=visits[0].worker)
    scenario.esds.filter(name="c").update(author=visits[1].worker)
    chance, found = random.Random(0), set()

    for _ in range(80):
        assignment = chance.choice(visits)
        with transaction.atomic():
            free_leases(assignment.leases.all())
            offered = [task.pk for task in offer_for(study.pool, assignment.worker)[:1]]
            assert [lease.task_id for lease in lease_next_page(assignment, study)] == offered
        found.add(bool(offered))
        if offered and chance.random() < 0.6:
            answer_page(assignment, chance.choice("1112"))

    assert found == {True, False}
