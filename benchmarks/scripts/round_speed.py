"""The CPU time of a round, which makes the script and chooses 40 questions, on one core.

Run: python benchmarks/scripts/round_speed.py [--esds 100] [--beside OTHER/.venv/bin/python]. With `--beside`,
another installation runs the same rounds, and this exits 1 unless both give the same events and questions.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

COUNT = 40
FEWEST_STEPS = 9


def measure(shared: Path, size: int, votes: str, rounds: int) -> dict:
    """It uses only what release 0.1.0 has too. The first round also embeds and compares the steps."""
    from scriptloom.engine.scripts.induction import choose_questions, induce_script
    from scriptloom.engine.scripts.inputs import load_scenarios
    from scriptloom.engine.scripts.settings import Settings
    from scriptloom.engine.scripts.values import Answer, Esd, Scenario, Step

    scenarios = load_scenarios(sorted(shared.glob("data/descript/esds/*/*.xml")))
    esds = (esd for one in scenarios for esd in one.esds if len(esd.steps) >= FEWEST_STEPS)
    scenario = Scenario("joined", tuple(Esd(str(n), esd.steps) for n, esd in enumerate(islice(esds, size))))
    settings, answers, seconds, digest = Settings(votes=votes), [], [], hashlib.sha256()
    induce_script(Scenario("warm-up", tuple(Esd(esd, (Step(1, "load"),)) for esd in "ab")), [])
    for number in range(rounds):
        started = time.process_time()
        script = induce_script(scenario, answers, settings=settings)
        chosen = choose_questions(scenario, answers, count=COUNT, settings=settings)
        seconds.append(round(time.process_time() - started, 2))
        events = sorted(sorted((*one.key, one.confidence) for one in e.descriptions) for e in script.events)
        digest.update(repr((events, [(one.question, one.reason) for one in chosen])).encode())
        event_of = {one.key: event.id for event in script.events for one in event.descriptions}
        for question in (one.question for one in chosen):
            event = event_of[question.source_esd, question.source_step]
            matches = [n for (esd, n), e in event_of.items() if (esd, e) == (question.target_esd, event)]
            workers = [number] if votes == "single" else range(3)
            answers += [Answer(question, str(w), str(min(matches, default="none"))) for w in workers]
    return {"seconds": seconds, "digest": digest.hexdigest()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[3] / "shared")
    parser.add_argument("--esds", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--beside", help="the Python of another installation")
    parser.add_argument("--only", help="measure these votes in this process, and print JSON")
    options = parser.parse_args()
    if options.only:
        print(json.dumps(measure(options.shared, options.esds, options.only, options.rounds)))
        return

    def run(label: str, python: str, votes: str) -> str:
        threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        command = [python, __file__, *sys.argv[1:], "--only", votes]
        result = json.loads(subprocess.check_output(command, env=os.environ | threads))
        print(f"{label}, seconds for each round:", *result["seconds"], flush=True)
        return result["digest"]

    ours = run("Three of four", sys.executable, "agreed")
    if options.beside and run("The other installation", options.beside, "agreed") != ours:
        sys.exit("the two installations gave different events or questions")
    run("Single answers", sys.executable, "single")


if __name__ == "__main__":
    main()
