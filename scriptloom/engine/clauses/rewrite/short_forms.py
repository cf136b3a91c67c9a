"""A pronoun or a surname for a subject that is the subject again. A name never settles a gender."""

import re

from scriptloom.engine.clauses.lexicon import noun_class
from scriptloom.engine.clauses.phrases import is_plural
from scriptloom.engine.clauses.rewrite.names import phrase_start
from scriptloom.engine.clauses.values import Analysis, Word, Words, word_at
from scriptloom.engine.clauses.word_lists import (
    FAMILY_NAMES_WRITTEN_FIRST,
    FEMALE,
    LEADING_PARTICLES,
    MALE,
    PARTITIVES,
    THIRD_PERSON,
)

_GIVEN_AND_FAMILY_NAME = re.compile(
    r"(?:[A-Z][a-z]+ )*?([^\W\d_]{2,}) (?:[A-Z]\. )?([^\W\d_]{3,}(?:-[^\W\d_]+)?)"
)
_SHORT_ENOUGH = 2


def short_form(
    analysis: Analysis, head: int, mention: str, between: Words, *, is_person: bool, always: bool = False
) -> str:
    """Or else the mention. `between` are the words that the reader meets between the two subjects.

    Unless `always`, a short definite mention is kept, as it reads no worse than a pronoun.
    """
    words = analysis.words
    pronoun = _pronoun(words, head, is_person=is_person)
    is_wordy = always or len(mention.split()) > _SHORT_ENOUGH or mention.startswith(("this ", "these "))
    if pronoun and is_wordy and not any(_could_be(word, pronoun) for word in between):
        return pronoun
    return _surname(analysis, head, mention) or mention


def _pronoun(words: Words, head: int, *, is_person: bool) -> str:
    word = words[head]
    if is_plural(word):
        return "" if word.is_name else "they"
    # A title or the noun itself may tell the gender. "King" in "Ada King" is neither.
    telling = words[phrase_start(words, head)] if word.is_name else word
    is_owned_name = word.is_name and any(
        each.tag == "POS" for each in words[phrase_start(words, head) : head]
    )
    if telling.lower in MALE | FEMALE and not is_owned_name and (word.entity == "PERSON" or not word.is_name):
        return "he" if telling.lower in MALE else "she"
    # "The rest" and "the majority" may be people.
    is_thing = noun_class(word) not in ("person", "group", "animal", "none") and word.lemma not in PARTITIVES
    return "it" if is_thing and not is_person else ""


def _could_be(word: Word, pronoun: str) -> bool:
    if word.lower in THIRD_PERSON:
        return word.tag == "PRP"
    # After "is" a noun only describes the subject.
    if not word.is_noun or word.entity in ("DATE", "TIME") or word.relation == "attr":
        return False
    if pronoun == "they":
        return word.is_plural or noun_class(word) == "group"
    if pronoun == "it":
        return not word.is_plural and noun_class(word) != "person"
    return not word.is_plural and noun_class(word) in ("person", "none")


def _surname(analysis: Analysis, head: int, mention: str) -> str:
    """Only of a plain given name and family name, which nobody else in the text has."""
    words, name = analysis.words, _GIVEN_AND_FAMILY_NAME.fullmatch(mention)
    if not name or words[head].entity != "PERSON" or not (name[1].istitle() and name[2][0].isupper()):
        return ""
    given = next((word for word in words[:head] if word.text == name[1]), words[head])
    is_titled = given.entity != "PERSON" or given.lower in MALE | FEMALE | LEADING_PARTICLES
    # Of three names, the last two may both be the family's.
    is_titled |= word_at(words, words.index(given) - 1).entity == "PERSON"
    is_shared = (
        name[2] in analysis.shared_surnames
        or analysis.text.count(name[2]) > 1
        or re.search(rf"\w {name[2]}", analysis.following)
    )
    is_numeral = name[2].isupper()
    return (
        "" if is_titled or is_shared or is_numeral or given.lower in FAMILY_NAMES_WRITTEN_FIRST else name[2]
    )
