"""What was done to a text, in one line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from scriptloom.engine.clauses.values import Sentence

_WORD = re.compile(r"\w\S*")
_REASONS_SHOWN = 3


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


@dataclass(slots=True)
class Summary:
    """A sentence is held back if something to split was found in it, and it stayed as it was."""

    sentences: int = 0
    words: int = 0
    sentences_after: int = 0
    words_after: int = 0
    split: int = 0
    held_back: Counter[str] = field(default_factory=Counter)

    def counting(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if words := count_words(sentence.text):
                self.sentences += 1
                self.words += words
                self.sentences_after += len(sentence.sentences)
                self.words_after += count_words(sentence.simplified)
                if sentence.simplified != sentence.text:
                    self.split += 1
                elif reason := reason_held_back(sentence):
                    self.held_back[reason] += 1
            yield sentence

    def __str__(self) -> str:
        if not self.sentences:
            return "Nothing was split: there is no prose to read."
        before, after = self.words / self.sentences, self.words_after / self.sentences_after
        line = (
            f"Split {self.split:,} of {self.sentences:,} sentence{'s' * (self.sentences > 1)}; "
            f"mean length {before:.1f} words before, {after:.1f} after; {self.held_back.total():,} held back"
        )
        if not self.held_back:
            return f"{line}." if self.split else f"{line}. No sentence has a clause of a kind that is split."
        commonest = self.held_back.most_common(_REASONS_SHOWN)
        reasons = [f"{number:,} because {reason}" for reason, number in commonest]
        if others := self.held_back.total() - sum(number for _, number in commonest):
            reasons.append(f"{others:,} for other reasons")
        return f"{line} ({'; '.join(reasons)})."


def reason_held_back(sentence: Sentence) -> str | None:
    """A restrictive clause is never split, so any other clause's reason says more."""
    loose = [clause.reason for clause in sentence.clauses if not clause.restrictive]
    others = [each.reason for each in sentence.constructions] + [each.reason for each in sentence.clauses]
    return next(filter(None, [*loose, *others]), None)
