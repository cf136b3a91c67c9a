"""Refit the shipped weights for relative clauses. Needs the `accurate` extra.

Run: python -m benchmarks.clauses.fit_weights [METHOD...] [--shared FOLDER]
"""

import argparse
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.clauses.examples import Corpus
from scriptloom.engine.clauses.fit import Example, fit, fit_decisions
from scriptloom.engine.clauses.values import METHODS, Method
from scriptloom.engine.clauses.weights import Weights

ROOT = Path(__file__).resolve().parents[2]
NEGLIGIBLE = 0.01
TAUGHT_STIFFNESS = 10.0
CONFIDENCE = {"both": 1.0}
TRANSFORMER = {"trf choice": 1.0, "trf share": 1.0, "trf root of share": 1.0}
# The transformer cannot teach these: it hangs "the percentage of voters who" on the voters, and
# "which was lucky" on the nearest noun.
BY_RULE = {
    "bare: kind before of": 3.0,
    "bare: under kind": -3.0,
    "whole clause: a comment": 2.5,
    "whole clause: a consequence": 1.0,
}


def prior(corpus: Corpus, method: Method) -> Weights:
    """What a method knows before it meets the treebanks."""
    if method == "paper":
        return Weights(method)
    taught = _taught(corpus)
    if method == "hybrid":
        return Weights(method, {**taught.antecedent, **BY_RULE}, taught.end, CONFIDENCE)
    # The transformer cannot teach a ranker that sees its answers, so the two start as partners.
    antecedent, end = (
        {name: weight / 2 for name, weight in each.items()} for each in (taught.antecedent, taught.end)
    )
    return Weights(
        method,
        antecedent | TRANSFORMER | BY_RULE | {"whole clause: trf share": 3.0},
        end | TRANSFORMER,
        CONFIDENCE,
    )


@cache
def _taught(corpus: Corpus) -> Weights:
    examples = [*corpus.taught(), *corpus.written("hybrid") * 2]
    return fit_decisions(examples, Weights("hybrid"), TAUGHT_STIFFNESS)


def plain_examples(corpus: Corpus, method: Method) -> list[Example]:
    """`paper` has no prior, so its confidence meets plain sentences along with the treebanks."""
    return corpus.written(method) if method == "paper" else []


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
        weights = fit([*corpus.labelled(method), *plain_examples(corpus, method)], prior(corpus, method))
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
