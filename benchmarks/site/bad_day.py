"""`scriptloom demo` on a bad day: a collection and the study after it, through to a new script.

Workers in Chromium go Back, reload, close their tab and lose the network, while thirty connections stall
and a large document is analysed. Run: python benchmarks/site/bad_day.py [--seed 0]. It needs Chromium on
the PATH, or its path in CHROMIUM, and exits 1 if anything is lost or counted twice.
"""

import argparse
import asyncio
import os
import random
import shutil
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

from browser_workers import BrowserRecord, BrowserWorker
from playwright.async_api import Browser, async_playwright
from stage import demo_esds, new_site, wait_for
from stalls import stalled_connections

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Nobody is asked about their own list, and a question about two lists may need four answers.
FEWEST_WORKERS = 6
# Less than the time after which the site drops a stalled connection.
RENEW_STALLS_SECONDS = 60
LONGEST_WAIT_FOR_A_ROUND = 15


@contextmanager
def running_demo(port: int, log: Path) -> Iterator[None]:
    with log.open("w") as output:
        command = [sys.executable, "-m", "scriptloom", "demo", "--port", str(port)]
        site = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        wait_for(lambda: site.poll() is not None or "Worker link" in log.read_text(), "the demo", 900)
        if site.poll() is not None:
            raise SystemExit(log.read_text())
        yield
    finally:
        site.send_signal(signal.SIGINT)
        site.wait()


def start_document(project, megabytes: float):
    """The job that analyses it, once that is running."""
    from scriptloom.dashboard.demo.documents import TEXT
    from scriptloom.simplification.documents import add_document

    document = add_document(project, "A large document", f"{TEXT}\n" * round(megabytes * 1e6 / len(TEXT)))
    jobs = project.jobs.filter(title__contains=document.title)
    wait_for(jobs.filter(state="running").exists, "the document's analysis")
    return jobs.get()


def start_collection(project, options: argparse.Namespace):
    """A collection of one list from each worker, and the study of two rounds that waits for it."""
    from scriptloom.annotation.collection.collections import create_collection, scenarios_named

    [scenario] = scenarios_named(project, ["making pancakes for breakfast"])
    wanted = {scenario: options.workers}
    collection = create_collection(project, "Breakfast", wanted, questions=options.questions)
    study = scenario.tracks.get().study
    # These workers cannot read, so checks must not stop them.
    study.round_size, study.accuracy_bar = (options.questions + 1) // 2, 0
    study.save()
    return collection, study


def lists_to_write(seed: int) -> Iterator[list[str]]:
    esds = [steps for (scenario, _), steps in demo_esds().items() if scenario == "making pancakes"]
    lists = [[text for _, text in steps] for steps in esds if len(steps) >= 5]
    return cycle(random.Random(seed).sample(lists, len(lists)))


async def keep_stalling(link: str) -> None:
    while True:
        with stalled_connections(link):
            await asyncio.sleep(RENEW_STALLS_SECONDS)


async def work_until(condition: Callable[[], bool], workers: list[BrowserWorker], link: str) -> None:
    is_over = asyncio.Event()
    async with asyncio.TaskGroup() as group:
        for worker in workers:
            group.create_task(worker.work(link, is_over))
        while not await asyncio.to_thread(condition):
            await asyncio.sleep(1)
        is_over.set()


async def events_shown(browser: Browser, address: str, cookie: dict[str, str]) -> int:
    page = await browser.new_page()
    await page.context.add_cookies([cookie])
    await page.goto(address)
    return await page.locator("[data-event]").evaluate_all(
        "all => new Set(all.map(e => e.dataset.event)).size"
    )


def play(collection, study, options: argparse.Namespace) -> tuple[BrowserRecord, int]:
    """What the workers were told, and the number of events on the researcher's page afterwards."""
    from django.conf import settings
    from django.test import Client

    from scriptloom.crowd.pools import link_batch
    from scriptloom.platform.accounts import first_account

    record, lists, track = BrowserRecord(), lists_to_write(options.seed), study.tracks.get()
    collection_link, study_link = link_batch(collection.pool).worker_link, study.worker_link
    script = settings.SITE_URL + track.scenario.get_absolute_url()
    researcher = Client()
    researcher.force_login(first_account())
    cookie = {"name": "sessionid", "value": researcher.session.session_key, "url": settings.SITE_URL}

    async def browse() -> int:
        async with async_playwright() as playwright, asyncio.timeout(options.minutes * 60):
            browser = await playwright.chromium.launch(executable_path=options.chromium, args=QUIET)
            workers = [
                BrowserWorker(await browser.new_context(), f"worker-{number}", options.seed, lists, record)
                for number in range(options.workers)
            ]
            stalling = asyncio.create_task(keep_stalling(study_link))
            await work_until(study.tracks.exclude(state="waiting").exists, workers, collection_link)
            print(f"The collection finished: {len(record.acknowledged_lists)} lists.", flush=True)
            await work_until(study.tracks.filter(state="finished").exists, workers, study_link)
            print(f"The study finished: {len(record.acknowledged)} answers.", flush=True)
            if stalling.done():
                stalling.result()
            return await events_shown(browser, script, cookie)

    try:
        return record, asyncio.run(browse())
    except TimeoutError:
        raise SystemExit(f"Gave up after {options.minutes} minutes.") from None


def audit_work(collection, study, record: BrowserRecord) -> dict[str, int]:
    from scriptloom.annotation.models import Answer, Esd
    from scriptloom.crowd.models import Assignment

    scenario = study.tracks.get().scenario
    stored, sent = (
        Counter(tuple(esd.texts) for esd in scenario.esds.all()),
        Counter(record.acknowledged_lists),
    )
    answers = Answer.objects.filter(question__track__study=study)
    visits = Assignment.objects.filter(pool__in=[collection.pool, study.pool])
    replies = Counter(answers.values_list("lease__assignment", flat=True))
    replies.update(Esd.objects.filter(scenario=scenario).values_list("writing__lease__assignment", flat=True))
    unsent = set(answers.values_list("lease", "choice")) - set(record.acknowledged)
    earned = set(visits.filter(state="finished").values_list("code", flat=True))
    return {
        "drafts lost": len(record.drafts_lost),
        "server errors and script errors": len(record.failures),
        "lists that were sent and not stored": (sent - stored).total(),
        "lists stored more often than they were sent": (stored - sent).total(),
        "answers stored that nobody sent": len(unsent),
        "visits whose count differs from their work": sum(
            visit.done != replies[visit.pk] for visit in visits
        ),
        "visits with work but no code": visits.filter(done__gt=0).exclude(code__in=record.codes).count(),
        "codes that belong to no finished visit": len(record.codes - earned),
    }


def audit_script(study, shown: int) -> dict[str, int]:
    from scriptloom.annotation.models import Answer
    from scriptloom.clustering.job_requests import ADVANCE_JOB

    track = study.tracks.get()
    run = track.scenario.runs.get(is_current=True)
    votes = Answer.objects.filter(question__track=track, state=Answer.State.COUNTED).count()
    rounds = list(track.rounds.order_by("number"))
    # A round's `closed_at` is when the next one's job started, which would hide the time in the queue.
    jobs = study.pool.project.jobs.filter(name=ADVANCE_JOB, arguments__track_id=track.pk)
    requests = [jobs.filter(created_at__gt=each.opened_at).earliest("created_at") for each in rounds[:-1]]
    due = [row.created_at for row in (track.scenario.esds.latest("created_at"), *requests)]
    waits = [
        round((each.opened_at - since).total_seconds(), 1) for each, since in zip(rounds, due, strict=True)
    ]
    print(f"The new script has {run.event_count} events, and has read {run.answer_count} answers.")
    print(f"Seconds until each round started: {waits}")
    return {
        "votes that the script has not read exactly once": abs(run.answer_count - votes),
        "events missing from the script's page": max(run.event_count - shown, 0),
        f"rounds that took over {LONGEST_WAIT_FOR_A_ROUND} s to start": sum(
            wait > LONGEST_WAIT_FOR_A_ROUND for wait in waits
        ),
    }


def run(log: Path, options: argparse.Namespace) -> bool:
    from audit import audit_answers, audit_rounds, report

    from scriptloom.platform.models import Project

    project = Project.objects.get(demo=True)
    analysis = start_document(project, options.megabytes)
    collection, study = start_collection(project, options)
    record, shown = play(collection, study, options)
    analysis.refresh_from_db()
    print(f"Mishaps: {dict(record.mishaps)}. Drafts compared afterwards: {record.drafts_checked}.")
    print(f"The document's analysis is {analysis.state}, at {analysis.progress:.0%}.")
    for fault in [*record.drafts_lost, *record.failures]:
        print(f"Fault: {fault}")
    site = {
        "jobs that failed or were started again": project.jobs.filter(state="failed").count()
        + project.jobs.filter(attempts__gt=1).count(),
        "documents not under analysis to the end (raise --megabytes)": int(analysis.state != "running"),
        "tracebacks in the site's output": log.read_text().count("Traceback"),
    }
    work = audit_work(collection, study, record) | audit_answers(study, record)
    return report(work | audit_rounds(study) | audit_script(study, shown) | site)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=FEWEST_WORKERS)
    parser.add_argument("--questions", type=int, default=20)
    parser.add_argument("--megabytes", type=float, default=5, help="The size of the document.")
    parser.add_argument("--minutes", type=float, default=15, help="Give up after this long.")
    parser.add_argument("--log", type=Path, help="Keep the site's output in this file.")
    options = parser.parse_args()
    options.chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not options.chromium:
        parser.error("chromium is not on the PATH, and CHROMIUM is not set")
    if options.workers < FEWEST_WORKERS:
        parser.error(f"a study needs at least {FEWEST_WORKERS} workers")
    with new_site(migrated=False) as port:
        log = options.log or Path(os.environ["SCRIPTLOOM_HOME"], "log")
        with running_demo(port, log):
            sound = run(log, options)
    sys.exit(not sound)


if __name__ == "__main__":
    main()
