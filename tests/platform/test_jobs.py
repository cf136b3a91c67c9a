from datetime import timedelta

import pytest
from celery import Celery
from django.db import transaction
from django.utils import timezone

from scriptloom.engine.errors import InputError
from scriptloom.platform.background import outbox, queue
from scriptloom.platform.background.queue import MOST_ATTEMPTS, enqueue, recover_lost_jobs, retry
from scriptloom.platform.background.registry import JOBS, JobKind, Queue
from scriptloom.platform.background.runner import run_job
from scriptloom.platform.models import Job
from tests.support.factories import make_asking_study, vote
from tests.support.site import free_port

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def calls(monkeypatch):
    """The arguments of each run of the job "test", which raises the error named by its argument."""
    errors = {"input": InputError("no steps", file="a.csv"), "bug": KeyError("oops")}
    seen = []

    def function(job, what):
        seen.append(what)
        if what in errors:
            raise errors[what]

    monkeypatch.setitem(JOBS, "test", JobKind(function, Queue.QUICK))
    return seen


@pytest.fixture
def sent(monkeypatch):
    ids = []
    monkeypatch.setattr(queue, "send", lambda job: ids.append(job.pk))
    return ids


def test_message_that_arrives_twice_runs_the_job_once(project, calls):
    job = enqueue("test", project.pk, "Test", what="fine")

    run_job(job.pk)
    run_job(job.pk)

    assert (calls, Job.objects.get().state) == (["fine"], "done")


def test_waiting_duplicate_serves_for_a_second_request(project, calls):
    first, duplicate, other = (enqueue("test", project.pk, "Test", what=what) for what in ("a", "a", "b"))

    assert first == duplicate != other


def test_job_is_sent_only_if_its_transaction_commits(
    project, calls, sent, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        kept = enqueue("test", project.pk, "Test", what="kept")
        with transaction.atomic():
            enqueue("test", project.pk, "Test", what="dropped")
            transaction.set_rollback(True)

    assert sent == [kept.pk]


@pytest.mark.parametrize(("what", "cause"), [("input", "a.csv: no steps"), ("bug", "KeyError: 'oops'")])
def test_failed_job_keeps_its_cause_and_can_be_retried(project, calls, what, cause):
    run_job(enqueue("test", project.pk, "Test", what=what).pk)
    failed = Job.objects.get()

    retry(failed)

    assert (failed.state, failed.error) == ("failed", cause)
    assert Job.objects.values_list("state", "error").get() == ("waiting", "")


def test_lost_message_is_sent_again(project, calls, sent):
    job = enqueue("test", project.pk, "Test", what="fine")
    recover_lost_jobs()
    assert sent == []

    Job.objects.update(sent_at=LONG_AGO)
    recover_lost_jobs()

    assert sent == [job.pk]


@pytest.mark.parametrize(("attempts", "state"), [(1, "waiting"), (MOST_ATTEMPTS, "failed")])
def test_job_whose_process_died_starts_again_but_not_for_ever(project, calls, attempts, state):
    enqueue("test", project.pk, "Test", what="fine")
    Job.objects.update(state="running", attempts=attempts, alive_at=LONG_AGO)

    recover_lost_jobs()

    assert Job.objects.get().state == state


def test_answers_are_accepted_while_the_broker_is_down(
    scenario, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(
        outbox, "app", Celery(broker=f"redis://127.0.0.1:{free_port()}", set_as_current=False)
    )
    study = make_asking_study(scenario)

    with django_capture_on_commit_callbacks(execute=True):
        vote(study, "2", "2", "2")
    outbox.flush()

    assert scenario.questions.get().state == "accepted"
    assert Job.objects.values_list("name", "state").get() == ("clustering.advance", "waiting")
