"""Draw rewrites of unseen text for someone to judge, and score their verdicts by kind.

Run: python -m benchmarks.clauses.judged_rewrites draw FOLDER [--seed N] [--without EARLIER_FOLDER...]
     python -m benchmarks.clauses.judged_rewrites score FOLDER

The judge sees only FOLDER/rewrites.jsonl, and writes FOLDER/verdicts.jsonl with a line for each rewrite:
{"id": 1, "grammar": true, "meaning": false}
"""

import argparse
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.clauses.unlabelled_text import reserved_sentences
from scriptloom import simplify

SHARED = Path(__file__).parents[3] / "shared"
COUNT = 100


def draw(sentences: list[str], folder: Path, *, seed: int, count: int = COUNT) -> None:
    """The kinds go in a file of their own, so that the judge cannot see them."""
    drawn = list(
        enumerate(islice(_rewrites(random.Random(seed).sample(sentences, len(sentences))), count), 1)
    )
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "rewrites.jsonl", ({"id": number} | shown for number, (shown, _) in drawn))
    _write(folder / "kinds.jsonl", ({"id": number, "kinds": kinds} for number, (_, kinds) in drawn))


def undrawn(sentences: list[str], earlier: Iterable[Path]) -> list[str]:
    """Rules may have been written for the sentences of an earlier draw."""
    drawn = {row["sentence"] for folder in earlier for row in _read(folder / "rewrites.jsonl")}
    return [sentence for sentence in sentences if sentence not in drawn]


def score(folder: Path) -> str:
    """A Markdown table. A rewrite with several kinds counts under each."""
    kinds = {row["id"]: row["kinds"] for row in _read(folder / "kinds.jsonl")}
    verdicts = _read(folder / "verdicts.jsonl")
    if sorted(row["id"] for row in verdicts) != sorted(kinds):
        sys.exit(f"verdicts.jsonl must have one line for each of the {len(kinds)} rewrites")
    if not all(isinstance(row.get(name), bool) for row in verdicts for name in ("grammar", "meaning")):
        sys.exit('each verdict needs "grammar" and "meaning", as true or false')
    groups = defaultdict(list)
    for row in verdicts:
        for kind in kinds[row["id"]]:
            groups[kind].append(row)
    lines = ["| Kind | Rewrites | Grammar right | Meaning right | Both |", "| --- | --- | --- | --- | --- |"]
    for kind, rows in [*sorted(groups.items()), ("all", verdicts)]:
        grammar, meaning = (sum(row[name] for row in rows) for name in ("grammar", "meaning"))
        both = sum(row["grammar"] and row["meaning"] for row in rows)
        lines.append(f"| {kind} | {len(rows)} | {grammar} | {meaning} | {both} |")
    return "\n".join(lines)


def _rewrites(sentences: list[str]) -> Iterator[tuple[dict[str, Any], list[str]]]:
    for sentence in sentences:
        result = simplify(sentence, split="all")
        kinds = {"relative" for each in result.clauses if each.split}
        kinds |= {each.kind for each in result.constructions if each.split}
        if kinds:
            yield {"sentence": sentence, "rewrite": result.simplified}, sorted(kinds)


def _read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def _write(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=("draw", "score"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--without", type=Path, nargs="+", default=[], metavar="EARLIER_FOLDER")
    parser.add_argument("--shared", type=Path, default=SHARED)
    arguments = parser.parse_args()
    if arguments.action == "score":
        print(score(arguments.folder))
    elif (arguments.folder / "verdicts.jsonl").exists():
        sys.exit(f"{arguments.folder} holds verdicts on an earlier draw; name another folder")
    elif missing := [each for each in arguments.without if not (each / "rewrites.jsonl").is_file()]:
        sys.exit(f"{missing[0]} holds no rewrites.jsonl")
    else:
        sentences = reserved_sentences(arguments.shared / "data" / "relative-clauses")
        draw(undrawn(sentences, arguments.without), arguments.folder, seed=arguments.seed)


if __name__ == "__main__":
    main()
