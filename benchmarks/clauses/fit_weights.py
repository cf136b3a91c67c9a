"""Refit the shipped weights for relative clauses. Needs the `accurate` extra.

Run: python -m benchmarks.clauses.fit_weights [METHOD...] [--shared FOLDER]
"""

import argparse
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.clauses.examples import CACHE, ROOT, Corpus
from benchmarks.clauses.unlabelled_text import is_held_out
from scriptloom.engine.clauses.decisions import Case
from scriptloom.engine.clauses.fit import Example, fit, fit_decisions
from scriptloom.engine.clauses.values import METHODS, Method
from scriptloom.engine.clauses.weights import Weights

NEGLIGIBLE = 0.01
TAUGHT_STIFFNESS = 10.0
# In `accurate` the corrections have to outweigh the transformer.
CORRECTION_STIFFNESS = {"hybrid": 3.0, "accurate": 0.3}
CONFIDENCE = {"both": 1.0}
TRANSFORMER = {"trf choice": 1.0, "trf share": 1.0, "trf root of share": 1.0}
# The encoder's three opinions start as equals.
EQUAL_SAY = Weights(
    "encoder",
    dict.fromkeys(["antecedent pointer", "ud pointer", "spacy pointer"], 1 / 3),
    dict.fromkeys(["end pointer", "ud arcs", "spacy arcs"], 1 / 3),
    CONFIDENCE,
)


def prior(corpus: Corpus, method: Method) -> Weights:
    """What a method knows before it meets the examples that it is fitted on."""
    if method == "paper":
        return Weights(method)
    if method == "encoder":
        words = _halved(_by_words_alone(corpus))
        return replace(
            EQUAL_SAY,
            antecedent={**words.antecedent, **EQUAL_SAY.antecedent},
            end={**words.end, **EQUAL_SAY.end},
        )
    taught = _taught(corpus)
    antecedent, end = taught.antecedent, taught.end
    if method == "accurate":
        # The transformer cannot teach a ranker that sees its answers, so the two start as partners.
        half = _halved(taught)
        antecedent = {**half.antecedent, **TRANSFORMER, "whole clause: trf share": 3.0}
        end = {**half.end, **TRANSFORMER}
    # The transformer hangs "the percentage of voters who" on the voters, and "which was lucky" on a noun.
    corrections = corpus.written(method, "written_corrections")
    return fit_decisions(
        corrections, Weights(method, antecedent, end, CONFIDENCE), CORRECTION_STIFFNESS[method]
    )


@cache
def _taught(corpus: Corpus) -> Weights:
    examples = [*corpus.taught("hybrid"), *corpus.written("hybrid") * 2]
    return fit_decisions(examples, Weights("hybrid"), TAUGHT_STIFFNESS)


def _by_words_alone(corpus: Corpus) -> Weights:
    """A ranker that sees no parser's choice, so its mistakes are not the network's. It never sees dev."""
    dev = corpus.dev_documents()
    taught = [*corpus.taught("hybrid", lambda text: not is_held_out(text)), *corpus.written("hybrid") * 2]
    weights = fit_decisions(list(map(_without_votes, taught)), Weights("hybrid"), TAUGHT_STIFFNESS)
    labelled = [each for each in corpus.labelled("hybrid") if each.group not in dev]
    return fit_decisions(list(map(_without_votes, labelled)), weights, TAUGHT_STIFFNESS)


def _without_votes(example: Example) -> Example:
    return replace(example, case=Case({"md": replace(example.case.parse, rivals=())}, example.case.opening))


def _halved(weights: Weights) -> Weights:
    antecedent, end = (
        {name: weight / 2 for name, weight in table.items()} for table in (weights.antecedent, weights.end)
    )
    return replace(weights, antecedent=antecedent, end=end)


def fitted(corpus: Corpus, method: Method) -> Weights:
    if method == "encoder":
        # Its network has learned the treebanks' clauses, and is too sure of them to be calibrated there.
        examples = [*corpus.taught(method, is_held_out), *corpus.written(method, "written_corrections")]
    else:
        examples = [*corpus.labelled(method), *plain_examples(corpus, method)]
    return fit(examples, prior(corpus, method))


def plain_examples(corpus: Corpus, method: Method) -> list[Example]:
    """`paper` has no prior, so its confidence meets plain sentences along with the treebanks."""
    return corpus.written(method) if method == "paper" else []


def save(weights: Weights) -> None:
    antecedent, end = (
        {name: weight for name, weight in table.items() if abs(weight) >= NEGLIGIBLE}
        for table in (weights.antecedent, weights.end)
    )
    path = ROOT / "scriptloom" / "engine" / "clauses" / "data" / f"{weights.method}.json"
    content = replace(weights, antecedent=antecedent, end=end).to_json()
    path.write_text(json.dumps(content, indent=0) + "\n", encoding="utf-8")
    print(f"{path.relative_to(ROOT)}: {len(antecedent) + len(end)} weights")


def parse_arguments(description: str | None) -> tuple[Corpus, list[Method]]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("methods", nargs="*", metavar="METHOD", help="all by default")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--cache", type=Path, default=CACHE)
    arguments = parser.parse_args()
    if not set(arguments.methods) <= set(METHODS):
        parser.error(f"the methods are {', '.join(METHODS)}")
    return Corpus(arguments.shared, arguments.cache), arguments.methods or list(METHODS)


def main() -> None:
    corpus, methods = parse_arguments(__doc__)
    for method in methods:
        save(fitted(corpus, method))


if __name__ == "__main__":
    main()
