"""What WordNet knows of a word. A noun's class is that of its commonest sense."""

import gzip
import json
from functools import cache
from importlib.resources import files
from typing import Any

from scriptloom.engine.clauses.values import Word
from scriptloom.engine.clauses.word_lists import PERSONAL_PRONOUNS, WORDS_BY_TAG

ANIMATE = frozenset({"person", "group", "animal"})

_CLASS_OF_ENTITY = {
    "PERSON": "person",
    "NORP": "person",
    "ORG": "group",
    "GPE": "entity",
    "LOC": "entity",
    "FAC": "entity",
    "PRODUCT": "entity",
    "EVENT": "act",
    "WORK_OF_ART": "abstraction",
    "DATE": "abstraction",
    "MONEY": "possession",
}
_TAGS = {word: tag for tag, words in WORDS_BY_TAG.items() for word in words.split()}


def noun_class(word: Word) -> str:
    """One of person, group, animal, possession, entity, act, abstraction and none."""
    if word.lower in PERSONAL_PRONOUNS:
        return "person"
    if word.is_name or word.tag == "CD":
        return _CLASS_OF_ENTITY.get(word.entity, "none")
    return dictionary_class(word)


def dictionary_class(word: Word) -> str:
    """The class of the word itself, even as part of a name: "University" is a group."""
    table = _classes()
    return table.get(word.lemma) or table.get(word.lower) or table.get(word.lower.removesuffix("s"), "none")


def is_listed(lemma: str, *, verb: bool) -> bool:
    return lemma in (_entries("verbs") if verb else _classes())


def could_be_finite(word: Word) -> bool:
    """Taggers often take the verb after a clause for a noun or a participle: "Ada, who …, sings"."""
    if word.is_finite or word.tag in ("VB", "VBN"):
        return True
    stems = {word.lower, word.lemma, word.lower.removesuffix("s")}
    return word.is_noun and word.text.islower() and not stems.isdisjoint(_entries("verbs"))


def guess_tag(text: str, previous_tag: str) -> str:
    """A Penn Treebank tag from the word's form and the tag before it."""
    lower = text.lower()
    if lower in _TAGS or not text[0].isalnum():
        return _TAGS.get(lower, text)
    if text[0].isdigit():
        return "CD"
    if text[0].isupper() and (previous_tag or lower.removesuffix("s") not in _classes()):
        return "NNP"
    if lower.endswith("ly"):
        return "RB"
    is_noun = lower in _classes() or lower.removesuffix("s") in _classes()
    if previous_tag not in ("", "DT", "PRP$", "JJ", "IN", "POS", "CD"):
        if lower.endswith("ed"):
            return "VBD"
        follows_subject = previous_tag in ("WDT", "WP", "PRP", "MD", ",", "NNP", "NNS")
        if lower.removesuffix("s") in _entries("verbs") and (follows_subject or not is_noun):
            return "VBZ" if lower.endswith("s") else "VBP"
    if not is_noun:
        return "JJ"
    return "NNS" if lower.endswith("s") and not lower.endswith("ss") else "NN"


def is_set_phrase(adjective: Word, noun: Word) -> bool:
    """As "high school" is, which is no school that is high."""
    return f"{adjective.lower}_{noun.lemma}" in _entries("phrases")


@cache
def _classes() -> dict[str, str]:
    return {noun: name for name, nouns in _lexicon()["nouns"].items() for noun in nouns.split()}


@cache
def _entries(kind: str) -> frozenset[str]:
    return frozenset(_lexicon()[kind].split())


@cache
def _lexicon() -> Any:
    return json.loads(gzip.decompress(files(__package__).joinpath("data/lexicon.json.gz").read_bytes()))
