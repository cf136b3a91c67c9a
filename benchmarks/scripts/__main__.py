"""Regenerate the figures on scripts in docs/benchmarks.md, and their plot. Exits 1 if a floor is missed."""

import argparse
import json
import sys
from pathlib import Path

from benchmarks.scripts.corpus import ROOT, Corpus
from benchmarks.scripts.report import Report, write_tables
from benchmarks.scripts.timing import time_cases
from benchmarks.scripts.trials import Trials

PAGE = ROOT / "docs" / "benchmarks.md"
PLOT = ROOT / "docs" / "images" / "script-quality.png"
KEPT = ROOT / ".cache" / "script-benchmark"
FLOORS = {
    ("adaptive 0", "b_cubed"): 0.69,
    ("adaptive 40", "b_cubed"): 0.745,
    ("adaptive 80", "b_cubed"): 0.77,
    ("adaptive 160", "b_cubed"): 0.81,
    ("adaptive real", "b_cubed"): 0.765,
    ("adaptive 160", "order"): 0.95,
    ("paper 160", "b_cubed"): 0.55,
    ("paper perfect", "b_cubed"): 0.63,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scripts", description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the corpora's folder")
    parser.add_argument("--timing", action="store_true", help="measure speed and memory in place of quality")
    parser.add_argument("--resume", action="store_true", help="keep the scenarios that the last run finished")
    arguments = parser.parse_args()
    corpus = Corpus(arguments.shared)

    if arguments.timing:
        timing, met = time_cases(arguments.shared)
        tables = {"timing": timing}
    else:
        report = Report([_results(corpus, name, resume=arguments.resume) for name in corpus.gold])
        report.plot(PLOT)
        tables = report.tables()
        met = all(report.by_scenario(*key).mean() >= floor for key, floor in FLOORS.items())
    print(*tables.values(), sep="\n\n")
    write_tables(PAGE, tables)
    sys.exit(0 if met else "a target is missed")


def _results(corpus: Corpus, name: str, *, resume: bool) -> dict[str, list]:
    path = KEPT / f"{name}.json"
    if not (resume and path.exists()):
        print(f"{list(corpus.gold).index(name) + 1}/{len(corpus.gold)} {name}", file=sys.stderr, flush=True)
        results = Trials(corpus, name, KEPT).run()
        path.write_text(json.dumps(results))
    return json.loads(path.read_text())


if __name__ == "__main__":
    main()
