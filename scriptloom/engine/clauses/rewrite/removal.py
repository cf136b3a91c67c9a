"""Which characters leave a sentence with a clause, and which commas stay behind."""

import re
from dataclasses import dataclass
from itertools import pairwise

from scriptloom.engine.clauses.lexicon import could_be_finite
from scriptloom.engine.clauses.phrases import appositive_chain, chunk_at, chunk_before
from scriptloom.engine.clauses.punctuation import (
    CITATION,
    CLOSING_TAG,
    EMOJI,
    OPENING_TAG,
    SIGNS,
    is_balanced,
    quotations,
)
from scriptloom.engine.clauses.rewrite.located_clause import Placed, UnsplittableError, trailing_marks
from scriptloom.engine.clauses.values import Words, word_at
from scriptloom.engine.clauses.word_lists import CONJUNCTIONS, GIVING

UNBALANCED = "the clause ends inside brackets or quotation marks"

_NOTE = re.compile(rf"\s?(?:{CITATION}|{EMOJI}+)")
_DASH = re.compile(r"\s?(?:-+|[–—―])")
_OPENING = re.compile(rf"{OPENING_TAG}|\s[*_]+$")
_CLOSING = re.compile(rf"{_NOTE.pattern}|{CLOSING_TAG}|{SIGNS}|\]\([^\s]*\)|[\"'”’»*_`\].!?]")


@dataclass(frozen=True, slots=True)
class Removal:
    changes: dict[int, str]
    """By offset, what stands in the place of a character: mostly nothing."""
    displaced: frozenset[int]
    """Commas and full stops inside the clause's last quotation marks, which belong to the sentence."""
    notes: str
    """Citations and emoji, which move with the clause."""
    stop: str


def removal(placed: Placed, first: Placed, *, is_followed: bool) -> Removal:
    """In a row of clauses, `first` opens the row, and all but the last are followed."""
    text, words = placed.analysis.text, placed.analysis.words
    lead_start, start, end = words[placed.opening.before].end, words[placed.opening.start].start, placed.end
    if not is_balanced(text[start:end]) or _OPENING.search(text, lead_start, start):
        raise UnsplittableError(UNBALANCED)
    changes = dict.fromkeys(range(lead_start, end), "")
    if placed is first:
        for match in _CLOSING.finditer(text, lead_start, start):
            for offset in range(*match.span()):
                del changes[offset]

    displaced = frozenset(
        offset
        for offset in range(words[placed.last].end, end - 1)
        if text[offset] in ",." and text[offset + 1] in "\"'”’" and text[offset - 1] != "."
    )
    marks = [*((offset, offset + 1) for offset in displaced), *trailing_marks(text, end)]
    notes, stop, is_closed = "", ".", first.opening.mark != "(" or is_followed
    for mark_start, mark_end in marks:
        mark, kept = text[mark_start:mark_end], text[mark_start:mark_end]
        if _NOTE.fullmatch(mark):
            notes, kept = notes + mark, ""
        elif is_followed:
            kept = ""
        elif mark in ("'", "’") and not quotations(text[:mark_end], placed.analysis.open_quote)[0]:
            raise UnsplittableError(UNBALANCED)
        elif mark.strip() == ")" and not is_closed:
            is_closed, kept = True, ""
        elif mark.strip() == "," and first.opening.mark != "(":
            kept = "," if _keeps_comma(placed, first) else ""
        elif _DASH.fullmatch(mark) and (first.opening.mark == "-" or _resumes_with_verb(placed)):
            kept = "," * _keeps_comma(placed, first) + " " * (not text[mark_end : mark_end + 1].isspace())
        elif mark in ("!", ":", ";", ",") and placed.following is None:
            stop, kept = mark, "."
        changes |= dict.fromkeys(range(mark_start, mark_end), "") | {mark_start: kept}
    if (
        placed is first
        and text[lead_start : lead_start + 2] in (',"', ",”", ",'", ",’")
        and changes.get(end) in (".", ",")
    ):
        changes[lead_start], changes[end] = changes[end], ""  # The writer puts these inside quotation marks.
    if not is_closed:
        raise UnsplittableError("the clause ends before its bracket closes")
    return Removal(changes, displaced, notes, stop)


def _resumes_with_verb(placed: Placed) -> bool:
    return placed.following is not None and placed.analysis.words[placed.following].is_finite


def _keeps_comma(placed: Placed, first: Placed) -> bool:
    """Whether the comma after the clause has a second job."""
    words, following = placed.analysis.words, placed.following
    if following is None:
        return False
    before = first.opening.before
    while words[following].tag.startswith("RB") and word_at(words, following + 1).is_verb:
        following += 1
    word = words[following]
    has_verb = _has_verb(words, before)
    if (
        word.is_finite
        or word.tag == "VB"
        or (could_be_finite(word) and not has_verb and not _has_verb_after(words, following))
    ):
        return _is_in_aside(words, before)
    if word.lower in CONJUNCTIONS:
        return _joins_clauses(words, following) or _ends_apposition(words, before) or word.lower != "and"
    if not has_verb or _is_fronted(words, before) or _ends_apposition(words, before):
        return True
    continues = word.tag in ("TO", "RP") or (word.tag == "IN" and not _joins_clauses(words, following))
    is_second_object = word.tag in ("DT", "PRP$", "CD") and word.relation in ("dobj", "oprd")
    is_second_object |= (
        word.tag in ("DT", "PRP$") and word_at(words, chunk_at(words, before).start - 1).lemma in GIVING
    )
    is_time = word.lower in ("last", "next", "yesterday", "today", "every")
    return not (continues or is_second_object or is_time) or word.lower in (
        "with",
        "despite",
        "like",
        "unlike",
    )


def _has_verb(words: Words, before: int) -> bool:
    return any(word.is_finite or word.tag == "VB" for word in words[: before + 1])


def _has_verb_after(words: Words, index: int) -> bool:
    for word, following in pairwise(words[index : index + 30]):
        if word.text == ";" or (word.text == "," and following.tag == "CC"):
            return False
        if following.is_finite:
            return True
    return False


def _is_in_aside(words: Words, before: int) -> bool:
    """Whether a comma has opened an aside since the subject, as in "Her son, Tom" or "Ada, born in Leeds"."""
    comma = next((index for index in range(before, 0, -1) if words[index].text == ","), None)
    if comma is not None and any(word.lower == "that" and word.tag == "IN" for word in words[comma:before]):
        return False
    if comma is not None and any(
        word.tag == "IN" and after.tag == "VBG" for word, after in pairwise(words[comma : comma + 4])
    ):
        return not any(word.is_finite for word in words[comma:before])
    if comma is None or any(
        word.is_finite or (word.text == ")" and words[comma].head > comma) for word in words[comma:before]
    ):
        return False
    if words[comma + 1].lower in CONJUNCTIONS or (
        any(word.lower == "and" for word in words[comma:before]) and words[comma - 1].is_name
    ):
        return False
    start = next((index + 1 for index in range(comma - 1, 0, -1) if words[index].text in (",", ";")), 0)
    opens_with_noun = words[start].is_noun or words[start].tag in ("DT", "PRP$", "CD", "JJ", "``")
    is_subject = opens_with_noun and words[comma - 1].entity not in ("DATE", "TIME")
    return (is_subject and not any(word.is_finite for word in words[start:comma])) or words[
        comma + 1
    ].tag in ("VBN", "VBG")


def _ends_apposition(words: Words, before: int) -> bool:
    chunk = chunk_before(words, before + 1) or chunk_at(words, before)
    comma = next((index for index in range(before, 0, -1) if words[index].text == ","), before)
    is_example = word_at(words, comma + 1).lower in ("such", "including")
    return is_example or len(appositive_chain(words, chunk)) > 1


def _is_fronted(words: Words, before: int) -> bool:
    """Whether the words so far are an opening such as "When Ada left"."""
    has_comma = any(word.text == "," for word in words[:before])
    return words[0].tag in ("IN", "WRB", "VBG", "VBN", "TO") and not has_comma and words[0].relation != "prep"


def _joins_clauses(words: Words, conjunction: int) -> bool:
    for index in range(conjunction + 1, min(conjunction + 12, len(words))):
        if words[index].is_finite:
            return any(word.is_noun or word.tag in ("PRP", "DT", "EX") for word in words[conjunction:index])
        if words[index].text == "," or words[index].tag.startswith("W"):
            break
    return False
