"""Which worker takes which job."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from scriptloom.cli.site.processes import site_commands
from scriptloom.platform.background import outbox
from scriptloom.platform.background.broker import app, purge
from scriptloom.platform.background.heartbeat import record_heartbeat
from scriptloom.platform.background.queue import enqueue, send
from scriptloom.platform.background.registry import JOBS, Queue
from scriptloom.platform.jobs import drop_unread_messages
from scriptloom.platform.models import Job


@pytest.fixture(autouse=True)
def empty_broker():
    outbox.flush()
    for queue in Queue:
        purge(queue)


def messages_in(queue):
    outbox.flush()
    with app.connection_for_write() as connection:
        return connection.default_channel.queue_declare(queue).message_count


def test_serve_has_a_worker_that_takes_nothing_but_rounds():
    assert "--queues=rounds" in site_commands("127.0.0.1:8000", web_processes=1)["rounds worker"]
    assert [name for name, kind in JOBS.items() if Queue.ROUNDS in kind.queues] == ["clustering.advance"]


def test_every_job_reaches_a_site_that_has_only_quick_and_heavy_workers(project):
    for name in JOBS:
        send(enqueue(name, project.pk, "Test"))

    assert (messages_in("quick") + messages_in("heavy"), messages_in("rounds")) == (len(JOBS), 1)


@pytest.mark.parametrize(("served", "left"), [(True, 1), (False, 0)])
def test_messages_for_a_missing_rounds_worker_do_not_pile_up(project, served, left):
    send(enqueue("clustering.advance", project.pk, "Test"))
    outbox.flush()
    if served:
        record_heartbeat(Queue.ROUNDS)

    drop_unread_messages()

    assert (messages_in("rounds"), messages_in("heavy")) == (left, 1)


@pytest.mark.parametrize("served", [True, False])
def test_jobs_page_says_when_a_round_waits_for_want_of_its_worker(project, owner_client, served):
    enqueue("simplification.refit", project.pk, "Refit")
    Job.objects.update(state="running", alive_at=timezone.now())
    enqueue("clustering.advance", project.pk, "Round")
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    if served:
        record_heartbeat(Queue.ROUNDS)

    page = owner_client.get(reverse("platform:jobs", args=[project.pk])).text

    assert ("waiting behind other jobs" in page, "no background process" in page) == (not served, False)
