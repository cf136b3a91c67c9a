"""The clauses that the weights are fitted on and judged by."""

import json
import re
import shelve
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.clauses.unlabelled_text import gensim_sentences
from scriptloom.engine.clauses.decisions import PARSERS, Case
from scriptloom.engine.clauses.fit import Example
from scriptloom.engine.clauses.openings import find_openings, open_at
from scriptloom.engine.clauses.parses import Parse, Size, parse_with_each
from scriptloom.engine.clauses.ranker.trees import namesakes, view_of
from scriptloom.engine.clauses.values import Method, index_at, last_word_before
from scriptloom.engine.progress import tracking

Row = dict[str, Any]
BATCH = 64


class Corpus:
    """The data, with its parses kept in `cache`. Delete that folder after a change to the parsing."""

    def __init__(self, shared: Path, cache: Path) -> None:
        self.folder, self.cache = shared / "data" / "relative-clauses", cache
        if not self.folder.is_dir():
            sys.exit(f"{self.folder} is missing; name the corpora's folder with --shared")
        cache.mkdir(parents=True, exist_ok=True)
        sys.path.insert(0, str(shared / "bench"))
        self.scorer = __import__("score_clauses")
        lines = [line for name in ("train", "dev") for line in self._lines(f"{name}.jsonl")]
        self.rows: list[Row] = [row for row in map(json.loads, lines) if row["pronoun"] != "that"]

    def parses(self, texts: Sequence[str], sizes: Sequence[Size]) -> dict[str, dict[Size, Parse]]:
        parses: dict[str, dict[Size, Parse]] = {text: {} for text in texts}
        for size in sizes:
            with shelve.open(str(self.cache / size)) as store:
                missing = [text for text in parses if text not in store]
                with tracking(range(0, len(missing), BATCH), f"Parsing with {size}") as starts:
                    for batch in (missing[start : start + BATCH] for start in starts):
                        for text, parsed in zip(batch, parse_with_each(batch, [size]), strict=True):
                            store[text] = parsed[size]
                for text in parses:
                    parses[text][size] = store[text]
        return parses

    def labelled(self, method: Method) -> list[Example]:
        """The treebanks' clauses, grouped by document."""
        parses = self.parses([row["text"] for row in self.rows], PARSERS[method])
        examples = []
        for row in self.rows:
            case = _case(parses[row["text"]], row["pronoun_start"])
            words = list(enumerate(case.words))
            heads = {at for at, word in words if self.scorer.right_antecedent(row, {"antecedent": word.span})}
            ends = {at for at, word in words if self.scorer.right_end(row, {"span": word.span})}
            right_heads = frozenset({None} if row["kind"] == "clausal" else heads)
            examples.append(Example(case, right_heads, frozenset(ends), row["doc"]))
        return examples

    def written(self, method: Method) -> list[Example]:
        lines = Path(__file__).with_name("written_examples.txt").read_text(encoding="utf-8").splitlines()[1:]
        parses = self.parses([_unmarked(line) for line in lines], PARSERS[method])
        return [_written_example(line, parses[_unmarked(line)]) for line in lines]

    def taught(self) -> Iterator[Example]:
        """Unlabelled clauses as the transformer reads them. Every third line is kept back for reading."""
        lines = [line for number, line in enumerate(self._lines("unlabelled.txt")) if number % 3]
        for text, parses in self.parses([*lines, *gensim_sentences()], ("trf", "md")).items():
            words = parses["trf"].words
            for opening in find_openings(words):
                reading = view_of("trf", parses["trf"], opening).best
                if not opening.joined and reading.head < opening.start:
                    heads = namesakes(reading.tree, reading.head, opening.start)
                    case = _case({"md": parses["md"]}, words[opening.pronoun].start)
                    right_heads = frozenset({None} if words[reading.head].is_verb else heads)
                    yield Example(case, right_heads, frozenset({reading.last}), text)

    def _lines(self, name: str) -> list[str]:
        return (self.folder / name).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def _case(parses: dict[Size, Parse], offset: int) -> Case:
    words = next(iter(parses.values())).words
    pronoun = index_at(words, offset)
    found = (opening for opening in find_openings(words) if opening.pronoun == pronoun)
    return Case(parses, next(found, open_at(words, pronoun)))


def _unmarked(line: str) -> str:
    return re.sub("[{}<>]", "", line)


def _written_example(line: str, parses: dict[Size, Parse]) -> Example:
    def offsets(pattern: str) -> list[int]:
        return [len(_unmarked(line[: match.end()])) - 1 for match in re.finditer(pattern, line)]

    case = _case(parses, offsets(r"<[^>]*?\bwh")[0])
    heads = frozenset(index_at(case.words, offset) for offset in offsets("}")) or frozenset({None})
    last = last_word_before(case.words, index_at(case.words, offsets(">")[0]) + 1)
    return Example(case, heads, frozenset({last}), line)
