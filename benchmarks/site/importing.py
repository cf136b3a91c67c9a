"""How long all of DeScript takes to import into a running site, and what answering workers notice.

Run: python benchmarks/site/importing.py [--shared FOLDER]. Exits 1 if a target is missed.
It starts `scriptloom serve` on a new SQLite database, or on DATABASE_URL, and uses it over HTTP.
"""

import argparse
import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from pathlib import Path
from statistics import median

import httpx
from stage import ROOT, served_site

MOST_SECONDS = 60
WORKERS = 10
THINKING_SECONDS = 0.5
QUIET_SECONDS = 8
JOINS = {"fyling in an airplane": "flying in an airplane", "washing ones hair": "washing one's hair"}

# When an answer was sent, and the seconds until its next page had arrived.
Timing = tuple[float, float]


def open_study() -> tuple[int, str, list[str]]:
    """A project's id, its owner's session, and the pages of workers who have more work than time."""
    from django.test import Client
    from django.urls import reverse

    from scriptloom.annotation.alignment.questions import open_questions
    from scriptloom.annotation.alignment.studies import create_study
    from scriptloom.annotation.models import Track
    from scriptloom.crowd.assignments import start_assignment
    from scriptloom.crowd.consent import current_text, give_consent
    from scriptloom.crowd.pools import link_batch
    from scriptloom.crowd.workers import recognise_worker
    from scriptloom.engine.scripts.values import ChosenQuestion, Question
    from scriptloom.platform.accounts import first_account
    from scriptloom.platform.projects import create_project

    project = create_project(first_account(), "Import benchmark", rehearsal=False)
    scenario = project.scenarios.create(name="counting")
    names = [scenario.esds.create(name=str(n), steps=[[1, "one"], [2, "two"]]).name for n in range(60)]
    questions = [ChosenQuestion(Question(scenario.name, a, 1, b), "") for a, b in permutations(names, 2)]
    terms = {"assignment_size": len(questions)}
    study = create_study(project, "Counting", {scenario: len(questions)}, start=False, terms=terms)
    study.tracks.update(state=Track.State.ASKING, round=1)
    open_questions(study.tracks.get(), questions)
    workers = (recognise_worker(project, "link", f"W{number}") for number in range(WORKERS))
    visits = [start_assignment(link_batch(study.pool), worker) for worker in workers]
    for visit in visits:
        give_consent(visit, current_text(project))
    client = Client()
    client.force_login(first_account())
    pages = [reverse("annotation:align", args=[visit.token]) for visit in visits]
    return project.pk, client.cookies["sessionid"].value, pages


def keep_answering(url: str, stop: threading.Event) -> list[Timing]:
    """One timing for each acknowledged answer. Any failure ends the benchmark."""
    timings = []
    with httpx.Client(follow_redirects=True, timeout=60) as client:
        page = client.get(url)
        while not stop.wait(THINKING_SECONDS):
            fields = set(re.findall(r'name="(answer-\d+)"', page.text))
            if not fields:
                raise RuntimeError(f"A worker got no question at {page.url}")
            sent = time.monotonic()
            page = client.post(url, data=dict.fromkeys(fields, "1")).raise_for_status()
            timings += [(sent, time.monotonic() - sent)] * len(fields)
    return timings


def import_files(client: httpx.Client, project_id: int, paths: list[Path]) -> dict[str, int]:
    """Upload, join the misspelt scenarios, import and wait. Gives what was added."""
    from scriptloom.annotation.models import Upload

    url = f"/projects/{project_id}/uploads/"
    client.get(url).raise_for_status()
    token = {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
    files = [("files", (path.name, path.read_bytes())) for path in paths]
    preview = client.post(url, data=token, files=files).raise_for_status()
    upload = Upload.objects.filter(project=project_id).latest("pk")
    while upload.busy:
        time.sleep(0.2)
        upload = Upload.objects.get(pk=upload.pk)
    rows = enumerate(upload.preview["scenarios"])
    names = {f"name-{index}": JOINS[row["name"]] for index, row in rows if row["name"] in JOINS}
    client.post(preview.url, data=token | names | {"import": ""}).raise_for_status()
    while upload.state != Upload.State.DONE:
        time.sleep(0.2)
        upload = Upload.objects.get(pk=upload.pk)
        if upload.failed:
            sys.exit(f"The import failed: {upload.job.error}")
    return upload.preview["new"]


def describe(timings: list[Timing], start: float, end: float) -> str:
    waits = sorted(1000 * seconds for sent, seconds in timings if start <= sent < end)
    figures = (
        f"median {median(waits):.0f} ms, 95% {waits[int(0.95 * len(waits))]:.0f}, longest {waits[-1]:.0f}"
    )
    return f"{len(waits) / (end - start):.1f} answers a second; {figures}"


def measure(address: str, paths: list[Path]) -> bool:
    from scriptloom.annotation.models import Answer

    project_id, session, pages = open_study()
    stop = threading.Event()
    owner = httpx.Client(base_url=address, cookies={"sessionid": session}, follow_redirects=True, timeout=120)
    with owner, ThreadPoolExecutor(WORKERS) as threads:
        workers = [threads.submit(keep_answering, address + page, stop) for page in pages]
        try:
            time.sleep(QUIET_SECONDS)
            start = time.monotonic()
            added = import_files(owner, project_id, paths)
            end = time.monotonic()
        finally:
            stop.set()
        timings = [timing for worker in workers for timing in worker.result()]
        stored = Answer.objects.filter(question__scenario__project=project_id).count()
        again = import_files(owner, project_id, paths)
    total = Answer.objects.filter(question__scenario__project=project_id).count()
    print(f"{len(paths)} files, from upload to visible: {end - start:.1f} s; added {added}")
    print(f"{WORKERS} workers before: {describe(timings, start - QUIET_SECONDS / 2, start)}")
    print(f"{WORKERS} workers meanwhile: {describe(timings, start, end)}")
    print(f"Their answers: {len(timings)} acknowledged, {stored - added['answers']} stored")
    print(f"The same files again added {again}")
    exact = stored == total == added["answers"] + len(timings) and not any(again.values())
    return exact and end - start <= MOST_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    corpus = parser.parse_args().shared.resolve() / "data" / "descript"
    paths = sorted([*corpus.rglob("*.xml"), *corpus.rglob("*.csv")])
    if not paths:
        parser.error(f"{corpus} is missing; name the corpora's folder with --shared")
    with served_site() as address:
        passed = measure(address, paths)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
