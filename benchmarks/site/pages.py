"""How long each researcher's page takes, with DeScript, SMILE and OMICS in one project.

Run: python benchmarks/site/pages.py [--shared FOLDER] [--home FOLDER]. Exits 1 if a page is too slow.
It finds the pages by following links, so a new page is timed without being listed here.
"""

import argparse
import html
import os
import re
import statistics
import sys
import tempfile
import time
from collections import defaultdict, deque
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urldefrag, urljoin, urlsplit

from scriptloom.platform.startup import start_django

MOST_MILLISECONDS = 300
REPEATS = 3
# For each route with each set of query parameters.
ADDRESSES = 2
REHEARSED = ["baking a cake", "taking a bath"]
JOINS = {"fyling in an airplane": "flying in an airplane", "washing ones hair": "washing one's hair"}


def run_jobs(*, only: str = "") -> None:
    from scriptloom.platform.background.runner import run_job
    from scriptloom.platform.models import Job

    while job := Job.objects.filter(state="waiting", name__startswith=only).order_by("pk").first():
        run_job(job.pk)
        job.refresh_from_db()
        if job.state == "failed":
            sys.exit(f"{job.title} failed: {job.error}")


def load_corpora(project, data: Path) -> None:
    from scriptloom.annotation.imports import uploads
    from scriptloom.engine.files.source import read_path

    for corpus in ["descript", "smile", "omics"]:
        print(f"Importing {corpus}", file=sys.stderr)
        paths = sorted(path for path in (data / corpus).rglob("*") if path.suffix in (".xml", ".csv"))
        upload = uploads.create_upload(project, [read_path(path) for path in paths])
        uploads.rename_scenarios(upload, JOINS if corpus == "descript" else {})
        uploads.start_import(upload)
        run_jobs(only=uploads.IMPORT_JOB)
    # Clustering all scenarios would take minutes, and no page reads more than one script.
    project.jobs.filter(state="waiting").delete()


def heaviest_scenarios(project) -> list:
    """By steps among those without gold events, by answers and by ESDs, and those that are rehearsed."""
    from django.db.models import Count

    scenarios = project.scenarios.all()
    no_gold = scenarios.filter(gold_origin="")
    found = [
        max(no_gold, key=lambda scenario: sum(len(esd.steps) for esd in scenario.esds.all())),
        scenarios.annotate(size=Count("questions__answers")).latest("size"),
        scenarios.annotate(size=Count("esds")).latest("size"),
        *scenarios.filter(name__in=REHEARSED),
    ]
    return list(dict.fromkeys(found))


def fill_site(data: Path):
    from scriptloom.annotation.alignment.studies import create_study
    from scriptloom.clustering.job_requests import request_run
    from scriptloom.clustering.rehearsal import start_rehearsal
    from scriptloom.platform.accounts import first_account
    from scriptloom.platform.projects import create_project

    project = create_project(first_account(), "Three corpora", rehearsal=True)
    load_corpora(project, data)
    print("Clustering and rehearsing", file=sys.stderr)
    for scenario in heaviest_scenarios(project):
        request_run(scenario)
    rehearsed = project.scenarios.filter(name__in=REHEARSED)
    study = create_study(project, "Rehearsal", dict.fromkeys(rehearsed, 120))
    run_jobs()
    for _ in range(2):
        start_rehearsal(study, clicker_share=0.2)
        run_jobs()
    # The longest list that a study's page can have here.
    others = project.scenarios.exclude(name__in=REHEARSED).order_by("name")[20:]
    create_study(project, "Everything else", dict.fromkeys(others, 160), start=False)
    return project


def time_page(client, address: str) -> tuple[float, float, int]:
    """The median milliseconds by the clock and of CPU time, and the number of queries."""
    from django.db import connection

    clock, cpu, queries = [], [], []
    with connection.execute_wrapper(lambda run, *statement: queries.append(1) or run(*statement)):
        for _ in range(REPEATS):
            started = time.perf_counter(), time.process_time()
            client.get(address, follow=True)
            clock.append(1000 * (time.perf_counter() - started[0]))
            cpu.append(1000 * (time.process_time() - started[1]))
    return statistics.median(clock), statistics.median(cpu), len(queries) // REPEATS


def time_pages(project) -> dict[str, list[tuple[float, float, int, str]]]:
    from django.test import Client
    from django.urls import Resolver404, resolve

    from scriptloom.platform.accounts import first_account

    client = Client(headers={"host": "localhost"})
    client.force_login(first_account())
    heaviest = heaviest_scenarios(project)
    heavy_ids = {scenario.pk for scenario in heaviest}
    waiting = deque(["/", *(scenario.get_absolute_url() for scenario in heaviest)])
    seen, timings = defaultdict(set), defaultdict(list)
    while waiting:
        address = waiting.popleft()
        parts, route = urlsplit(address), None
        with suppress(Resolver404):
            route = resolve(parts.path)
        if route is None or parts.netloc or (address != "/" and route.kwargs.get("project_id") != project.pk):
            continue
        scenario_id = route.kwargs.get("scenario_id")
        parameters = frozenset(dict(parse_qsl(parts.query)))
        alike = seen[route.view_name, parameters, scenario_id if scenario_id in heavy_ids else None]
        if address in alike or len(alike) >= ADDRESSES or len(parameters) > 1 or "export" in route.view_name:
            continue
        alike.add(address)
        response = client.get(address, follow=True)
        if response.status_code != 200:
            sys.exit(f"{address} answered {response.status_code}.")
        if response["Content-Type"].startswith("text/html"):
            timings[route.view_name].append((*time_page(client, address), address))
            links = re.findall(r'<a [^>]*?href="([^"]*)"', response.text)
            waiting.extend(urldefrag(urljoin(address, html.unescape(link))).url for link in links)
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[3] / "shared")
    parser.add_argument("--home", type=Path, help="keep the site in this folder, and use it again next time")
    options = parser.parse_args()
    if not (options.shared / "data" / "descript").is_dir():
        parser.error(f"{options.shared} has no corpora; name their folder with --shared")
    with tempfile.TemporaryDirectory(prefix="scriptloom-benchmark-") as scratch:
        os.environ["SCRIPTLOOM_HOME"] = str(options.home or scratch)
        start_django()
        from scriptloom.annotation.models import Answer, Esd
        from scriptloom.platform.database import migrate
        from scriptloom.platform.models import Project

        migrate(lambda _: None)
        project = Project.objects.order_by("pk").first() or fill_site(options.shared / "data")
        print(f"{project.scenarios.count()} scenarios, {Esd.objects.count():,} ESDs", end=", ")
        print(f"{Answer.objects.count():,} answers")
        timings = time_pages(project)
    print(f"{'Page':32}{'ms':>6}{'CPU ms':>8}{'Queries':>9}  Slowest address")
    slowest = sorted(((max(times), name) for name, times in timings.items()), reverse=True)
    for (clock, cpu, queries, address), name in slowest:
        print(f"{name:32}{clock:6.0f}{cpu:8.0f}{queries:9}  {address}")
    worst = slowest[0][0][0]
    addresses = sum(map(len, timings.values()))
    print(f"{len(timings)} pages at {addresses} addresses")
    print(f"The slowest took {worst:.0f} ms (at most {MOST_MILLISECONDS})")
    sys.exit(worst > MOST_MILLISECONDS)


if __name__ == "__main__":
    main()
