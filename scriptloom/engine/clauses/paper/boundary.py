"""The published rules for where a clause ends."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from scriptloom.engine.clauses.openings import Opening, clause_verb
from scriptloom.engine.clauses.punctuation import DASHES
from scriptloom.engine.clauses.values import Words, last_word_before, word_at
from scriptloom.engine.clauses.word_lists import CONJUNCTIONS, RELATIVE_PRONOUNS

Verdict = Literal["go on", "end", "undecided"]


@dataclass(frozen=True, slots=True)
class Boundary:
    last: int
    rule: str


def find_end(words: Words, opening: Opening) -> Boundary:
    """The paper treats only clauses after a comma. Others end at their closing mark or at the next verb."""
    limit = _limit(words, opening)
    if opening.mark != ",":
        return Boundary(last_word_before(words, limit), "no opening comma")
    commas = [index for index in range(opening.pronoun + 2, limit - 1) if words[index].text == ","]
    verdicts = {comma: judge_comma(words, opening, comma) for comma in commas}
    for wanted in ("end", "undecided"):
        for comma, verdict in verdicts.items():
            if verdict == wanted:
                return Boundary(last_word_before(words, comma), wanted)
    return Boundary(last_word_before(words, limit), "go on" if commas else "no comma")


def judge_comma(words: Words, opening: Opening, comma: int) -> Verdict:
    before, following = words[comma - 1], word_at(words, comma + 1)
    stretch = list(takewhile(lambda word: word.text != ",", words[comma + 1 : comma + 60]))
    pronoun = words[opening.pronoun].lower
    if following.lower in CONJUNCTIONS:
        return "end" if word_at(words, comma + 2).lower == pronoun else "undecided"
    if not any(word.is_verb for word in stretch):
        return "go on"
    first_of_group = next(word for word in stretch if word.tag != "RB")
    if first_of_group.is_verb:
        return "go on" if first_of_group.tag in ("VBN", "VBG") else "end"
    if before.tag[:2] == following.tag[:2] and before.tag[:2] in ("JJ", "RB"):
        return "go on"
    return "go on" if following.lower in (RELATIVE_PRONOUNS - {pronoun}) | {"when", "where"} else "undecided"


def _limit(words: Words, opening: Opening) -> int:
    verb = clause_verb(words, opening) or opening.pronoun + 1
    depth = 0
    for index in range(opening.pronoun + 2, len(words)):
        word = words[index]
        depth += (word.text == "(") - (word.text == ")")
        closes_dash = opening.mark == "-" and word.text in DASHES and word.tag != "HYPH"
        if depth < 0 or (depth == 0 and (word.text == ";" or closes_dash)):
            return index
        if not opening.mark and index > verb and depth == 0:
            is_next_verb = word.is_finite and words[index - 1].tag not in ("CC", "WDT", "WP", "PRP")
            if word.text == "," or is_next_verb:
                return index
    return len(words)
