"""Speed and memory. Each case runs in a process of its own, once the models are loaded."""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.scripts.report import table
from benchmarks.scripts.round_speed import COUNT, ONE_THREAD, joined_scenario, peak_megabytes, warm_up
from scriptloom.engine.scripts.induction import choose_questions, induce_script
from scriptloom.engine.scripts.inputs import load_scenarios
from scriptloom.engine.scripts.settings import Settings

MOST_MEGABYTES = 2000


class Case(NamedTuple):
    verb: str
    esds: int | None  # `None` stands for all of OMICS.
    most_seconds: int | None
    method: str = "adaptive"


CASES = (
    *(Case("induce", 100, 4), Case("ask", 100, 10), Case("induce", 1000, 60), Case("ask", 1000, 150)),
    *(Case("induce", None, 120), Case("induce", 100, None, "paper"), Case("ask", 100, None, "paper")),
)


def time_cases(shared: Path) -> tuple[str, bool]:
    """The table, and whether every target is met. The targets are for the wall clock."""
    os.environ.update(ONE_THREAD)
    rows, met = [], True
    for case in CASES:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            size, seconds, cpu_seconds, megabytes = pool.submit(_run, case, shared).result()
        met &= megabytes < MOST_MEGABYTES and seconds <= (case.most_seconds or seconds)
        rows.append([f"`{case.verb}`, `{case.method}`", size, f"{cpu_seconds:.1f} s", f"{megabytes:.0f} MB"])
        print(*rows[-1], f"{seconds:.1f} s by the clock", sep="  ", file=sys.stderr)
    return table(["", "Input", "CPU time", "Peak memory"], rows), met


def _run(case: Case, shared: Path) -> tuple[str, float, float, float]:
    scenarios = (
        load_scenarios(sorted(shared.glob("data/omics/*.xml")))
        if case.esds is None
        else [joined_scenario(shared, case.esds)]
    )
    settings = Settings(method=case.method)
    warm_up(settings)
    started, cpu_started = time.perf_counter(), time.process_time()
    for scenario in scenarios:
        if case.verb == "ask":
            choose_questions(scenario, [], count=COUNT, settings=settings)
        else:
            induce_script(scenario, [], settings=settings)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    peak = peak_megabytes()
    esds = [esd for scenario in scenarios for esd in scenario.esds]
    size = f"{len(esds):,} ESDs, {sum(len(esd.steps) for esd in esds):,} steps"
    return size if case.esds else f"All {len(scenarios)} OMICS scenarios: {size}", seconds, cpu_seconds, peak
