"""The speed of `simplify` on text that is dense with clauses, and how it grows with the text.

Run: python benchmarks/clauses/dense_speed.py [--split KINDS] [--kilobytes N...]. It measures whichever
Scriptloom the interpreter has, so the interpreter of another release gives that release's figures.
"""

import argparse
import json
import resource
import sys
import time
from pathlib import Path

from scriptloom import simplify


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[3] / "shared")
    parser.add_argument("--split")
    parser.add_argument("--kilobytes", type=int, nargs="+", default=[12, 120])
    arguments = parser.parse_args()
    with (arguments.shared / "data" / "relative-clauses" / "train.jsonl").open(encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["pronoun"] != "that"]
    sentences = list(dict.fromkeys(row["text"] for row in rows))
    options = {"split": arguments.split} if arguments.split else {}

    simplify("Ada, who loads the model, waits.", **options)
    print(f"start-up: {time.process_time():.1f} CPU seconds")
    for kilobytes in arguments.kilobytes:
        # Numbered, since a sentence that is repeated is parsed once.
        numbered = (f"In {year}: {sentences[year * 37 % len(sentences)]}" for year in range(20 * kilobytes))
        text = "\n\n".join(numbered)[: 1000 * kilobytes]
        start = time.process_time()
        simplify(text, **options)
        speed = kilobytes / (time.process_time() - start)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        print(f"{kilobytes} KB: {speed:.1f} KB for a CPU second, peak {peak:.0f} MB")


if __name__ == "__main__":
    main()
