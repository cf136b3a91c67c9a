"""Each method's figures, cross-validated by document over train.jsonl and dev.jsonl.

Run: python -m benchmarks.clauses.accuracy [METHOD...] [--shared FOLDER]. Exits 1 if a target is missed.
Needs the `accurate` extra, except for `paper`. `encoder` has learned train.jsonl, so it is scored on
dev.jsonl alone, with its shipped weights. The measures are those of score_clauses.py.
"""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import mean

from benchmarks.clauses.examples import Corpus, Row
from benchmarks.clauses.fit_weights import parse_arguments, plain_examples, prior
from scriptloom.engine.clauses.analysis import judge
from scriptloom.engine.clauses.decisions import PARSERS, decide
from scriptloom.engine.clauses.fit import fit, fit_decisions, folds
from scriptloom.engine.clauses.openings import open_at
from scriptloom.engine.clauses.paper.attachment import favoured
from scriptloom.engine.clauses.phrases import appositive_chain, chunk_before
from scriptloom.engine.clauses.segmentation import segment
from scriptloom.engine.clauses.values import THRESHOLDS, Method, index_at
from scriptloom.engine.clauses.weights import Weights, shipped_weights
from scriptloom.engine.clauses.whole_text import by_line

Pair = tuple[Row, Row | None]

FOLDS = 10
MEASURES = ("antecedent", "boundary", "both", "surer half", "split", "right if split")
TARGETS = {
    "encoder": (0, 0, 75, 0, 55, 90),
    "hybrid": (84, 85, 66, 85, 100 / 3, 90),
    "accurate": (90, 91, 79, 91, 50, 90),
    "paper": (0,) * 6,
}


def is_scored(row: Row) -> bool:
    return row["kind"] == "nominal" and row["pronoun"] in ("who", "which")


def cross_validate(corpus: Corpus, method: Method) -> Iterator[Pair]:
    """Each held-out sentence goes the whole way of `simplify --lines`, with weights that never saw it."""
    for weights, documents in _held_out(corpus, method):
        rows = [row for row in corpus.rows if row["doc"] in documents and is_scored(row)]
        parts = {row["text"]: list(segment(row["text"], lines=True)) for row in rows}
        parses = corpus.parses([part.text for each in parts.values() for part in each], PARSERS[method])
        for row in rows:
            sentences = (
                judge(part, parses[part.text], weights, THRESHOLDS[method]) for part in parts[row["text"]]
            )
            (line,) = by_line(row["text"], sentences)
            found = (clause.to_json() for clause in line.clauses if clause.pronoun[0] == row["pronoun_start"])
            yield row, next(found, None)


def _held_out(corpus: Corpus, method: Method) -> Iterator[tuple[Weights, set[str]]]:
    """Weights, with documents that they never saw."""
    if method == "encoder":
        yield shipped_weights(method), corpus.dev_documents()
        return
    start, written = prior(corpus, method), plain_examples(corpus, method)
    for kept, held_out in folds(corpus.labelled(method), FOLDS):
        yield fit([*kept, *written], start), {example.group for example in held_out}


def report(corpus: Corpus, pairs: Sequence[Pair]) -> dict[str, float]:
    scorer = corpus.scorer
    loose = [pair for pair in pairs if not pair[0]["restrictive"]]
    by_confidence = sorted(loose, key=lambda pair: -pair[1]["confidence"] if pair[1] else 1)
    measures = {
        "found": (pairs, lambda _, clause: clause is not None),
        "antecedent": (pairs, scorer.right_antecedent),
        "boundary": (loose, scorer.right_end),
        "both": (loose, scorer.right),
        "surer half": (by_confidence[: len(loose) // 2], scorer.right),
        "split": (loose, scorer.split),
        "right if split": ([pair for pair in loose if scorer.split(*pair)], scorer.right),
        "restrictive split": ([pair for pair in pairs if scorer.bare(pair[0])], scorer.split),
    }
    figures = {name: scorer.report(name, *measure) for name, measure in measures.items()}
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.8), (0.8, 0.9), (0.9, 1.01)):
        band = [(row, clause) for row, clause in pairs if clause and low <= clause["confidence"] < high]
        if band:
            claimed = 100 * mean(clause["confidence"] for _, clause in band)
            scorer.report(f"both right, where the mean confidence is {claimed:.0f}", band, scorer.right)
    return figures


def report_paper(corpus: Corpus, pairs: Sequence[Pair]) -> None:
    """The rows of the paper's own tables, with its baselines."""
    scorer, plain = corpus.scorer, _without_extra_rules(corpus)
    for pronoun in ("who", "which"):
        own = [pair for pair in pairs if pair[0]["pronoun"] == pronoun]
        prepositions = [pair for pair in own if pair[0]["np1_prep_np2"]]
        appositives = [pair for pair in own if pair[0]["appositive"]]
        loose = [pair for pair in own if not pair[0]["restrictive"]]
        for title, subset, holds in (
            ("NP1 Prep NP2, Winnow", prepositions, lambda row, _: plain[row["id"]]),
            ("NP1 Prep NP2, with the extra rules", prepositions, scorer.right_antecedent),
            ("NP1 Prep NP2, always local", prepositions, lambda row, _: row["attachment"] == "local"),
            ("NP1 Prep NP2, by the preposition", prepositions, _preposition_is_right),
            ("appositives", appositives, scorer.right_antecedent),
            ("appositives, always the first", appositives, partial(_first_phrase_is_right, corpus)),
            ("boundaries", loose, scorer.right_end),
            (
                "boundaries, later comma",
                [pair for pair in loose if pair[0]["boundary_ambiguous"]],
                scorer.right_end,
            ),
        ):
            scorer.report(f"{pronoun}: {title}", subset, holds)


def _without_extra_rules(corpus: Corpus) -> dict[str, bool]:
    examples = corpus.labelled("paper")
    ids = {id(example): row["id"] for example, row in zip(examples, corpus.rows, strict=True)}
    right = {}
    for kept, held_out in folds(examples, FOLDS):
        weights = fit_decisions(kept, Weights("paper"))
        for example in held_out:
            right[ids[id(example)]] = decide(example.case, weights, extra_rules=False).head in example.heads
    return right


def _preposition_is_right(row: Row, _: Row | None) -> bool:
    return row["attachment"] == (favoured(row["prep"]["text"].lower(), row["pronoun"]) or "local")


def _first_phrase_is_right(corpus: Corpus, row: Row, _: Row | None) -> bool:
    words = corpus.parses([row["text"]], ["md"])[row["text"]]["md"].words
    last = chunk_before(words, open_at(words, index_at(words, row["pronoun_start"])).before + 1)
    first = last and words[appositive_chain(words, last)[0][-1].head].span
    return corpus.scorer.right_antecedent(row, {"antecedent": first})


def main() -> None:
    corpus, methods = parse_arguments(__doc__)
    missed = []
    for method in methods:
        print(f"\n{method}")
        pairs = list(cross_validate(corpus, method))
        figures = report(corpus, pairs)
        if method == "paper":
            report_paper(corpus, pairs)
        missed += [
            f"{method}: {name}"
            for name, least in zip(MEASURES, TARGETS[method], strict=True)
            if figures[name] < least
        ]
        missed += [f"{method}: a restrictive clause was split"] * bool(figures["restrictive split"])
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
