"""Speed and memory. Each case runs in a process of its own, once the models are loaded."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.scripts.report import table
from scriptloom.engine.scripts.induction import choose_questions, induce_script
from scriptloom.engine.scripts.inputs import load_scenarios
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import Esd, Scenario, Step

MOST_MEGABYTES = 2000
COUNT = 40
# ESDs of this length or more average about 12 steps.
FEWEST_STEPS = 9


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
    """The table, and whether every target is met."""
    rows, met = [], True
    for case in CASES:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            size, seconds, megabytes = pool.submit(_run, case, shared / "data").result()
        met &= megabytes < MOST_MEGABYTES and seconds <= (case.most_seconds or seconds)
        target = f"{case.most_seconds} s" if case.most_seconds else ""
        rows.append(
            [f"`{case.verb}`, `{case.method}`", size, f"{seconds:.1f} s", target, f"{megabytes:.0f} MB"]
        )
        print(*rows[-1], sep="  ", file=sys.stderr)
    return table(["", "Input", "Time", "Target", "Peak memory"], rows), met


def _run(case: Case, data: Path) -> tuple[str, float, float]:
    scenarios = (
        load_scenarios(sorted(data.glob("omics/*.xml"))) if case.esds is None else [_joined(data, case.esds)]
    )
    settings = Settings(method=case.method)
    induce_script(
        Scenario("warm-up", tuple(Esd(esd, (Step(1, "load"),)) for esd in "ab")), [], settings=settings
    )
    started = time.perf_counter()
    for scenario in scenarios:
        if case.verb == "ask":
            choose_questions(scenario, [], count=COUNT, settings=settings)
        else:
            induce_script(scenario, [], settings=settings)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    esds = [esd for scenario in scenarios for esd in scenario.esds]
    size = f"{len(esds):,} ESDs, {sum(len(esd.steps) for esd in esds):,} steps"
    return size if case.esds else f"All {len(scenarios)} OMICS scenarios: {size}", seconds, peak


def _joined(data: Path, size: int) -> Scenario:
    """Real ESDs, and none twice, since repeated texts are embedded only once. No scenario has 1,000."""
    files = sorted(data.glob("descript/esds/*/*.xml"))
    esds = (esd for one in load_scenarios(files) for esd in one.esds if len(esd.steps) >= FEWEST_STEPS)
    return Scenario("joined", tuple(Esd(str(n), esd.steps) for n, esd in enumerate(islice(esds, size))))
