"""How much faster the default method is than parsing everything with spaCy, and the memory that 10 MB takes.

Run: python -m benchmarks.clauses.speed [--shared FOLDER] [--megabytes N]. Exits 1 if a target is missed.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from scriptloom import simplify
from scriptloom.engine.language.pipelines import load_pipeline

ROOT = Path(__file__).resolve().parents[2]
LEAST_RATIO = 3
MOST_MEGABYTES = 1500


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def stream(text: str, megabytes: float) -> tuple[float, float]:
    """The seconds and the peak megabytes of the command, on the text repeated."""
    content = text.encode()
    with tempfile.NamedTemporaryFile(suffix=".txt") as file:
        file.write(content * (int(megabytes * 1e6) // len(content) + 1))
        file.flush()
        start = time.perf_counter()
        command = [sys.executable, "-m", "scriptloom", "simplify", file.name]
        subprocess.run(command, stdout=subprocess.DEVNULL, cwd=ROOT, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--megabytes", type=float, default=10)
    arguments = parser.parse_args()
    inscript = arguments.shared / "data" / "stories" / "inscript.jsonl"
    if not inscript.is_file():
        parser.error(f"{inscript} is missing; name the corpora's folder with --shared")
    stories = [json.loads(line)["text"] for line in inscript.read_text(encoding="utf-8").splitlines()]
    text = "\n\n".join(stories) + "\n\n"

    # This goes first, because a child's peak counts the memory of its parent at the start.
    seconds, peak = stream(text, arguments.megabytes)
    print(f"{arguments.megabytes:g} MB: {seconds:.0f} s, peak {peak:.0f} MB")

    simplify("Ada, who loads the model, waits.")
    load_pipeline("md")
    default = cpu_seconds(lambda: simplify(text))
    everything = cpu_seconds(lambda: list(load_pipeline("md").pipe(stories, batch_size=32)))
    ratio = everything / default
    print(f"default {default:.2f} s, parsing everything {everything:.2f} s: {ratio:.1f} times as fast")
    sys.exit(ratio < LEAST_RATIO or peak > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
