"""A study under load, while its web server, Celery workers and broker are killed at seeded moments.

Run: python benchmarks/site/faults.py [--seed 0] [--kills 30]. It starts its own `redis-server`, which forgets
its messages when killed. With DATABASE_URL it uses that database, which must be a throw-away one.

With --stress SECONDS nothing is killed: researchers act while workers answer (`stress.py`).
"""

import argparse
import os
import random
import shutil
import sys
import time
from collections import Counter
from contextlib import ExitStack

from bots import crowd
from stage import Process, free_port, new_project, new_site, wait_for

VICTIMS = ["web server", "rounds worker", "heavy worker", "broker", "quick worker", "web server", "scheduler"]
# Either can take a round.
ROUND_TAKERS = ("rounds worker", "heavy worker")
WORKERS = 20
# Questions for each of three scenarios and each kill: enough that the study outlasts the kills.
BUDGET_PER_KILL = 8
ANSWERS_BETWEEN_KILLS = (10, 90)


def kill_during(study, processes: dict[str, Process], record, options: argparse.Namespace) -> None:
    chance = random.Random(options.seed)
    victims = [VICTIMS[number % len(VICTIMS)] for number in range(options.kills)]
    chance.shuffle(victims)
    running = study.pool.project.jobs.filter(state="running")
    for number, victim in enumerate(victims, start=1):
        wanted = len(record.acknowledged) + chance.randint(*ANSWERS_BETWEEN_KILLS)
        # A worker that takes rounds is killed while a job runs, whenever one comes up in time.
        wait_for(
            lambda wanted=wanted, victim=victim: (
                len(record.acknowledged) >= wanted or (victim in ROUND_TAKERS and running.exists())
            ),
            "more answers",
        )
        time.sleep(chance.uniform(0, 0.3))
        processes[victim].kill()
        state = f"{len(record.acknowledged)} answers, {running.count()} jobs running"
        print(f"Kill {number}: {victim} ({state})", flush=True)
        time.sleep(chance.uniform(0.2, 1.5))
        processes[victim].start()


def run(port: int, broker: list[str], options: argparse.Namespace) -> bool:
    from audit import audit_answers, audit_rounds, report
    from django.conf import settings

    from scriptloom.annotation.alignment.studies import create_study
    from scriptloom.cli.site.processes import site_commands

    project = new_project()
    with ExitStack() as stack:
        log = stack.enter_context(open(options.log or settings.HOME / "log", "w"))  # noqa: PTH123
        processes = {}
        for name, command in (
            {"broker": broker} | site_commands(f"127.0.0.1:{port}", web_processes=2)
        ).items():
            processes[name] = Process(command, log)
            stack.callback(processes[name].kill)
        budgets = dict.fromkeys(project.scenarios.all(), BUDGET_PER_KILL * options.kills)
        study = create_study(project, "Faults", budgets, accuracy_bar=0, terms={"lease_seconds": 30})
        with crowd(study.worker_link, WORKERS, pause=0.2) as record:
            kill_during(study, processes, record, options)
            wait_for(lambda: not study.tracks.exclude(state="finished").exists(), "the study to finish")
            wait_for(lambda: not project.jobs.filter(state__in=["waiting", "running"]).exists(), "the jobs")
        restarted = project.jobs.filter(attempts__gt=1).count()
        print(f"The study finished: {len(record.acknowledged)} answers, {restarted} jobs started again.")
        print(f"Requests that failed and were sent again: {dict(Counter(record.failures))}")
        jobs = {"jobs not done": project.jobs.exclude(state="done").count()}
        return report(audit_answers(study, record) | audit_rounds(study) | jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kills", type=int, default=30)
    parser.add_argument("--stress", type=float, metavar="SECONDS", help="How long each project is stressed.")
    parser.add_argument("--projects", type=int, default=3, help="How many, one after another.")
    parser.add_argument("--log", help="Keep the processes' output in this file.")
    options = parser.parse_args()
    if not shutil.which("redis-server"):
        parser.error("redis-server is not on the PATH")
    redis_port = free_port()
    os.environ["REDIS_URL"] = f"redis://127.0.0.1:{redis_port}/0"
    with new_site() as port:
        import stress

        broker = ["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
        sound = (stress.run if options.stress else run)(port, broker, options)
    sys.exit(not sound)


if __name__ == "__main__":
    main()
