"""Noun chunks and chains of appositives, from tags alone."""

from dataclasses import dataclass

from scriptloom.engine.clauses.punctuation import QUOTES
from scriptloom.engine.clauses.values import Word, Words, word_at
from scriptloom.engine.clauses.word_lists import DEFINITE

_INSIDE_CHUNK = ("NN", "JJ", "CD", "$", "POS", "HYPH", "FW", "AFX")
_DETERMINERS = ("DT", "PRP$", "PDT")


@dataclass(frozen=True, slots=True)
class Chunk:
    """A noun with what stands before it, as indices of words."""

    start: int
    head: int


def is_head(words: Words, index: int) -> bool:
    """Whether a noun chunk ends on this word."""
    word, following = words[index], word_at(words, index + 1)
    if word.text == "%" or word.tag == "PRP":
        return True
    if word.is_punctuation or following.is_noun or following.tag in ("POS", "HYPH"):
        return False
    if word.is_noun or word.tag in ("FW", "ADD"):
        return True
    stands_alone = word.tag in ("CD", "DT", "JJS") or word.lower in ("many", "few", "several", "other")
    return stands_alone and (following.tag in ("IN", "WP", "WDT", "-RRB-", "CC") or following.text == ",")


def chunk_at(words: Words, head: int) -> Chunk:
    start = head
    while start > 0 and words[start].tag not in (*_DETERMINERS, "PRP") and _continues_chunk(words, start - 1):
        start -= 1
    return Chunk(start, head)


def chunk_before(words: Words, index: int) -> Chunk | None:
    """The chunk that ends just before this word, past any quotation marks and brackets."""
    index -= 1
    while index >= 0 and (words[index].lower in QUOTES or words[index].text == ")"):
        index = (opening_bracket(words, index) if words[index].text == ")" else index) - 1
    word = word_at(words, index)
    is_nominal = word.is_noun or word.tag in ("CD", "PRP", "DT", "FW", "ADD") or word.text == "%"
    return chunk_at(words, index) if is_nominal else None


def opening_bracket(words: Words, closing: int) -> int:
    return next((index for index in range(closing, -1, -1) if words[index].text == "("), closing)


def preposition_before(words: Words, chunk: Chunk) -> int | None:
    index = chunk.start - 1
    index -= word_at(words, index).lower in QUOTES
    return index if word_at(words, index).tag in ("IN", "TO") else None


def chunk_above(words: Words, chunk: Chunk) -> Chunk | None:
    """NP1, if this chunk is the NP2 of "NP1 Prep NP2"."""
    preposition = preposition_before(words, chunk)
    return None if preposition is None else chunk_before(words, preposition)


def determiner(words: Words, chunk: Chunk) -> str:
    """ "definite", "indefinite" or "none"."""
    inside = words[chunk.start : chunk.head]
    if any(word.lower in DEFINITE or word.tag == "POS" for word in inside):
        return "definite"
    return "indefinite" if any(word.tag == "DT" for word in inside) else "none"


def is_specific(words: Words, head: int) -> bool:
    """Whether the noun is a name or definite, and so is known apart from what its sentence says."""
    return words[head].is_name or determiner(words, chunk_at(words, head)) == "definite"


def is_plural(word: Word) -> bool:
    return word.is_plural or word.lower in ("we", "us", "they", "them", "these", "those", "many", "both")


def appositive_chain(words: Words, last: Chunk) -> list[list[Chunk]]:
    """The phrases of "A, B of C, D", in order. Each is a chunk and those that prepositions tie to it."""
    chain: list[list[Chunk]] = []
    chunk: Chunk | None = last
    while chunk:
        phrase = [chunk]
        while above := chunk_above(words, phrase[0]):
            phrase.insert(0, above)
        comma = phrase[0].start - 1
        follows_comma = word_at(words, comma).text == ","
        if chain and not follows_comma and preposition_before(words, phrase[0]) == 0:
            break  # "In 1990, Ada" is no apposition.
        chain.insert(0, phrase)
        chunk = chunk_before(words, comma) if follows_comma else None
    return chain


def _continues_chunk(words: Words, index: int) -> bool:
    word, before, after = words[index], word_at(words, index - 1), words[index + 1]
    if word.tag == "HYPH":
        return word.end == after.start
    if word.tag in _DETERMINERS or after.tag in ("HYPH", "POS") or word.text == "&":
        return True
    if word.tag.startswith(_INSIDE_CHUNK):
        # In "gave the dog fresh water" a new chunk starts at the adjective.
        return not (word.tag == "NNS" and after.tag.startswith("JJ"))
    if word.tag in ("VBN", "VBG"):
        return before.tag.startswith((*_DETERMINERS, "JJ", "POS", "HYPH")) or word.relation == "amod"
    if word.tag.startswith("RB"):
        return after.tag in ("JJ", "VBN") and before.tag in (*_DETERMINERS, "POS")
    return word.tag in (",", "CC") and before.tag.startswith("JJ") and after.tag.startswith("JJ")
