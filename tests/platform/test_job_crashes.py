"""Jobs that run out of memory, or whose worker is stopped."""

import errno
import signal
import subprocess
import sys
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from scriptloom.cli.site.processes import MOST_SHORT_LIVES, Supervisor
from scriptloom.engine.errors import ModelMissingError
from scriptloom.platform.background.queue import STOPPING, enqueue, recover_lost_jobs, retry
from scriptloom.platform.background.registry import JOBS, JobKind, Queue
from scriptloom.platform.models import Job
from scriptloom.simplification.documents import add_document
from tests.support.jobs import run_jobs
from tests.support.site import ROOT, own_site, shared_database, wait_for

LONG_AGO = timezone.now() - timedelta(hours=1)
ADVICE = "Delete the document and add it in smaller parts."


def die(job):
    job.refresh_from_db()
    job.as_loaded().update(state="running", attempts=job.attempts + 1, alive_at=LONG_AGO)
    recover_lost_jobs()
    job.refresh_from_db()
    return job.state


def test_first_crash_is_told_with_what_to_do(project, owner_client):
    document = add_document(project, "Large", "A text.")

    assert die(document.job) == "waiting"

    for url in (reverse("platform:jobs", args=[project.pk]), document.get_absolute_url()):
        assert f"died once, most likely for lack of memory. {ADVICE}" in owner_client.get(url).text
    assert "1 job may have run out of memory" in owner_client.get(project.get_absolute_url()).text


def test_third_crash_fails_the_job_and_a_retry_starts_the_count_afresh(project):
    job = add_document(project, "Large", "A text.").job

    states = [die(job) for _ in range(3)]
    error = job.error
    retry(job)

    assert (states, ADVICE in error) == (["waiting", "waiting", "failed"], True)
    assert (die(job), job.crashes) == ("waiting", 1)


def test_duplicate_that_takes_over_keeps_the_count(project):
    first = enqueue("simplification.refit", project.pk, "Refit")
    die(first)
    first.as_loaded().update(state="running")
    duplicate = enqueue("simplification.refit", project.pk, "Refit")

    assert (die(first), die(duplicate)) == ("done", "failed")


def test_warning_goes_when_the_job_succeeds(project, monkeypatch):
    monkeypatch.setitem(JOBS, "test", JobKind(lambda job: None, Queue.HEAVY))
    die(enqueue("test", project.pk, "Test"))

    run_jobs()

    assert Job.objects.values_list("state", "error").get() == ("done", "")


def while_loading_a_model():
    error = ModelMissingError("If its files are damaged, delete that folder.")
    error.__cause__ = MemoryError()
    return error


@pytest.mark.parametrize(
    "error",
    [MemoryError(), OSError(errno.ENOMEM, "No"), RuntimeError("std::bad_alloc"), while_loading_a_model()],
)
def test_job_that_is_refused_memory_fails_at_once_with_what_to_do(project, monkeypatch, error):
    def function(job):
        raise error

    monkeypatch.setitem(JOBS, "test", JobKind(function, Queue.HEAVY, "Use less."))
    enqueue("test", project.pk, "Test")

    run_jobs(may_fail=True)

    told = "It ran out of memory. Use less. Or ask for a server with more memory."
    assert Job.objects.values_list("state", "attempts", "error").get() == ("failed", 1, told)


WORKER_WITH_AN_ENDLESS_JOB = """
import sys, time
from scriptloom.platform.celery import app
from scriptloom.platform.background import broker, outbox, registry
registry.job("test", registry.Queue.HEAVY)(lambda job: time.sleep(600))
broker.reset_file_broker()
outbox.post(int(sys.argv[1]), [registry.Queue.HEAVY])
app.worker_main(["--quiet", "worker", "--queues=heavy", "--pool=solo"])
"""


def test_stopping_a_worker_is_no_crash(transactional_db, project, monkeypatch, tmp_path):
    monkeypatch.setitem(JOBS, "test", JobKind(lambda job: None, Queue.HEAVY))
    job = enqueue("test", project.pk, "Test")
    command = [sys.executable, "-c", WORKER_WITH_AN_ENDLESS_JOB, str(job.pk)]
    with subprocess.Popen(command, cwd=ROOT, env=own_site(tmp_path) | shared_database()) as worker:
        try:
            wait_for(Job.objects.filter(state="running").exists, "the job to start")
            worker.terminate()
            wait_for(Job.objects.filter(note=STOPPING).exists, "the job's last note")
        finally:
            worker.kill()

    assert (die(job), job.crashes, job.error, job.note) == ("waiting", 0, "", "")


def test_site_stays_up_while_a_worker_is_killed_again_and_again(tmp_path, monkeypatch):
    handlers = {}
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)
    starts = tmp_path / "starts"
    starts.touch()
    supervisor = Supervisor({"heavy worker": ["sh", "-c", f"echo >> {starts}; kill -9 $$"]})

    supervisor.run(
        is_ready=lambda: starts.stat().st_size > MOST_SHORT_LIVES, announce=lambda: handlers[signal.SIGTERM]()
    )

    assert starts.stat().st_size > MOST_SHORT_LIVES
