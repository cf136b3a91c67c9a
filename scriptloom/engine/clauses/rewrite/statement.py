"""The order of words that turns a clause into a sentence."""

import re

from scriptloom.engine.clauses.openings import clause_verb
from scriptloom.engine.clauses.rewrite.gaps import find_gap, has_own_subject
from scriptloom.engine.clauses.rewrite.located_clause import Placed, UnsplittableError
from scriptloom.engine.clauses.rewrite.second_mention import second_mention
from scriptloom.engine.clauses.values import Span, Words, word_at
from scriptloom.engine.clauses.word_lists import (
    AFTER_WHICH,
    AS_OBJECT,
    AS_OWNER,
    PARTITIVES,
    RELATIVE_PRONOUNS,
    SETS_THE_SCENE,
)

Piece = str | Span
"""New words, or a stretch of the sentence."""

_SHORT_CLAUSE = 9
_ADVERBS = {"where": "there", "when": "then"}


def statement_pieces(placed: Placed, *, goes_first: bool = False) -> list[Piece]:
    words, opening = placed.analysis.words, placed.opening
    pronoun = words[opening.pronoun]
    if opening.before < 0 or placed.last <= opening.pronoun:
        raise UnsplittableError("the clause must have words before it and words after its pronoun")
    if placed.head is not None and placed.head > opening.before:
        raise UnsplittableError("the antecedent must stand before the clause")
    if pronoun.lower in _ADVERBS:
        return [_ADVERBS[pronoun.lower], (pronoun.end, placed.end)]
    if pronoun.lower not in RELATIVE_PRONOUNS | {"that"}:
        raise UnsplittableError(f'"{pronoun.text}" is no relative pronoun')

    phrase, last_of_phrase = _relative_phrase(placed, goes_first)
    if last_of_phrase >= placed.last:
        raise UnsplittableError("the clause has no verb")
    body = last_of_phrase + 1
    if words[opening.start].tag in ("IN", "TO", "VBG") and opening.start < opening.pronoun:
        return _with_preposition(placed, phrase, body)
    if not has_own_subject(words, body, placed.last):
        return _with_subject(placed, phrase, body)
    if words[body].is_punctuation and words[body].text != '"':
        raise UnsplittableError("an aside stands between the pronoun and the subject of the clause")
    gap = find_gap(words, opening, body, placed.last)
    if isinstance(phrase[0], str) and not words[gap + 1 if gap < placed.last else gap].is_finite:
        phrase[0] = AS_OBJECT.get(phrase[0], phrase[0])
    return [(_start_of(placed, body), words[gap].end), " ", *phrase, (words[gap].end, placed.end)]


def _relative_phrase(placed: Placed, goes_first: bool) -> tuple[list[Piece], int]:
    """ "two of whose dogs" as "two of Ada's dogs", and the index of its last word."""
    words, opening = placed.analysis.words, placed.opening
    pronoun, following = words[opening.pronoun], words[opening.pronoun + 1]
    lead: list[Piece] = (
        [(words[opening.start].start, pronoun.start)] if opening.start < opening.pronoun else []
    )
    if lead and pronoun.lower == "which" and following.lower in AFTER_WHICH:
        return [*lead, "that", (pronoun.end, following.end)], opening.pronoun + 1
    mention = second_mention(placed, goes_first=goes_first)
    if pronoun.lower != "whose":
        return [*lead, AS_OBJECT.get(mention, mention) if lead else mention], opening.pronoun
    if placed.head is None:
        raise UnsplittableError('"whose" needs an antecedent')
    owned = _end_of_owned(words, opening.pronoun + 1, clause_verb(words, opening) or placed.last)
    return [*lead, _possessive(mention, words[placed.head].is_plural), (pronoun.end, words[owned].end)], owned


def _end_of_owned(words: Words, first: int, verb: int) -> int:
    """In "whose dog I fed" the subject follows; in "whose dog in Leeds barks" the verb does."""
    for index in range(first + 1, verb):
        word, before = words[index], words[index - 1]
        starts_subject = word.tag in ("PRP", "DT", "PRP$") or (
            word.is_name and not before.is_name and index + 3 > verb
        )
        if (
            starts_subject
            and before.is_noun
            and word.relation != "appos"
            and words[word.head].relation != "appos"
        ):
            return index - 1
    return max(verb - 1, first)


def _possessive(mention: str, is_plural: bool) -> str:
    if mention in AS_OWNER:
        return AS_OWNER[mention]
    is_family = mention.startswith("the ") and mention.endswith("ses")
    return mention + ("'" if (is_plural or is_family) and mention.endswith("s") else "'s")


def _with_subject(placed: Placed, phrase: list[Piece], body: int) -> list[Piece]:
    """The phrase of "which in 1990 closed" goes to the front, where it cannot be read with the noun."""
    words, verb = placed.analysis.words, clause_verb(placed.analysis.words, placed.opening)
    if (
        words[body].tag == "IN"
        and verb
        and body + 1 < verb <= placed.last
        and words[body + 1].lower != "turn"
    ):
        last = verb - 1 - (words[verb - 1].tag == "RB")
        if not any(word.tag.startswith("W") or word.text == "," for word in words[body:last]):
            return [(_start_of(placed, body), words[last].end), " ", *phrase, (words[last].end, placed.end)]
    return [*phrase, (words[body - 1].end, placed.end)]


def _with_preposition(placed: Placed, phrase: list[Piece], body: int) -> list[Piece]:
    """The phrase goes last in a short, plain clause. Elsewhere only the front is safe."""
    words = placed.analysis.words
    rest = words[body : placed.last + 1]
    if not any(word.is_finite for word in rest) and any(word.tag for word in rest):
        raise UnsplittableError("the clause has no verb")
    is_plain = (
        len(rest) <= _SHORT_CLAUSE
        and sum(word.is_finite for word in rest) <= 1
        and not any(word.is_punctuation or word.tag in ("CC", "TO", "WDT", "WP") for word in rest)
    )
    lead = words[placed.opening.start].lower
    sets_scene = lead in SETS_THE_SCENE or placed.head is None or words[body - 1].lower in AFTER_WHICH
    if not has_own_subject(words, body, placed.last) or words[body].text == ",":
        return [*phrase, (words[body - 1].end, placed.end)]
    # "of which two are rare" counts them, and "Two are rare of these books" would not do.
    counts = lead in ("of", "out", "among") and any(
        word.tag == "CD" or word.lower in PARTITIVES for word in rest[:3]
    )
    goes_last = (is_plain and not sets_scene) or (lead in ("of", "to") and len(rest) <= _SHORT_CLAUSE)
    if goes_last and not counts:
        return [(_start_of(placed, body), placed.end), " ", *phrase]
    return [*phrase, ",", (words[body - 1].end, placed.end)]


def _start_of(placed: Placed, index: int) -> int:
    """Where the word starts, with any mark of emphasis before it."""
    text, previous_end = placed.analysis.text, word_at(placed.analysis.words, index - 1).end
    space = re.compile(r"(?:\s[\s>]*)?").match(text, previous_end)
    return space.end() if space else previous_end
