"""Regenerate the figures on scripts in docs/benchmarks.md, and their plot. Exits 1 if a floor is missed."""

import argparse
import json
import shutil
import sys
from itertools import product
from pathlib import Path

from benchmarks.scripts.corpus import ROOT, Corpus
from benchmarks.scripts.report import Report, write_tables
from benchmarks.scripts.timing import time_cases
from benchmarks.scripts.trials import PARTS, Trials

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
    parser.add_argument("--resume", action="store_true", help="keep what the last run finished")
    arguments = parser.parse_args()
    corpus = Corpus(arguments.shared)

    if arguments.timing:
        timing, met = time_cases(arguments.shared)
        tables = {"timing": timing}
    else:
        report = Report(_results(corpus, resume=arguments.resume))
        report.plot(PLOT)
        tables = report.tables()
        met = all(report.by_scenario(*key).mean() >= floor for key, floor in FLOORS.items())
    print(*tables.values(), sep="\n\n")
    write_tables(PAGE, tables)
    sys.exit(0 if met else "a target is missed")


def _results(corpus: Corpus, *, resume: bool) -> list[dict[str, list]]:
    results: dict[str, dict[str, list]] = {name: {} for name in corpus.gold}
    work = list(product(PARTS, corpus.gold))
    if not resume:
        shutil.rmtree(KEPT, ignore_errors=True)
    for number, (part, name) in enumerate(work, start=1):
        path = KEPT / f"{name}.{part}.json"
        if not path.exists():
            print(f"{number}/{len(work)} {part}: {name}", file=sys.stderr, flush=True)
            trials = Trials(corpus, name, KEPT)
            getattr(trials, part)()
            path.write_text(json.dumps(trials.results))
        results[name] |= json.loads(path.read_text())
    return list(results.values())


if __name__ == "__main__":
    main()
