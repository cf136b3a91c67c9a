"""The treebanks' sentences, with their trees and their relative clauses."""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from scriptloom.engine.clauses.encoder.inputs import follows_space
from scriptloom.engine.clauses.tokens import STRAIGHT_QUOTES
from training.parser.examples import Example, Pointers, is_word, lemma_rule


def read_treebank(shared: Path, part: str) -> list[Example]:
    sys.path.insert(0, str(shared / "bench"))
    clauses = defaultdict(list)
    with (shared / "data" / "relative-clauses" / f"{part}.jsonl").open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            clauses[row["text"]].append(row)
    content = gzip.decompress((shared / "data" / "trees" / f"{part}.conllu.gz").read_bytes()).decode()
    return [_example(block.split("\n"), clauses) for block in content.strip().split("\n\n")]


def _example(lines: list[str], clauses: dict[str, list[dict[str, Any]]]) -> Example:
    text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
    rows = [row for row in (line.split("\t") for line in lines) if row[0].isdigit()]
    _, forms, lemmas, _, tags, _, heads, relations, *_ = map(list, zip(*rows, strict=True))
    spans, end = [], 0
    for form in forms:
        start = max(text.find(form, end), end)
        end = start + len(form)
        spans.append((start, end))
    words = [form.translate(STRAIGHT_QUOTES) for form in forms]
    example = Example(
        words,
        spaced=[follows_space(text, start) for start, _ in spans],
        classes={"tag": tags, "lemma": list(map(lemma_rule, words, lemmas)), "ud": relations},
        heads={"ud": list(map(int, heads))},
    )
    for row in clauses.get(text, ()):
        _add_clause(example, spans, row)
    return example


def _add_clause(example: Example, spans: list[tuple[int, int]], row: dict[str, Any]) -> None:
    scorer = __import__("score_clauses")
    words = {number: span for number, span in enumerate(spans, 1) if is_word(example.words[number - 1])}
    pronoun = next((number for number, span in words.items() if span[0] == row["pronoun_start"]), None)
    antecedents = {at for at, span in words.items() if scorer.right_antecedent(row, {"antecedent": span})}
    if row["kind"] == "clausal":
        antecedents = {0}
    ends = {at for at, span in words.items() if scorer.right_end(row, {"span": span})}
    if pronoun and antecedents and ends:
        example.pronouns[pronoun] = Pointers(frozenset(antecedents), frozenset(ends))
