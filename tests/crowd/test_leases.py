import subprocess
import sys
from datetime import timedelta
from os import environ

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.crowd.assignments import expire_assignments
from scriptloom.crowd.leases import expire_leases, lease_page, tasks_on_offer
from scriptloom.crowd.models import Assignment, Lease, Pool, Task
from tests.support.factories import make_asking_study, make_member, make_project, make_scenario, visit, vote
from tests.support.site import ROOT, shared_database


@pytest.fixture
def pool(project):
    return Pool.objects.create(project=project, kind="test", title="Test")


def lease_for(pool, member, most=1):
    with transaction.atomic():
        return lease_page(tasks_on_offer(pool, member), pool, member, most=most)


def run_out(leases):
    leases.update(expires_at=timezone.now() - timedelta(seconds=1))
    expire_leases()


def test_task_is_offered_until_its_slots_are_taken_and_never_twice_to_one_person(pool):
    Task.objects.create(pool=pool, slots=2)
    first, second, third = (make_member(pool.project) for _ in range(3))

    assert [len(lease_for(pool, member)) for member in (first, first, second, third)] == [1, 0, 1, 0]


def test_tasks_with_replies_are_handed_out_first(pool):
    Task.objects.create(pool=pool, slots=3)
    begun = Task.objects.create(pool=pool, slots=3, taken=1, filled=1)

    assert lease_for(pool, make_member(pool.project))[0].task == begun


def test_tasks_of_one_group_are_leased_together_as_far_as_there_is_room(pool):
    tasks = [Task.objects.create(pool=pool, slots=1, group=group) for group in ("x", "y", "x", "x")]

    page = lease_for(pool, make_member(pool.project), most=2)

    assert [lease.task.group for lease in page] == ["x", "x"]
    assert page[0].task == tasks[0]


def test_expired_lease_frees_its_slot_and_its_holder_may_have_it_again(pool):
    task = Task.objects.create(pool=pool, slots=1)
    member = make_member(pool.project)
    [first] = lease_for(pool, member)

    run_out(Lease.objects.all())

    task.refresh_from_db()
    assert task.taken == 0
    assert [lease.pk for lease in lease_for(pool, member)] == [first.pk]
    assert Lease.objects.get().state == "held"


def test_saving_a_lease_again_keeps_its_deadline(pool):
    Task.objects.create(pool=pool, slots=1)
    [lease] = lease_for(pool, make_member(pool.project))

    Lease.objects.get().save()

    assert Lease.objects.get().expires_at == lease.expires_at


def test_database_refuses_more_holders_than_slots(pool):
    with pytest.raises(IntegrityError):
        Task.objects.create(pool=pool, slots=3, taken=4)


def test_after_the_last_deadline_no_lease_is_open(scenario):
    assignment = visit(make_asking_study(scenario).pool, "W")
    current_page(assignment)
    Assignment.objects.update(deadline=timezone.now())

    expire_assignments()

    assert (Assignment.objects.get().state, Lease.objects.get().state) == ("expired", "freed")
    assert Task.objects.get().taken == 0


# Each process starts five threads, which wait for a line on standard input and then ask at once.
ASK_AT_ONCE = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from scriptloom.platform.startup import start_django
start_django()
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.crowd.assignments import find_assignment

ready = threading.Barrier(len(sys.argv[1:]), action=lambda: (print(flush=True), input()))

def ask(token):
    assignment = find_assignment(token)
    ready.wait()
    return len(current_page(assignment))

with ThreadPoolExecutor(ready.parties) as threads:
    print(sum(threads.map(ask, sys.argv[1:])))
"""


def test_of_twenty_workers_in_four_processes_exactly_one_gets_the_last_slot(transactional_db):
    study = make_asking_study(make_scenario(make_project()))
    vote(study, "2", "2")
    tokens = [visit(study.pool, f"late-{number}").token for number in range(20)]
    variables = environ | shared_database() | {"DJANGO_SETTINGS_MODULE": "scriptloom.platform.settings"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT, "env": variables}
    processes = [
        subprocess.Popen([sys.executable, "-c", ASK_AT_ONCE, *tokens[n::4]], **pipes) for n in range(4)
    ]

    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    leased = [process.communicate()[0] for process in processes]

    assert [process.returncode for process in processes] == [0] * 4
    assert sum(map(int, leased)) == 1
    assert (Task.objects.get().taken, Lease.objects.filter(state="held").count()) == (3, 1)
