"""The CPU time and memory of a round, which makes the script and chooses 40 questions.

Run: python benchmarks/scripts/round_speed.py [--esds 100] [--beside OTHER/.venv/bin/python]. With `--beside`,
another installation runs the same rounds, and this exits 1 unless both give the same events and questions.
"""

import argparse
import csv
import hashlib
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

COUNT = 40
CHECKS = 12
FEWEST_STEPS = 9
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

Clock = Callable[[], float]


def joined_scenario(shared: Path, size: int):
    """Real ESDs, and none twice, since repeated texts are embedded only once. No scenario has 1,000."""
    from scriptloom.engine.scripts.inputs import load_scenarios
    from scriptloom.engine.scripts.values import Esd, Scenario

    with warnings.catch_warnings(action="ignore"):
        scenarios = load_scenarios(sorted(shared.glob("data/descript/esds/*/*.xml")))
    esds = (esd for one in scenarios for esd in one.esds if len(esd.steps) >= FEWEST_STEPS)
    return Scenario("joined", tuple(Esd(str(n), esd.steps) for n, esd in enumerate(islice(esds, size))))


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    return sum(os.times()[:4])


def warm_up(settings) -> None:
    """Load the models and libraries. The steps come in both orders, so that flexible order is judged too."""
    from scriptloom.engine.scripts.induction import induce_script
    from scriptloom.engine.scripts.values import Esd, Scenario, Step

    orders = [("load models", "wait"), ("wait", "load models")] * 2
    esds = (Esd(str(n), (Step(1, first), Step(2, second))) for n, (first, second) in enumerate(orders))
    induce_script(Scenario("warm-up", tuple(esds)), [], settings=settings)


def time_rounds(esds: Path, method: str, votes: str, rounds: int, clock: Clock) -> dict:
    """It uses only what release 0.1.0 has too. The first round also embeds and compares the steps."""
    from scriptloom.engine.scripts.induction import choose_questions, induce_script, stable_cases
    from scriptloom.engine.scripts.inputs import load_scenarios
    from scriptloom.engine.scripts.settings import Settings
    from scriptloom.engine.scripts.values import Answer

    [scenario] = load_scenarios(esds)
    settings, answers, seconds, digest = Settings(method=method, votes=votes), [], [], hashlib.sha256()
    warm_up(settings)
    for number in range(rounds):
        started = clock()
        script = induce_script(scenario, answers, settings=settings)
        chosen = choose_questions(scenario, answers, count=COUNT, settings=settings)
        seconds.append(round(clock() - started, 2))
        if number == 0:
            # On the site, a study's first round also proposes its checks.
            stable_cases(scenario, count=CHECKS, settings=settings)
            with_checks = round(clock() - started, 2)
        events = sorted(sorted((*one.key, one.confidence) for one in e.descriptions) for e in script.events)
        digest.update(repr((events, [(one.question, one.reason) for one in chosen])).encode())
        event_of = {one.key: event.id for event in script.events for one in event.descriptions}
        for question in (one.question for one in chosen):
            event = event_of[question.source_esd, question.source_step]
            matches = [n for (esd, n), e in event_of.items() if (esd, e) == (question.target_esd, event)]
            workers = [number] if votes == "single" else range(3)
            answers += [Answer(question, str(w), str(min(matches, default="none"))) for w in workers]
    return {
        "seconds": seconds,
        "with checks": with_checks,
        "megabytes": peak_megabytes(),
        "digest": digest.hexdigest(),
    }


def unused_models(folder: Path) -> Path:
    """A folder with the models, and without the vectors that earlier commands left beside them."""
    from scriptloom.engine.language.models import DEFAULT_MODELS, cached_folder

    folder.mkdir()
    for model in DEFAULT_MODELS:
        (folder / model.name).symlink_to(cached_folder(model).absolute())
    return folder


def time_commands(python: str, esds: Path, models: Path, options: Sequence[str], clock: Clock) -> float:
    """`induce` and then `ask`, each in a process of its own, start-up included."""
    environment = os.environ | {"SCRIPTLOOM_MODELS": str(models)}
    started = clock()
    for verb in (["induce"], ["ask", "--count", str(COUNT)]):
        command = [Path(python).with_name("scriptloom"), *verb, esds, *options]
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    return clock() - started


def time_scikit_learn(scenario, clock: Clock) -> float:
    """One run of its affinity propagation with default settings, on the cosines of the steps."""
    from sklearn.cluster import AffinityPropagation

    from scriptloom.engine.scripts.steps.vectors import cosines, sentence_vectors

    similarities = cosines(sentence_vectors([step.text for esd in scenario.esds for step in esd.steps]))
    started = clock()
    AffinityPropagation(affinity="precomputed", random_state=0).fit(similarities)
    return clock() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[3] / "shared")
    parser.add_argument("--esds", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--method", choices=("adaptive", "paper"), default="adaptive")
    parser.add_argument("--votes", choices=("agreed", "all", "single"), default="agreed")
    parser.add_argument("--beside", help="the Python of another installation")
    parser.add_argument("--commands", action="store_true", help="time the commands too")
    parser.add_argument("--scikit-learn", action="store_true", help="time its affinity propagation too")
    parser.add_argument("--wall", action="store_true", help="use all cores and the wall clock")
    parser.add_argument("--only", type=Path, help="time rounds on this file in this process, and print JSON")
    options = parser.parse_args()
    clock = time.perf_counter if options.wall else cpu_seconds
    if not options.wall:
        os.environ.update(ONE_THREAD)
    if options.only:
        print(json.dumps(time_rounds(options.only, options.method, options.votes, options.rounds, clock)))
        return

    scenario, digests = joined_scenario(options.shared, options.esds), set()
    with tempfile.TemporaryDirectory() as folder:
        esds = Path(folder) / "esds.csv"
        rows = (
            (scenario.name, esd.id, step.number, step.text) for esd in scenario.esds for step in esd.steps
        )
        with esds.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("scenario", "esd", "step", "text"), *rows])
        for number, python in enumerate(filter(None, (sys.executable, options.beside))):
            command = [python, __file__, *sys.argv[1:], "--only", esds]
            result = json.loads(subprocess.check_output(command))
            digests.add(result["digest"])
            print(python, "\n  Seconds for each round:", *result["seconds"])
            print("  Seconds for the first with its checks:", result["with checks"])
            print(f"  Peak memory: {result['megabytes']:.0f} MB", flush=True)
            if options.commands:
                models = unused_models(Path(folder) / f"models-{number}")
                flags = "--method", options.method, "--votes", options.votes
                first, again = (time_commands(python, esds, models, flags, clock) for _ in range(2))
                print(f"  Seconds for both commands: {first:.2f}, and again {again:.2f}", flush=True)
    if options.scikit_learn:
        print(f"Seconds for scikit-learn: {time_scikit_learn(scenario, clock):.2f}")
    if len(digests) > 1:
        sys.exit("the two installations gave different events or questions")


if __name__ == "__main__":
    main()
