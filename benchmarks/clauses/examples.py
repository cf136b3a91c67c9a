"""The clauses that the weights are fitted on and judged by."""

import json
import shelve
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.clauses.marked_sentences import read_marked
from benchmarks.clauses.unlabelled_text import sentences_with_pronouns
from scriptloom.engine.clauses.decisions import PARSERS, Case
from scriptloom.engine.clauses.fit import Example
from scriptloom.engine.clauses.openings import find_openings, open_at
from scriptloom.engine.clauses.parses import Size, parse_with_each
from scriptloom.engine.clauses.ranker.trees import namesakes, view_of
from scriptloom.engine.clauses.trees import Parse
from scriptloom.engine.clauses.values import Method, index_at
from scriptloom.engine.progress import tracking

Row = dict[str, Any]
ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache" / "parses"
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
            if size == "encoder":  # Quick, and changed by every training.
                for text, parsed in zip(parses, parse_with_each(list(parses), [size]), strict=True):
                    parses[text] |= parsed
                continue
            with shelve.open(str(self.cache / size)) as store:
                # Sentences of like length waste no padding.
                missing = sorted((text for text in parses if text not in store), key=len)
                with tracking(range(0, len(missing), BATCH), f"Parsing with {size}") as starts:
                    for batch in (missing[start : start + BATCH] for start in starts):
                        for text, parsed in zip(batch, parse_with_each(batch, [size]), strict=True):
                            store[text] = parsed[size]
                for text in parses:
                    parses[text][size] = store[text]
        return parses

    def dev_documents(self) -> set[str]:
        return {json.loads(line)["doc"] for line in self._lines("dev.jsonl")}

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

    def written(self, method: Method, name: str = "written_examples") -> list[Example]:
        sentences = read_marked(name)
        parses = self.parses([each.text for each in sentences], PARSERS[method])
        examples = []
        for marked in sentences:
            words = next(iter(parses[marked.text].values())).words
            case = _case(parses[marked.text], words[marked.pronoun(words)].start)
            examples.append(Example(case, marked.heads(words), frozenset({marked.last(words)}), marked.line))
        return examples

    def taught(self, method: Method, wanted: Callable[[str], bool] = bool) -> Iterator[Example]:
        """The clauses of the `wanted` unlabelled sentences, labelled by the transformer."""
        texts = list(filter(wanted, sentences_with_pronouns(self.folder)))
        parses = self.parses(texts, PARSERS[method])
        for text, teacher in self.parses(texts, ["trf"]).items():
            for pronoun, heads, last in readings(teacher["trf"]):
                case = _case(parses[text], teacher["trf"].words[pronoun].start)
                yield Example(case, heads, frozenset({last}), text)

    def _lines(self, name: str) -> list[str]:
        return (self.folder / name).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def readings(parse: Parse) -> Iterator[tuple[int, frozenset[int | None], int]]:
    """Each clause by the tree alone: its pronoun, the words that count as its antecedent, its last word."""
    for opening in find_openings(parse.words):
        reading = view_of("", parse, opening).best
        if not opening.joined and reading.head < opening.start:
            is_whole = parse.words[reading.head].is_verb
            heads = {None} if is_whole else namesakes(reading.tree, reading.head, opening.start)
            yield opening.pronoun, frozenset(heads), reading.last


def _case(parses: dict[Size, Parse], offset: int) -> Case:
    words = next(iter(parses.values())).words
    pronoun = index_at(words, offset)
    found = (opening for opening in find_openings(words) if opening.pronoun == pronoun)
    return Case(parses, next(found, open_at(words, pronoun)))
