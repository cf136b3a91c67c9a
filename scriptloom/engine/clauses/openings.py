"""Finding where relative clauses open, and whether punctuation sets them off."""

import re
from dataclasses import dataclass, replace

from scriptloom.engine.clauses.lexicon import could_be_finite
from scriptloom.engine.clauses.punctuation import DASHES, QUOTES
from scriptloom.engine.clauses.values import Words, word_at
from scriptloom.engine.clauses.word_lists import (
    ASIDES,
    ASKING,
    CONJUNCTIONS,
    FIRST_OF_TWO_PREPOSITIONS,
    RELATIVE_PRONOUNS,
)

HAS_PRONOUN = re.compile(r"(?<![^\W_])wh(?:o|ich|om|ose)(?![^\W_])", re.IGNORECASE)

_LONGEST_LEAD = 7


@dataclass(frozen=True, slots=True)
class Opening:
    """The first words of a clause. All numbers are indices of words."""

    pronoun: int
    start: int
    """Before the pronoun in "in which" and "two of whom"."""
    before: int
    """The last word before the clause and the punctuation or conjunction that leads to it."""
    mark: str
    """What sets the clause off: a comma, a bracket, a dash or nothing."""
    joined: bool
    """A conjunction leads to it, as in ", and who"."""
    restrictive: bool


def find_openings(words: Words) -> list[Opening]:
    """Every clause with who, which, whom or whose, other than questions."""
    openings: list[Opening] = []
    for index, word in enumerate(words):
        if word.lower not in RELATIVE_PRONOUNS:
            continue
        opening = open_at(words, index)
        if opening.joined and openings:
            openings.append(replace(opening, restrictive=openings[-1].restrictive))
        elif _is_relative(words, opening):
            openings.append(opening)
    return openings


def open_at(words: Words, pronoun: int) -> Opening:
    start = _start(words, pronoun)
    before = start - 1
    joined = word_at(words, before).lower in CONJUNCTIONS
    before -= joined
    mark = ""
    while before >= 0 and words[before].is_punctuation:
        text = words[before].text
        if text in (")", "]"):
            break
        mark = mark or ("-" if text in DASHES else text if text in (",", "(") else "")
        before -= 1
    # The comma of "Those, however, who cheat" belongs to the aside.
    closes_aside = word_at(words, before).lower in ASIDES and word_at(words, before - 1).text == ","
    return Opening(pronoun, start, before, mark, joined, restrictive=not mark or closes_aside)


def joins_another(words: Words, index: int) -> bool:
    """Whether "and who" or "but for which" starts here."""
    following = word_at(words, index + 1 + (word_at(words, index + 1).tag in ("IN", "TO")))
    return word_at(words, index).lower in CONJUNCTIONS and following.lower in RELATIVE_PRONOUNS


def clause_verb(words: Words, opening: Opening) -> int | None:
    """The first verb after the pronoun that could be the clause's own."""
    following = range(opening.pronoun + 1, min(opening.pronoun + 30, len(words)))
    first, second = word_at(words, opening.pronoun + 1), word_at(words, opening.pronoun + 2)
    if words[opening.pronoun].lower != "whose" and first.tag in ("VB", "VBN"):
        return opening.pronoun + 1
    if (
        words[opening.pronoun].lower != "whose"
        and first.is_noun
        and could_be_finite(first)
        and second.tag in (",", ".", "DT", "PRP$")
    ):
        return opening.pronoun + 1
    return next((index for index in following if words[index].is_finite), None)


def verb_number(words: Words, opening: Opening) -> str:
    """ "singular" or "plural", if the pronoun is the subject of a verb that shows it; else nothing."""
    verb = clause_verb(words, opening)
    if verb is None or opening.start < opening.pronoun or words[opening.pronoun].lower in ("whose", "whom"):
        return ""
    if not all(word.tag == "RB" for word in words[opening.pronoun + 1 : verb]):
        return ""
    if words[verb].tag == "VBZ" or words[verb].lower == "was":
        return "singular"
    shows_plural = words[verb].tag == "VBP" and not words[verb].lower.endswith(("t", "ed"))
    return "plural" if shows_plural or words[verb].lower == "were" else ""


def _start(words: Words, pronoun: int) -> int:
    preposition = word_at(words, pronoun - 1)
    if preposition.tag not in ("IN", "TO") and preposition.lower not in ("following", "including"):
        return pronoun
    if words[pronoun].lower in ("who", "that") and preposition.lower != "of":
        return pronoun
    start = pronoun - 1
    if word_at(words, start - 1).lower in FIRST_OF_TWO_PREPOSITIONS and preposition.lower in ("to", "of"):
        return start - 1
    if preposition.lower != "of":
        return start
    for index in range(start - 1, max(start - _LONGEST_LEAD, 0), -1):
        word = words[index]
        if word.text in (",", "(", ";") or word.lower in CONJUNCTIONS or _is_dash(words, index):
            return index + 1 if _leads_clause(words, index + 1, pronoun) else start
        if word.is_finite or word.lower in RELATIVE_PRONOUNS:
            break
    return start


def _leads_clause(words: Words, first: int, pronoun: int) -> bool:
    """True of ", the roof of which leaks" and ", two of which I read"; not of ", a man of whom I heard"."""
    following = word_at(words, pronoun + 1)
    is_amount = not words[pronoun - 2].is_noun or words[pronoun - 2].lower in ("none", "half", "%", "percent")
    ends_subject = could_be_finite(following) and not word_at(words, pronoun + 2).is_finite
    return is_amount or ends_subject or following.is_verb or following.tag == "RB" or words[first].tag == "IN"


def _is_dash(words: Words, index: int) -> bool:
    return words[index].text in DASHES and words[index].tag != "HYPH"


def _is_relative(words: Words, opening: Opening) -> bool:
    if opening.before < 0 or opening.pronoun == len(words) - 1:
        return False
    pronoun, previous = words[opening.pronoun], words[opening.before]
    if pronoun.text[0].isupper() and pronoun.is_name:
        return False
    if _parser_sees_clause(words, opening):
        return True
    if opening.joined or (words[opening.start - 1].lower in QUOTES and pronoun.text[0].isupper()):
        return False
    if opening.mark:
        return any(word.is_noun or word.is_verb or word.tag == "PRP" for word in words[: opening.start])
    if any(word.lemma in ASKING for word in words[max(opening.before - 1, 0) : opening.before + 1]):
        return False
    return previous.is_noun or previous.tag in ("CD", "DT", "-RRB-")


def _parser_sees_clause(words: Words, opening: Opening) -> bool:
    index = opening.pronoun
    for _ in range(_LONGEST_LEAD):
        index = words[index].head
        if index < opening.start:
            return False
        if words[index].relation == "relcl" and words[index].head < opening.start:
            return True
    return False
