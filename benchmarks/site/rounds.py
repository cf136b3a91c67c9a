"""How long a study waits for each round while a large document is analysed.

Run: python benchmarks/site/rounds.py [--megabytes 5] [--rounds 3]. With DATABASE_URL and REDIS_URL it uses
those servers, which must be throw-away ones. `--without "rounds worker"` leaves that process out.
"""

import argparse
import sys
import time
from contextlib import ExitStack

from faults import Process
from stage import new_project, new_site, wait_for

PARAGRAPH = "The baker, who had opened shop number {} at dawn, sold a loaf to a woman whose dog waited.\n\n"
MOST_SECONDS = 15


def measure(options: argparse.Namespace) -> list[float]:
    from scriptloom.annotation.alignment.studies import create_study
    from scriptloom.annotation.alignment.tracks import close_round
    from scriptloom.annotation.models import Track
    from scriptloom.simplification.documents import add_document

    project = new_project()
    count = int(options.megabytes * 1_000_000 / len(PARAGRAPH))
    job = add_document(project, "Large", "".join(map(PARAGRAPH.format, range(count)))).job
    wait_for(lambda: project.jobs.filter(pk=job.pk).exclude(state="waiting").exists(), "the analysis")
    study = create_study(project, "Rounds", {project.scenarios.first(): 1000})
    waits = []
    for number in range(1, options.rounds + 1):
        started = time.monotonic()
        wait_for(study.tracks.filter(state=Track.State.ASKING).exists, f"round {number}", options.patience)
        waits.append(time.monotonic() - started)
        job.refresh_from_db()
        print(f"Round {number} after {waits[-1]:.1f} s; the analysis is {job.state}, at {job.progress:.0%}.")
        close_round(study.tracks.get(), Track.Closing.RESEARCHER)
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--patience", type=float, default=300, help="Seconds to wait for one round.")
    parser.add_argument("--without", help="A process to leave out.")
    options = parser.parse_args()
    with new_site() as port, ExitStack() as stack:
        from scriptloom.cli.site.processes import site_commands
        from scriptloom.platform.background.broker import reset_file_broker

        reset_file_broker()
        for name, command in site_commands(f"127.0.0.1:{port}", web_processes=1).items():
            if name not in ("web server", options.without):
                stack.callback(Process(command, sys.stderr).kill)
        waits = measure(options)
    sys.exit(max(waits) > MOST_SECONDS)


if __name__ == "__main__":
    main()
