"""A kind of task that the product does not know gets all that `docs/task-kinds.md` promises."""

import pytest
from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.test import Client
from django.urls import include, path, reverse

from scriptloom.crowd.assignments import count_replies, lock_assignment
from scriptloom.crowd.kinds import KINDS, WorkKind, register_kind
from scriptloom.crowd.leases import fill, lease_page, lock_leases, save_slots, void
from scriptloom.crowd.models import Lease, Pool, Task
from scriptloom.crowd.payments.erasure import erase_worker
from scriptloom.crowd.pools import create_pool, offer_for
from scriptloom.crowd.rates import project_rates
from scriptloom.crowd.views.access import work_page
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from scriptloom.dashboard.project_deletion import delete_project
from scriptloom.platform.models import Project
from scriptloom.platform.settings import ROOT_URLCONF
from tests.support.factories import make_scenario, visit


@work_page
@transaction.atomic
def taste(request, assignment):
    lock_assignment(assignment)
    held = assignment.leases.filter(state=Lease.State.HELD)
    if request.method == "POST":
        for lease in lock_leases(held):
            fill(lease)
            save_slots(lease.task)
            count_replies(assignment, 1)
        return redirect("crowd:visit", assignment.token)
    if assignment.room and not held.exists():
        lease_page(offer_for(assignment.pool, assignment.worker), assignment.pool, assignment)
    return HttpResponse("Is this pear ripe?") if held.exists() else redirect("crowd:visit", assignment.token)


def each_reply(change):
    def change_replies(worker):
        replies = worker.leases.filter(task__pool__kind="pears")
        for lease in lock_leases(replies.exclude(state__in=[Lease.State.HELD, Lease.State.FREED])):
            change(lease)
            save_slots(lease.task)

    return change_replies


PEARS = WorkKind(
    name="pears",
    label="tastings",
    noun="pear",
    description="Say whether pears are ripe.",
    instructions="Take one bite of each.",
    assumed_seconds=1800,
    page="taste",
    open_to=lambda worker: Q(),
    on_exclusion=each_reply(void),
    on_readmission=each_reply(fill),
)
urlpatterns = [
    path("visit/<slug:token>/taste/", taste, name="taste"),
    path("", include(ROOT_URLCONF)),
]


@pytest.fixture
def pool(project, settings):
    settings.ROOT_URLCONF = __name__
    register_kind(PEARS)
    pool = create_pool(project, PEARS.name, "Autumn pears", assignment_size=1)
    Task.objects.create(pool=pool, slots=3)
    yield pool
    del KINDS[PEARS.name]


@pytest.fixture
def finished_visit(pool):
    assignment, browser = visit(pool, "W1234567"), Client()
    page = browser.get(reverse("crowd:visit", args=[assignment.token]), follow=True)
    assert page.text == "Is this pear ripe?"
    end = browser.post(page.request["PATH_INFO"], follow=True)
    assignment.refresh_from_db()
    assert (assignment.state, assignment.code in end.text) == ("finished", True)
    return assignment


def test_its_workers_are_recruited_in_its_own_words(pool, owner_client):
    money = owner_client.get(reverse("crowd:money", args=[pool.project_id]))
    form = owner_client.get(reverse("crowd:publish", args=[pool.project_id, pool.pk, "prolific"]))

    assert reverse("crowd:recruit", args=[pool.project_id, pool.pk]) in money.text
    suggested = form.context["form"].initial
    assert (suggested["title"], suggested["description"]) == ("Autumn pears", "Say whether pears are ripe.")
    assert suggested["places"] == 3


def test_the_overview_projects_its_unfilled_slots_until_it_is_stopped(
    pool, project, finished_visit, owner_client
):
    make_scenario(project)
    page = owner_client.get(project.get_absolute_url())
    Pool.objects.update(state=Pool.State.CLOSED)
    stopped = owner_client.get(project.get_absolute_url())

    cost = page.context["other_costs"]["tastings"]
    assert "Spent on tastings" in page.text
    assert cost.projected_seconds - cost.seconds == pytest.approx(2 * 1800)
    assert not stopped.context["other_costs"]["tastings"].is_growing
    assert project_rates(project)["pears"].seconds == 1800


def test_an_exclusion_and_its_undoing_reach_its_replies(pool, finished_visit):
    exclude_worker(finished_visit.worker, "researcher")
    assert pool.tasks.get().filled == 0

    readmit_worker(finished_visit.worker)
    assert pool.tasks.get().filled == 1


def test_its_worker_is_erased_once_paid_and_its_project_can_be_deleted(project, finished_visit):
    assert not erase_worker(finished_visit.worker)
    finished_visit.paid_at = finished_visit.finished_at
    finished_visit.save()
    assert erase_worker(finished_visit.worker)

    delete_project(project, typed_name=project.name)
    assert not Project.objects.exists()
