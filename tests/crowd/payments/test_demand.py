from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from scriptloom.annotation.alignment.studies import create_study
from scriptloom.crowd.models import Batch, Pool, Task
from scriptloom.crowd.payments.batches import set_batch_state
from scriptloom.crowd.payments.demand import extend_to_demand, visits_needed
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.reconciliation.bonuses import send_bonuses
from scriptloom.crowd.reconciliation.schedule import reconcile_due_batches
from tests.support.factories import make_project
from tests.support.payments import (
    PLACE,
    give_bonus,
    handed_in,
    listed,
    make_batch,
    make_paid_pool,
    published,
    reconcile,
    sums,
)


def add_tasks(pool, count):
    Task.objects.bulk_create(Task(pool=pool, slots=3) for _ in range(count))


def at_once(*actions):
    barrier = Barrier(len(actions))

    def run(action):
        barrier.wait()
        try:
            action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as threads:
        list(threads.map(run, actions))


@pytest.mark.parametrize(("more_tasks", "visits"), [(0, 3), (28, 3), (29, 4), (98, 10)])
def test_demand_counts_slots_and_the_different_workers_that_a_task_needs(paid_pool, more_tasks, visits):
    add_tasks(paid_pool, more_tasks)
    assert visits_needed(paid_pool) == visits


@pytest.mark.parametrize(("extends_itself", "places"), [(True, 10), (False, 3)])
def test_a_later_round_recruits_by_itself_only_if_asked_to(paid_pool, fake, extends_itself, places):
    published(paid_pool, fake, extends_itself=extends_itself)
    add_tasks(paid_pool, 98)
    reconcile()
    reconcile()
    assert sum(fake.published().values()) == places


def test_recruiting_ends_at_the_money_limit_and_says_what_is_missing(project, paid_pool, fake):
    batch = published(paid_pool, fake, extends_itself=True)
    project.money_limit = 6 * PLACE[fake.name] - 1
    project.save()
    add_tasks(paid_pool, 98)
    reconcile(batch)
    assert (sum(fake.published().values()), batch.unfunded, listed(project)) == (5, 5, {"batches": [batch]})


def test_a_paused_pool_recruits_nobody(project, paid_pool, fake):
    published(paid_pool, fake, extends_itself=True)
    add_tasks(paid_pool, 98)
    Pool.objects.update(state=Pool.State.PAUSED)
    reconcile()
    assert sums(project)[0] == 3 * PLACE[fake.name]


def test_batches_that_extend_at_once_stay_within_the_limit(transactional_db, prolific):
    project = make_project()
    pools = [make_paid_pool(project, limit=2500)]
    pools += [Pool.objects.create(project=project, kind=pools[0].kind, title="More") for _ in range(3)]
    for pool in pools:
        add_tasks(pool, 50)
    batches = [make_batch(pool, prolific, places=1, extends_itself=True) for pool in pools]
    at_once(*[lambda batch=batch: extend_to_demand(batch) for batch in batches * 2])
    reconcile()
    assert (sums(project)[0], sum(prolific.published().values())) == (2400, 12)


def test_reconcilers_that_run_at_once_publish_and_pay_once(transactional_db, fake):
    make_batch(make_paid_pool(make_project()), fake)
    at_once(*[reconcile_due_batches] * 4)
    submission = handed_in(fake, "AWORKER1")
    reconcile()
    give_bonus(submission)
    at_once(*[reconcile_due_batches] * 4)
    assert (list(fake.published().values()), fake.paid("bonus")) == ([3], [("AWORKER1", 30)])


def test_a_bonus_is_paid_once_even_if_several_processes_believe_it_their_turn(transactional_db, prolific):
    batch = published(make_paid_pool(make_project()), prolific)
    submission = handed_in(prolific, "AWORKER1")
    reconcile()
    give_bonus(submission)
    at_once(*[lambda: send_bonuses(batch, get_provider("prolific"))] * 6)
    assert prolific.paid("bonus") == [("AWORKER1", 30)]


@pytest.mark.parametrize("stopped", [False, True])
def test_a_batch_that_is_ordered_ahead_is_published_when_the_first_round_opens(
    scenario, fake, owner_client, stopped
):
    project = scenario.project
    project.money_limit = 10_000
    project.save()
    study = create_study(project, "Later", {scenario: 10}, start=False)
    batch = published(study.pool, fake)
    assert (fake.published(), sums(project)[0], listed(project)) == ({}, 3 * PLACE[fake.name], {})
    assert "Waiting for work" in owner_client.get(batch.get_absolute_url()).text
    if stopped:
        set_batch_state(batch, Batch.State.CLOSED)

    add_tasks(study.pool, 2)
    reconcile()

    assert (len(fake.recruiting()), sums(project)[0]) == ((0, 0) if stopped else (1, 3 * PLACE[fake.name]))
