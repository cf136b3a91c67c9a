"""The second mention of an antecedent, which points to the same thing by construction.

It is a whole name, a whole definite phrase, or "this" or "these" with the noun and all that describes it.
"""

import re

from scriptloom.engine.clauses.lexicon import noun_class
from scriptloom.engine.clauses.phrases import chunk_at, is_plural
from scriptloom.engine.clauses.punctuation import is_balanced
from scriptloom.engine.clauses.rewrite.determiners import first_describing, is_generic
from scriptloom.engine.clauses.rewrite.excerpts import excerpt, on_one_line, title_around
from scriptloom.engine.clauses.rewrite.lists import covered_list
from scriptloom.engine.clauses.rewrite.located_clause import Placed, UnsplittableError
from scriptloom.engine.clauses.rewrite.names import (
    ends_name,
    is_hyphen,
    is_named,
    name_around,
    of_complement,
    phrase_start,
    word_end,
)
from scriptloom.engine.clauses.rewrite.referent import better_known_as, object_of, true_head
from scriptloom.engine.clauses.rewrite.short_forms import short_form
from scriptloom.engine.clauses.values import Analysis, Words, index_at, word_at
from scriptloom.engine.clauses.word_lists import AS_SUBJECT, CONSEQUENCES, PARTITIVES

NO_MENTION = "the antecedent cannot be named a second time"

_SHORT, _LONGEST = 5, 10  # Words, with a hyphenated one counted once.
# A citation, with or without its year, just before the clause.
_AUTHORS = re.compile(r"\b(?P<last>et\.? al\.?)(?:,? ?[(\[]?\d{1,4}[a-z]?[)\]]?)?\W*$")


def second_mention(placed: Placed, *, goes_first: bool = False) -> str:
    """As it would stand inside a sentence, so with a capital only if it is a name.

    In a sentence that `goes_first` it is whole, since there is nothing yet for "this" to point to.
    """
    if authors := _cited_authors(placed):
        return authors
    # "after which" follows an event, whichever noun ends it.
    if placed.head is None or _follows_event(placed):
        return "this"
    analysis, opening = placed.analysis, placed.opening
    words, limit = analysis.words, opening.before + 1
    head = true_head(placed, placed.head)
    if members := covered_list(placed, head):
        mentions = [_member(analysis, member) for member in members]
        return f"{', '.join(mentions[:-1])} and {mentions[-1]}"
    is_person = words[opening.pronoun].lower in ("who", "whom")
    if opening.start == opening.pronoun and (known := better_known_as(placed, head)) != head:
        return mention_of(analysis, known, known + 1, is_person=is_person)
    if words[head].tag == "CD" and words[head].entity == "CARDINAL" and opening.start < opening.pronoun:
        return "these" if words[opening.pronoun - 1].lower in ("of", "among") else "this"
    if is_generic(placed, head):
        return excerpt(analysis, phrase_start(words, head), head)
    if _is_best_left_open(placed, head):
        return "this"
    mention = mention_of(analysis, head, limit, is_person=is_person, whole=goes_first)
    is_subject_twice = (
        opening.start == opening.pronoun
        and words[opening.pronoun].lower != "whose"
        and words[opening.pronoun + 1].is_finite
        and phrase_start(words, head) == 0
        and head == opening.before
    )
    if is_subject_twice and not goes_first:
        between = words[placed.last + 1 :]
        return short_form(analysis, head, mention, between, is_person=is_person)
    return mention


def mention_of(
    analysis: Analysis, head: int, limit: int, *, is_person: bool = False, whole: bool = False
) -> str:
    """For the noun phrase with this head, which ends before the word `limit`."""
    words = analysis.words
    word = words[head]
    if word.tag == "PRP":
        return AS_SUBJECT.get(word.lower, word.lower)
    if title := title_around(analysis, head, limit):
        mention = title
    elif ends_name(words, head) and word.entity != "NORP":
        mention = _name(analysis, head, limit, is_person=is_person)
    elif word.lower == "one" and (counted := object_of(words, head, limit)) is not None:
        if whole or words[counted].tag != "NNS" or words[counted].lemma == words[counted].lower:
            raise UnsplittableError(NO_MENTION)
        first = first_describing(words, phrase_start(words, counted), counted)
        described = f"{excerpt(analysis, first, counted - 1)} " if first < counted else ""
        mention = f"this {described}{words[counted].lemma}"
    elif word.text == "%" or (word.tag == "CD" and (word.text[0].isdigit() or word.entity == "MONEY")):
        mention = excerpt(analysis, phrase_start(words, head), object_of(words, head, limit) or head)
    elif word.is_noun or (word.tag != "JJS" and chunk_at(words, head).start < head):
        mention = _description(analysis, head, limit, is_person=is_person, whole=whole)
    else:
        raise UnsplittableError(NO_MENTION)
    if not is_balanced(mention) or len(mention.split()) > _LONGEST:
        raise UnsplittableError(NO_MENTION)
    return mention


def _cited_authors(placed: Placed) -> str | None:
    """The tagger cannot read "Quill et al.", so it is found in the text."""
    analysis, opening = placed.analysis, placed.opening
    words = analysis.words
    cited = _AUTHORS.search(analysis.text, 0, words[opening.start].start)
    if not cited or not cited.start():
        return None
    name = index_at(words, cited.start()) - 1
    first = name_around(words, name, name + 1)[0]
    # "the study by Quill et al., which …" is about the study.
    is_about_them = words[opening.pronoun].lower != "which" if placed.head is None else placed.head >= first
    if not is_about_them:
        return None
    return on_one_line(analysis.text[words[first].start : cited.end("last")])


def _member(analysis: Analysis, head: int) -> str:
    words = analysis.words
    start = phrase_start(words, head)
    if words[head].tag == "NN" and words[start].tag not in ("DT", "CD"):
        return excerpt(analysis, start, head)  # "physics and chemistry"
    return mention_of(analysis, head, word_end(words, head) + 1)


def _follows_event(placed: Placed) -> bool:
    lead = placed.analysis.words[placed.opening.start : placed.opening.pronoun + 1]
    is_namesake = any(
        word.lemma == "name" for word in placed.analysis.words[placed.opening.pronoun : placed.last + 1]
    )
    return [word.lower for word in lead] == ["after", "which"] and not is_namesake


def _is_best_left_open(placed: Placed, head: int) -> bool:
    """Whether a plain "this" keeps both of two readings, as "which" does.

    "They built a dam, which caused floods" may blame the dam or its building. "Avoid juice, which is sweet"
    may speak of some juice or of all.
    """
    words, opening = placed.analysis.words, placed.opening
    is_subject = opening.start == opening.pronoun and words[opening.pronoun].lower == "which"
    if not is_subject or opening.joined or placed.following is not None or words[head].tag != "NN":
        return False
    rest = (word for word in words[opening.pronoun + 1 :] if word.tag not in ("RB", "MD"))
    verb = next(rest, words[-1])
    phrase = words[phrase_start(words, head) : head]
    is_bare = head == opening.before and all(word.tag == "NN" for word in phrase)
    is_bare &= placed.analysis.text[words[head].end] in ", "  # A name in code or emphasis is repeated.
    if is_bare and words[head].relation == "dobj" and words[opening.pronoun + 1].tag in ("VBZ", "MD"):
        return True
    return verb.tag in ("VBD", "VBZ", "VB") and verb.lemma in CONSEQUENCES


def _name(analysis: Analysis, head: int, limit: int, *, is_person: bool) -> str:
    """A person's name stands alone. Any other keeps its adjectives: "northern France" is not France."""
    words = analysis.words
    first, last = name_around(words, head, limit)
    last = word_end(words, of_complement(words, last, limit))
    if word_at(words, first - 1).text in ("–", "-", ":") and is_named(words, first - 2):
        raise UnsplittableError(NO_MENTION)  # It may be the second half of a title.
    if (
        words[head].entity == "PERSON"
        and word_at(words, first - 1).lower == "of"
        and is_named(words, first - 2)
    ):
        # "Staff" is the end of a title in "Chief of Staff Ada Byrne".
        first = next(index for index in range(first, head + 1) if words[index].entity == "PERSON")
        return excerpt(analysis, first, last)
    start = phrase_start(words, first)
    leading = words[start:first]
    is_titled = bool(leading) and (leading[-1].is_noun or leading[-1].tag == "POS")
    is_one_person = not words[head].is_plural and (
        words[head].entity == "PERSON" or (is_person and is_titled)
    )
    # "former" belongs to "President" in "former President Ada Byrne".
    is_one_person &= not (leading and leading[-1].tag == "JJ" and words[first].entity != "PERSON")
    if not leading or (is_one_person and [word.lower for word in leading] != ["the"]):
        return excerpt(analysis, first, last)
    is_counted = words[head].is_plural and leading[0].tag != "DT"
    if is_counted or (leading[0].tag == "DT" and not _is_definite(words, start, first)):
        return _pointed_at(analysis, start, head, last)
    return excerpt(analysis, start, last)


def _description(analysis: Analysis, head: int, limit: int, *, is_person: bool, whole: bool) -> str:
    words = analysis.words
    start, last = phrase_start(words, head), word_end(words, head)
    # At the start of a sentence the tagger may take "Ada" for a common noun.
    if is_person and start == head and words[head].text.istitle() and not words[head].is_plural:
        return words[head].text
    end = next((index - 1 for index in range(last + 1, limit) if words[index].text == "("), limit - 1)
    end = max(end, last)
    is_unbroken = not any(
        words[index].is_finite or (words[index].is_punctuation and not is_hyphen(words, index))
        for index in range(last + 1, end + 1)
    )
    phrase = excerpt(analysis, start, end)
    # "This" would be read as the later noun.
    has_rival = any(word.is_noun and word.lemma == words[head].lemma for word in words[last + 1 :])
    # "This high level" says too little of "a high level of noise".
    needs_complement = noun_class(words[head]) == "abstraction" and object_of(words, last, limit) == end
    is_short = end == last or (
        is_unbroken and (whole or has_rival or needs_complement or len(phrase.split()) <= _SHORT)
    )
    # In "most of the staff, who" the whole phrase would name them all.
    is_share = word_at(words, start - 1).lower == "of" and (
        word_at(words, start - 2).tag == "CD" or word_at(words, start - 2).lower in PARTITIVES
    )
    is_bare_name = words[head].tag == "NN" and words[start].is_name and end == last
    if is_short and not is_share and (is_bare_name or _is_definite(words, start, head)):
        return phrase
    if whole:
        raise UnsplittableError(NO_MENTION)
    if is_short and (has_rival or word_at(words, last + 1).lower == "of"):
        last = end
    return _pointed_at(analysis, start, head, last)


def _is_definite(words: Words, start: int, head: int) -> bool:
    if words[start].lower in ("the", "this", "these", "that", "those") or words[start].tag == "PRP$":
        return True
    return words[start].tag != "DT" and any(word.tag == "POS" for word in words[start:head])


def _pointed_at(analysis: Analysis, start: int, head: int, last: int) -> str:
    words = analysis.words
    described = excerpt(analysis, first_describing(words, start, head), last)
    return f"{'these' if is_plural(words[head]) else 'this'} {described}"
