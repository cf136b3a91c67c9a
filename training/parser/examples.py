"""A sentence with whatever is known about it. Words count from 1, and 0 stands for the root."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Pointers:
    """The words that count as a relative pronoun's antecedent, and as the end of its clause."""

    antecedents: frozenset[int]
    """Just 0 if the clause is about a whole clause."""
    ends: frozenset[int]


@dataclass
class Example:
    words: list[str]
    spaced: list[bool]
    """Whether a space precedes each word."""
    classes: dict[str, list[str]] = field(default_factory=dict)
    """For each word its tag, lemma rule, entity or relation."""
    heads: dict[str, list[int]] = field(default_factory=dict)
    """By scheme: `ud` is the treebanks', and `spacy` that of spaCy's English pipelines."""
    pronouns: dict[int, Pointers] = field(default_factory=dict)


def lemma_rule(word: str, lemma: str) -> str:
    """How many letters to cut from the word and what to add, such as `3 y` for "studies"."""
    word, lemma = word.lower(), lemma.lower()
    shared = 0
    while shared < min(len(word), len(lemma)) and word[shared] == lemma[shared]:
        shared += 1
    return f"{len(word) - shared} {lemma[shared:]}"


def is_word(text: str) -> bool:
    return any(character.isalnum() or character in "%$£€&+#°" for character in text)
