"""Model-written sentences, each with its {antecedent} and its <clause> marked."""

import re
from dataclasses import dataclass
from pathlib import Path

from scriptloom.engine.clauses.values import Words, index_at, last_word_before


@dataclass(frozen=True)
class Marked:
    """The methods give indices of words."""

    line: str

    @property
    def text(self) -> str:
        return _unmarked(self.line)

    def pronoun(self, words: Words) -> int:
        return self._indices(words, r"<[^>]*?\bwh")[0]

    def heads(self, words: Words) -> frozenset[int | None]:
        return frozenset(self._indices(words, "}") or [None])

    def last(self, words: Words) -> int:
        return last_word_before(words, self._indices(words, ">")[0] + 1)

    def _indices(self, words: Words, pattern: str) -> list[int]:
        ends = (match.end() for match in re.finditer(pattern, self.line))
        return [index_at(words, len(_unmarked(self.line[:end])) - 1) for end in ends]


def read_marked(name: str) -> list[Marked]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [Marked(line) for line in lines[1:]]


def _unmarked(line: str) -> str:
    return re.sub("[{}<>]", "", line)
