"""Researchers' actions mixed with workers' answers: no request may fail, and nothing may deadlock.

`faults.py --stress` runs this. Import it after Django has started.
"""

import argparse
import os
import random
import re
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import httpx
from audit import audit_answers, report
from bots import FORM, Bot, Record, crowd
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q
from researchers import Researcher, Tour, signed_in
from stage import Process, new_project, wait_for

from scriptloom.annotation.alignment.studies import ALIGNMENT, create_study
from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.models import Esd
from scriptloom.cli.site.processes import site_commands
from scriptloom.crowd.models import Lease
from scriptloom.crowd.pools import create_pool, link_batch
from scriptloom.platform.accounts import first_account
from scriptloom.platform.models import Project
from scriptloom.platform.project_lock import project_transactions

sys.path.append(str(Path(__file__).resolve().parents[2]))
from tests.fakes.prolific import FakeProlific
from tests.fakes.server import NotAllowed
from tests.support.payments import make_batch

RESEARCHERS, ANSWERING, WRITING = 4, 8, 3
# The last part of each project's time, in which researchers also stop and delete things.
FINAL_SHARE = 0.25
DELETIONS = 5
DOCUMENT = b"Ada, who lives by the river, sings. The ferry, which left at noon, was full."


class OneShotBot(Bot):
    """A server may close an idle connection just as it is used again, which must not count as a failure."""

    keeps_alive = False


def file_for(project: Project, chance: random.Random, accepted: str) -> tuple[str, bytes]:
    """A document, or answers to questions of which the study has some and is about to choose others."""
    if ".csv" not in accepted and accepted:
        return "text.txt", DOCUMENT + f" It was day {chance.randrange(10**6)}.".encode()
    esds = list(Esd.objects.filter(scenario=chance.choice(project.scenarios.order_by("pk")[:3])))
    rows = {
        f"{source.scenario.name},{source.name},{chance.choice(source.numbers)},{target.name}"
        for source, target in (chance.sample(esds, 2) for _ in range(40))
    }
    worker = f"imported-{chance.randrange(10**6)}"
    header = "scenario,source_esd,source_step,target_esd,worker,answer\n"
    return "answers.csv", (header + "".join(f"{row},{worker},none\n" for row in rows)).encode()


def work_for_pay(provider: FakeProlific, record: Record, over: threading.Event) -> None:
    """One participant after another takes a place, works and hands in."""
    while not over.wait(0.5):
        with suppress(NotAllowed):
            with provider.lock:
                submission, link = provider.accept(f"{random.getrandbits(96):024x}")
            bot = OneShotBot(link, 0, record, over, pause=0)
            path, page = bot.get(f"{urlsplit(link).path}?{urlsplit(link).query}")
            while not (path.endswith(("/finish/", "/wait/")) or over.is_set()) and (
                form := FORM.search(page)
            ):
                path, page = bot.submit(path, form)
            code = re.search(r"cc=(\w+)", page)
            with provider.lock:
                provider.submit(submission, code[1] if code else "")


def mix(
    provider: FakeProlific, seconds: float, seed: int, sent: Counter[str], failures: list[str]
) -> Counter:
    """One project's life. Returns the number of breaches of each rule."""
    project = new_project()
    Project.objects.filter(pk=project.pk).update(money_limit=100_000)
    project.refresh_from_db()
    scenarios = list(project.scenarios.order_by("pk"))
    with project_transactions(project.pk):
        collection = create_collection(project, "Writing", dict.fromkeys(scenarios, 40))
        study = create_study(project, "Stress", dict.fromkeys(scenarios, 500), round_size=8, accuracy_bar=0.3)
        wait_for(study.pool.tasks.filter(open=True).exists, "the first round")
        make_batch(study.pool, provider)
    chance = random.Random(seed)
    tour = Tour(f"/projects/{project.pk}/", partial(file_for, project, chance), sent, failures)
    with (
        crowd(study.worker_link, ANSWERING, pause=0.1, kind=OneShotBot) as record,
        crowd(link_batch(collection.pool).worker_link, WRITING, pause=1, kind=OneShotBot) as writing,
    ):
        threads = [Researcher(first_account(), tour, chance.getrandbits(32)) for _ in range(RESEARCHERS)]
        threads.append(threading.Thread(target=work_for_pay, args=(provider, record, tour.over), daemon=True))
        for thread in threads:
            thread.start()
        time.sleep(seconds * (1 - FINAL_SHARE))
        tour.ending.set()
        time.sleep(seconds * FINAL_SHARE)
        crashed = sum(not thread.is_alive() for thread in threads)
        tour.over.set()
        for thread in threads:
            thread.join()
    failures += [*record.failures, *writing.failures]
    written = Esd.objects.filter(scenario__project=project, writing__isnull=False).count()
    print(f"{len(record.acknowledged)} answers, {written} ESDs, {project.jobs.count()} jobs.", flush=True)
    # On purpose, a page sent after its worker's withdrawal is not stored, and erased work is deleted.
    withdrawn = Lease.objects.filter(worker__withdrawn_at__isnull=False)
    gone = withdrawn.filter(Q(state=Lease.State.FREED) | Q(worker__work_erased_at__isnull=False))
    gone_ids = set(gone.values_list("pk", flat=True))
    record.acknowledged = [(lease, choice) for lease, choice in record.acknowledged if lease not in gone_ids]
    with project_transactions(project.pk), transaction.atomic():
        breaches = audit_answers(study, record)
    # Imported answers are votes too, however many there are.
    del breaches["questions with more votes than needed"]
    failures += [f"Job {job.name} failed: {job.error}" for job in project.jobs.filter(state="failed")]
    return Counter(breaches | {"researchers or paid workers of this benchmark that crashed": crashed})


def delete_under_arrivals(chance: random.Random, failures: list[str]) -> None:
    """The project has no work, so that workers are turned away and nothing forbids its deletion."""
    project = new_project()
    link = link_batch(create_pool(project, ALIGNMENT, "Nothing to do")).worker_link
    browser, home = signed_in(first_account()), f"/projects/{project.pk}/"
    browser.get(f"{home}settings/")
    fields = {"name": project.name, "csrfmiddlewaretoken": browser.cookies[settings.CSRF_COOKIE_NAME]}

    def arrive(number: int) -> int:
        return httpx.get(link, params={"worker": f"late-{number}"}, timeout=120, trust_env=False).status_code

    with ThreadPoolExecutor(ANSWERING) as arrivals:
        statuses = arrivals.map(arrive, range(4 * ANSWERING))
        wait_for(project.workers.exists, "the first arrival")
        time.sleep(chance.uniform(0, 0.1))
        deletion = browser.post(f"{home}settings/delete/", data=fields)
    failures += [f"An arrival gave {status}" for status in statuses if status not in (200, 404)]
    if Project.objects.filter(pk=project.pk).exists():
        failures.append(f"A deletion gave {deletion.status_code}, and deleted nothing")


def deadlocks() -> int:
    """Also those that a job has survived by starting again."""
    if connection.vendor != "postgresql":
        return 0
    with connection.cursor() as cursor:
        cursor.execute("SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()")
        return cursor.fetchone()[0]


def run(port: int, broker: list[str], options: argparse.Namespace) -> bool:
    sent, failures, breaches = Counter(), [], Counter()
    before = deadlocks()
    with ExitStack() as stack:
        provider = FakeProlific()
        stack.callback(provider.close)
        os.environ.update(provider.environment, no_proxy="127.0.0.1")
        log = stack.enter_context(Path(options.log or settings.HOME / "log").open("w"))
        for command in (broker, *site_commands(f"127.0.0.1:{port}", web_processes=2).values()):
            stack.callback(Process(command, log).kill)
        for number in range(options.projects):
            breaches.update(mix(provider, options.stress, options.seed + number, sent, failures))
        chance = random.Random(options.seed)
        for _ in range(DELETIONS):
            delete_under_arrivals(chance, failures)
    print(f"On {connection.display_name}, researchers sent {sent.total()} forms of {len(sent)} kinds:")
    print(", ".join(f"{name} ({count})" for name, count in sorted(sent.items())))
    for failure, count in Counter(failures).items():
        print(f"{failure} ({count})")
    return report(
        {"requests and jobs that failed": len(failures), "deadlocks": deadlocks() - before, **breaches}
    )
