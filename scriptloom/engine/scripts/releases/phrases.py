"""Finding phrases in texts, whatever their case and punctuation."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> tuple[str, ...]:
    """`Call Anna!` and `call_anna` have the same."""
    return tuple(WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_word: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        for phrase in phrases:
            if words := words_of(phrase):
                self._by_first_word[words[0]].setdefault(words, phrase)

    def found_in(self, text: str) -> list[str]:
        """Those that the text has as whole words, each as it was given."""
        words = words_of(text) if self._by_first_word else ()
        return [
            phrase
            for start, word in enumerate(words)
            for sought, phrase in self._by_first_word.get(word, {}).items()
            if words[start : start + len(sought)] == sought
        ]
