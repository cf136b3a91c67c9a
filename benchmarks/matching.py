"""How often `scriptloom match` finds a story's own scenario, and how long it takes.

Run: python benchmarks/matching.py [--shared FOLDER]. Exits 1 if a target is missed.
"""

import argparse
import csv
import io
import json
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIRST_AMONG_DESCRIPT = 0.97
TOP_TEN_AMONG_ALL = 0.99
MOST_SECONDS = 15


def match(stories: Path, esds: list[Path]) -> list[dict[str, str]]:
    command = [sys.executable, "-m", "scriptloom", "match", str(stories), *map(str, esds)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=False)
    if result.returncode:
        sys.exit(result.stderr)
    return list(csv.DictReader(io.StringIO(result.stdout)))


def found_share(rows: list[dict[str, str]], truth: list[str], top: int) -> float:
    found = sum(int(row["rank"]) <= top and row["scenario"] == truth[int(row["story"]) - 1] for row in rows)
    return found / len(truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    data = parser.parse_args().shared.resolve() / "data"
    inscript = data / "stories" / "inscript.jsonl"
    if not inscript.is_file():
        parser.error(f"{inscript} is missing; name the corpora's folder with --shared")
    truth = [json.loads(line)["scenario"] for line in inscript.read_text(encoding="utf-8").splitlines()]
    descript = sorted(data.glob("descript/esds/*/*.xml"))
    everything = [*descript, *sorted(data.glob("smile/*.xml")), *sorted(data.glob("omics/*.xml"))]

    first = found_share(match(inscript, descript), truth, 1)
    among_all = match(inscript, everything)
    top_ten = found_share(among_all, truth, 10)
    started = time.perf_counter()
    stories = match(data / "stories" / "storycloze.txt", everything)[-1]["story"]
    seconds = time.perf_counter() - started

    print(f"Own scenario of {len(truth)} InScript stories:")
    print(f"  first among DeScript's           {first:.1%}  (target {FIRST_AMONG_DESCRIPT:.0%})")
    print(f"  in the top ten of three corpora  {top_ten:.1%}  (target {TOP_TEN_AMONG_ALL:.0%})")
    print(f"  first among three corpora        {found_share(among_all, truth, 1):.1%}")
    print(f"{stories} stories against three corpora: {seconds:.1f} s  (target {MOST_SECONDS} s)")
    sys.exit(first < FIRST_AMONG_DESCRIPT or top_ten < TOP_TEN_AMONG_ALL or seconds >= MOST_SECONDS)


if __name__ == "__main__":
    main()
