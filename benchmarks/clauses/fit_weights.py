"""Refit the shipped weights for relative clauses. Needs the `accurate` extra.

Run: python -m benchmarks.clauses.fit_weights [METHOD...] [--shared FOLDER]
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from benchmarks.clauses.examples import Corpus
from scriptloom.engine.clauses.fitting import fit, fit_decisions
from scriptloom.engine.clauses.values import METHODS, Method
from scriptloom.engine.clauses.weights import Weights

ROOT = Path(__file__).resolve().parents[2]
NEGLIGIBLE = 0.01
# Before any fitting, trust the ranker's own chances; and "the percentage of voters who" defines a percentage.
CONFIDENCE = {"both": 1.0}
ANTECEDENT = {"bare: kind before of": 3.0, "bare: under kind": -3.0}


def prior(corpus: Corpus, method: Method) -> Weights:
    """What a method knows before it meets the treebanks."""
    if method == "paper":
        return Weights(method)
    start = Weights(method, ANTECEDENT, {}, CONFIDENCE)
    taught = list(corpus.taught(method)) if method == "hybrid" else []
    return fit_decisions(taught, start)


def parse_arguments(description: str | None) -> tuple[Corpus, list[Method]]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("methods", nargs="*", metavar="METHOD", help="all by default")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--cache", type=Path, default=ROOT / ".cache" / "parses")
    arguments = parser.parse_args()
    if not set(arguments.methods) <= set(METHODS):
        parser.error(f"the methods are {', '.join(METHODS)}")
    return Corpus(arguments.shared, arguments.cache), arguments.methods or list(METHODS)


def main() -> None:
    corpus, methods = parse_arguments(__doc__)
    for method in methods:
        weights = fit([*corpus.labelled(method), *corpus.written(method)], prior(corpus, method))
        antecedent, end = (
            {name: weight for name, weight in table.items() if abs(weight) >= NEGLIGIBLE}
            for table in (weights.antecedent, weights.end)
        )
        path = ROOT / "scriptloom" / "engine" / "clauses" / "data" / f"{method}.json"
        content = replace(weights, antecedent=antecedent, end=end).to_json()
        path.write_text(json.dumps(content, indent=0) + "\n", encoding="utf-8")
        print(f"{path.relative_to(ROOT)}: {len(antecedent) + len(end)} weights")


if __name__ == "__main__":
    main()
