"""How far a name, a hyphenated word and a noun phrase reach."""

from scriptloom.engine.clauses.lexicon import dictionary_class
from scriptloom.engine.clauses.phrases import chunk_at
from scriptloom.engine.clauses.values import Words, word_at
from scriptloom.engine.clauses.word_lists import (
    LEADING_PARTICLES,
    NAME_JOINERS,
    NAME_PARTICLES,
    NAME_SUFFIXES,
)

_MODIFIERS = ("det", "amod", "compound", "nmod", "nummod", "poss", "advmod", "quantmod")
_LONGEST_MODIFIER = 6


def is_named(words: Words, index: int) -> bool:
    """Whether the word is a name or part of one. A capital says more than the tag, except at the start."""
    word = word_at(words, index)
    if not any(map(str.isupper, word.text)) or word.lower == "i":
        return False
    return word.is_name or any(not earlier.is_punctuation for earlier in words[:index])


def ends_name(words: Words, index: int) -> bool:
    """True of "11" in "Apollo 11" too."""
    return is_named(words, index) or (words[index].text[0].isdigit() and is_named(words, index - 1))


def name_around(words: Words, head: int, limit: int) -> tuple[int, int]:
    """The first and last word of the name. It ends before `limit`."""
    first = last = head
    while step := _step(words, first, -1, limit):
        first -= step
    while word_at(words, first - 1).lower in LEADING_PARTICLES:  # "van der Berg"
        first -= 1
    while step := _step(words, last, 1, limit):
        last += step
    return first, last


def _step(words: Words, edge: int, direction: int, limit: int) -> int:
    """How many words lie between this edge of a name and the next part of it, that part included."""
    for distance in range(1, 5):
        index = edge + direction * distance
        if not 0 <= index < limit:
            break
        left, right = sorted((edge, index))
        is_part = ends_name(words, index) or (distance == 2 and is_hyphen(words, left + 1))
        if is_part:
            return distance if _belong_together(words, left, right) else 0
    return 0


def _belong_together(words: Words, left: int, right: int) -> bool:
    between = [word.lower for word in words[left + 1 : right]]
    if not between:
        # "the American Ada Byrne", and "In 1990 Ada" or "In Leeds Ada Byrne".
        is_other_thing = words[left].entity in ("NORP", "DATE", "GPE") and words[right].entity == "PERSON"
        return not is_other_thing
    if between == [","]:
        is_date = words[left].entity == words[right].entity == "DATE" and words[right].tag == "CD"
        return words[right].lower in NAME_SUFFIXES or is_date
    if (len(between) == 1 and is_hyphen(words, left + 1)) or NAME_PARTICLES.issuperset(between):
        return True
    if between == ["the"] and words[left].entity == "PERSON" and not is_named(words, right + 1):
        return True  # "Albert the Great"
    kinds = {word.entity for word in words[left : right + 1]}
    return len(kinds) == 1 and kinds != {""} and (NAME_JOINERS | {":"}).issuperset(between)


def of_complement(words: Words, last: int, limit: int) -> int:
    """The last word of "Duke of York", given "Duke". A name that needs no such words stays as it is."""
    start = last + 2 + (word_at(words, last + 2).lower == "the")
    is_title = dictionary_class(words[last]) != "none" and words[last].entity != "PERSON"
    is_short = not is_named(words, last - 1)
    if (
        word_at(words, last + 1).lower == "of"
        and start < limit
        and is_named(words, start)
        and (is_title or is_short)
    ):
        return name_around(words, start, limit)[1]
    return last


def is_hyphen(words: Words, index: int) -> bool:
    return (
        0 < index < len(words) - 1
        and words[index].text in ("-", "‐", "‑", "–", "/", ".")
        and words[index - 1].end + 1 == words[index + 1].start
    )


def word_end(words: Words, index: int) -> int:
    """The last part of "mother-in-law", given any."""
    while is_hyphen(words, index + 1):
        index += 2
    return index


def phrase_start(words: Words, head: int) -> int:
    """The first word of the noun phrase, by its tags and its tree. It cuts no name or hyphenated word."""
    start = head
    while True:
        earlier = chunk_at(words, start).start
        if is_hyphen(words, earlier - 1):
            earlier -= 2
        elif is_named(words, earlier) and words[earlier].tag != "DT":
            earlier = name_around(words, earlier, head + 1)[0]
        if earlier == start and words[start].tag not in ("DT", "PRP$"):
            modifiers = (
                index
                for index in range(max(start - _LONGEST_MODIFIER, 0), start)
                if start <= words[index].head <= head and words[index].relation in _MODIFIERS
            )
            earlier = next(modifiers, start)
        if earlier == start:
            return start
        start = earlier
