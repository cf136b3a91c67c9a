"""How the preview, the import and its undo grow with the size of an upload.

Run: python benchmarks/site/import_scale.py [--copies N] [--shared FOLDER]. Compare N = 1 with N = 10.
It uploads N copies of the ESDs of DeScript's main collection and their answers, each under its own scenario
names, and runs the jobs in this process.
"""

import argparse
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from stage import ROOT, new_site

from scriptloom.engine.files.source import SourceFile, read_path
from scriptloom.engine.scripts import formats


def copies_of(corpus: Path, count: int) -> list[SourceFile]:
    scenarios = formats.read_esds(map(read_path, sorted(corpus.rglob("second_esd/*.xml")))).value
    answers = formats.read_answers(map(read_path, sorted(corpus.rglob("*.csv")))).value
    answers = formats.known_answers(answers, scenarios).value
    files = []
    for copy in range(count):
        esds = formats.esds_to_csv(replace(one, name=f"{one.name} {copy}") for one in scenarios)
        votes = formats.answers_to_csv(
            replace(one, question=replace(one.question, scenario=f"{one.question.scenario} {copy}"))
            for one in answers
        )
        files += (
            SourceFile(f"esds{copy}.csv", esds.encode()),
            SourceFile(f"answers{copy}.csv", votes.encode()),
        )
    return files


@contextmanager
def measured(what: str) -> Iterator[None]:
    from django.db import connection, transaction

    # Workers wait for as long as one transaction lasts.
    began: list[float] = []
    lengths = [0.0]

    def time_transactions(execute, *arguments):
        if connection.in_atomic_block and not began:
            began.append(time.process_time())
            transaction.on_commit(lambda: lengths.append(time.process_time() - began.pop()))
        return execute(*arguments)

    start = time.process_time()
    with connection.execute_wrapper(time_transactions):
        yield
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(
        f"{what}: {seconds:.1f} s of CPU, longest transaction {max(lengths):.2f} s, peak {peak} MB",
        flush=True,
    )


def measure(files: list[SourceFile]) -> None:
    from scriptloom.annotation.imports import undo, uploads
    from scriptloom.platform.accounts import first_account
    from scriptloom.platform.background.runner import run_job
    from scriptloom.platform.projects import create_project

    def finish(job_id: int, state: str) -> None:
        run_job(job_id)
        upload.refresh_from_db()
        if upload.state != state:
            raise SystemExit(
                f"The upload is {upload.state}: {upload.preview.get('error') or upload.job.error}"
            )

    with measured("Start"):
        project = create_project(first_account(), "Benchmark")
    with measured("Request"):
        upload = uploads.create_upload(project, files, background=True)
    with measured("Preview"):
        finish(upload.job_id, "preview")
    with measured("Import"):
        finish(uploads.start_import(upload).pk, "done")
    print(f"Added {upload.preview['new']}")
    with measured("Undo"):
        undo.start_undo(upload)
        finish(upload.job_id, "undone")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    arguments = parser.parse_args()
    files = copies_of(arguments.shared / "data" / "descript", arguments.copies)
    with new_site():
        measure(files)


if __name__ == "__main__":
    main()
