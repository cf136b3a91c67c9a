"""Answers a second through `scriptloom serve`, over HTTP, with a study's default terms.

Run: python benchmarks/site/load.py [--workers 20] [--seconds 20]. With DATABASE_URL and REDIS_URL it uses
those servers, which must be throw-away ones. Exits 1 if a target is missed.
With --beside CHECKOUT it compares this checkout's web server with another's instead, on SQLite.
"""

import argparse
import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from bots import crowd
from side_by_side import compare
from stage import new_project, served_site, wait_for
from stalls import STALLED, stalled_connections

LEAST_RATE = 90
LEAST_SHARE_WITH_MANY = 0.75
LEAST_SHARE_WITH_STALLS = 0.85
FEW, MANY = 1_000, 100_000


def open_study(task_count: int):
    """One round of random questions, each on a page of its own, and a dozen checks."""
    from django.db import transaction

    from scriptloom.annotation.alignment.checks import confirm_check, propose_checks, proposed_checks
    from scriptloom.annotation.alignment.questions import open_questions
    from scriptloom.annotation.alignment.studies import create_study
    from scriptloom.engine.scripts.values import ChosenQuestion, Question

    project = new_project(copies=5)
    scenario = project.scenarios.earliest("pk")
    esds = list(scenario.esds.all())
    possible = [
        Question(scenario.name, source.name, step, target.name)
        for source in esds
        for step in source.numbers
        for target in esds
        if target != source
    ]
    questions = random.Random(0).sample(possible, task_count + 12)
    with transaction.atomic():
        # The bots cannot read, so checks grade them but do not stop them.
        study = create_study(project, "Load", {scenario: task_count}, start=False, accuracy_bar=0)
        study.tracks.update(state="asking", round=1)
        propose_checks(study.tracks.get(), [(question, "1") for question in questions[:12]])
        for check in proposed_checks(study):
            confirm_check(check)
        open_questions(study.tracks.get(), [ChosenQuestion(question, "") for question in questions[12:]])
        study.pool.tasks.update(group="")
    return study


def measure(
    title: str, study, options: argparse.Namespace, *, reclustering: bool = False
) -> tuple[float, bool]:
    from audit import audit_answers, report

    from scriptloom.clustering.job_requests import request_run

    scenario = study.tracks.get().scenario
    with crowd(study.worker_link, options.workers) as record:
        # The clock starts once the crowd is through its practice.
        wait_for(lambda: len(record.seconds) >= options.workers, "the first answers")
        started, before = time.monotonic(), len(record.seconds)
        # It stops before the tasks run out, since a crowd with no work measures nothing.
        while time.monotonic() - started < options.seconds and len(record.seconds) < 2.7 * FEW:
            if reclustering:
                request_run(scenario)
            time.sleep(0.25)
        seconds = record.seconds[before:]
        rate = len(seconds) / (time.monotonic() - started)
    waits = statistics.quantiles(seconds, n=100)
    print(
        f"{title}: {rate:.0f} answers a second; median {waits[49]:.2f} s, 99th percentile {waits[98]:.2f} s"
    )
    breaches = {
        f"requests refused or failed {dict(Counter(record.failures)) or ''}".strip(): len(record.failures)
    }
    if reclustering:
        wait_for(scenario.runs.exists, "a run")
        print(f"  runs made meanwhile: {scenario.runs.count()}")
    return rate, report(breaches | audit_answers(study, record))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    options = parser.parse_args()
    if options.beside:
        if not (options.beside / "benchmarks" / "site" / "load.py").is_file():
            parser.error(f"{options.beside} is not a checkout of Scriptloom")
        sys.exit(not compare(options.beside.resolve(), options.workers, options.seconds))
    with served_site():
        from django.db import connection

        from scriptloom.platform.background.heartbeat import is_served
        from scriptloom.platform.background.registry import Queue

        wait_for(lambda: all(map(is_served, Queue)), "the Celery workers")
        print(f"{options.workers} workers at once on {connection.display_name}")
        few, sound = measure(f"{FEW:,} open tasks", open_study(FEW), options)
        study = open_study(FEW)
        with stalled_connections(study.worker_link):
            stalled, sound_stalled = measure(f"With {STALLED} stalled connections", study, options)
        many, sound_many = measure(f"{MANY:,} open tasks", open_study(MANY), options)
        _, sound_busy = measure("While reclustering", open_study(FEW), options, reclustering=True)
        print(f"With many tasks the rate is {many / few:.0%} of that with few.")
        print(f"With stalled connections it is {stalled / few:.0%} of that with none.")
        undelayed = stalled >= LEAST_SHARE_WITH_STALLS * few
        fast = connection.vendor != "sqlite" or (few >= LEAST_RATE and many >= LEAST_SHARE_WITH_MANY * few)
    sys.exit(not (fast and undelayed and sound and sound_stalled and sound_many and sound_busy))


if __name__ == "__main__":
    main()
