"""The second mention of an antecedent: short, definite, and still clear."""

import re

from scriptloom.engine.clauses.lexicon import is_set_phrase
from scriptloom.engine.clauses.phrases import (
    PARTITIVES,
    chunk_at,
    is_head,
)
from scriptloom.engine.clauses.punctuation import (
    CITATION,
    CLOSING_TAG,
    LINK_TARGET,
    OPENING_TAG,
    is_balanced,
    quotations,
)
from scriptloom.engine.clauses.rewrite.lists import covered_list
from scriptloom.engine.clauses.rewrite.located_clause import Placed, UnsplittableError
from scriptloom.engine.clauses.rewrite.names import ends_name, is_named, name_around, of_complement
from scriptloom.engine.clauses.rewrite.referent import better_known_as, object_of, true_head
from scriptloom.engine.clauses.values import Analysis, Word, Words, word_at, word_set

LONGEST_MENTION = 8
NO_MENTION = "the antecedent cannot be named a second time"

_SUBJECTS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they", "i": "I"}
# Without these adjectives the noun would name something else.
_DEFINING = word_set(
    """former late other first second third fourth fifth last next previous same fake false alleged so would
    future potential possible proposed supposed older younger elder eldest original main only"""
)
_EMPTY_NOUNS = word_set("one ones thing things part side end area system level")
_VAGUE_AMOUNTS = word_set("many several various numerous few multiple much more most such")
_MEASURES = ("MONEY", "QUANTITY", "PERCENT", "DATE", "TIME")


def second_mention(placed: Placed, *, goes_first: bool = False) -> str:
    """As it would stand inside a sentence, so with a capital only if it is a name.

    In a sentence that `goes_first` it is whole, or else the longer phrase after it would seem another thing.
    """
    # "after which" follows an event, whichever noun ends it.
    if placed.head is None or _follows_event(placed):
        return "this"
    words, limit = placed.analysis.words, placed.opening.before + 1
    head = true_head(placed, placed.head)
    if members := covered_list(placed, head):
        mentions = [_mention(placed, member, limit) for member in members]
        return f"{', '.join(mentions[:-1])} and {mentions[-1]}"
    if placed.opening.start == placed.opening.pronoun:
        head = better_known_as(placed, head)
    if words[head].tag == "PRP":
        return _SUBJECTS.get(words[head].lower, words[head].lower)
    mention = (goes_first and _whole_phrase(placed, head, limit)) or _mention(placed, head, limit)
    if not is_balanced(mention):
        raise UnsplittableError(NO_MENTION)
    return mention


def _follows_event(placed: Placed) -> bool:
    lead = placed.analysis.words[placed.opening.start : placed.opening.pronoun + 1]
    is_namesake = any(
        word.lemma == "name" for word in placed.analysis.words[placed.opening.pronoun : placed.last + 1]
    )
    return [word.lower for word in lead] == ["after", "which"] and not is_namesake


def _whole_phrase(placed: Placed, head: int, limit: int) -> str:
    """Empty for a name, which is whole anyway, and for a phrase that is long or broken up."""
    words = placed.analysis.words
    start = chunk_at(words, head).start
    is_broken = any(
        word.is_finite or (word.is_punctuation and word.tag != "HYPH") for word in words[start:limit]
    )
    if ends_name(words, head) or is_broken or limit - start > LONGEST_MENTION:
        return ""
    return _copy(placed.analysis, start, limit - 1)


def _mention(placed: Placed, head: int, limit: int) -> str:
    analysis, words = placed.analysis, placed.analysis.words
    if title := _title(analysis, head, words[placed.opening.start].start):
        return title
    if ends_name(words, head) and not (words[head].tag.startswith("JJ") and words[head].entity == "NORP"):
        return _name(analysis, head, limit)
    word = words[head]
    # At the start of a sentence the tagger may take "Ada" for a common noun.
    is_bare = chunk_at(words, head).start == head and not word.is_plural
    if is_bare and word.text.istitle() and word.is_noun and words[placed.opening.pronoun].lower != "which":
        return word.text
    if word.lower == "one" and (counted := object_of(words, head, limit)) is not None:
        if words[counted].tag != "NNS" or words[counted].lemma == words[counted].lower:
            raise UnsplittableError(NO_MENTION)
        return f"this {words[counted].lemma}"
    if word.lower in ("one", "ones") and chunk_at(words, head).start < head - 1:
        return _description(placed, head, limit)
    if word.text == "%" or (word.tag == "CD" and (word.text[0].isdigit() or word.entity == "MONEY")):
        return _copy(analysis, chunk_at(words, head).start, object_of(words, head, limit) or head)
    is_mistagged = word.tag.startswith(("VB", "FW", "JJ")) and chunk_at(words, head).start < head
    if not word.is_noun and (not is_mistagged or word.tag == "JJS"):
        raise UnsplittableError(NO_MENTION)
    return _description(placed, head, limit)


def _title(analysis: Analysis, head: int, limit: int) -> str:
    """A quoted or emphasised title that holds the head stays whole, with its marks."""
    text, word = analysis.text, analysis.words[head]
    emphases = (match.span() for match in re.finditer(r"(\*\*?|`|\b_)[^*`_]{1,80}\1", text[:limit]))
    for start, end in (*quotations(text[:limit], analysis.open_quote)[0], *emphases):
        if start < word.start < end and text[end - 1] in "\"'”’»*_`":
            if len(text[start:end].split()) > LONGEST_MENTION:
                raise UnsplittableError(NO_MENTION)
            if not text[start:end].islower() or text[start] == "`":
                return re.sub(r",(?=\W$)", "", " ".join(text[start:end].split()))
    return ""


def _name(analysis: Analysis, head: int, limit: int) -> str:
    words = analysis.words
    first, last = name_around(words, head, limit)
    name = _copy(analysis, first, of_complement(words, last, limit))
    start = min(chunk_at(words, first).start, first)
    leading = words[start:first]
    is_person = words[head].entity == "PERSON" and not words[head].is_plural
    if word_at(words, start - 1).text == "/":
        return f"the {name.lower() if name.istitle() else name}"  # The last of several roles.
    if not leading or words[first].lower == "the":
        return name
    if leading[-1].tag == "POS" and not is_person:
        return _copy(analysis, start, of_complement(words, last, limit))
    has_article = words[start].lower in ("the", "a", "an") or words[start].tag == "PRP$"
    # The article of "the last being Jaguar" is not the name's.
    has_article &= not any(word.lower == "being" for word in leading)
    if not has_article or (is_person and words[start].tag == "PRP$"):
        is_counted = words[head].is_plural and leading[-1].tag == "CD"
        return f"the {name}" if is_counted or leading[-1].tag == "DT" else name
    if leading[-1].is_noun:
        return name if is_person else f"the {leading[-1].lower} {name}"
    is_bare_name = len(leading) > 1 and (is_person or (words[head].entity == "GPE" and first == last))
    return name if is_bare_name else f"the {name}"


def _description(placed: Placed, head: int, limit: int) -> str:
    analysis, words = placed.analysis, placed.analysis.words
    chunk = chunk_at(words, head)
    owners = [index for index in range(chunk.start, head) if words[index].tag in ("POS", "PRP$")]
    body = chunk.start
    while body < head and words[body].tag in ("DT", "PDT"):
        body += 1
    body = owners[-1] + 1 if owners else body

    has_rival = any(
        word.lemma == words[head].lemma and word.is_noun and index != head for index, word in enumerate(words)
    )
    needs_all = has_rival or words[head].lower in _EMPTY_NOUNS or words[head].entity in _MEASURES
    first = body if needs_all else _first_needed(words, body, head)
    # With no article or number, the adjectives say which things are meant: "medical professionals".
    if words[chunk.start].tag in ("JJ", "VBN", "VBG") or words[chunk.start].lower == "its":
        first = min(first, body + (words[body].lower in _VAGUE_AMOUNTS))
    first += first < head and words[first].lower in _VAGUE_AMOUNTS
    if word_at(words, first - 1).tag == "CC" and word_at(words, first - 2).is_name:
        # "the Leeds and York line" is not "the York line".
        first = next(index for index in range(first, head + 1) if index == head or not words[index].is_name)
    last = object_of(words, head, limit) or head
    if has_rival and last == head and word_at(words, head + 1).tag == "IN" and head + 2 < limit:
        last = next((index for index in range(head + 2, limit) if is_head(words, index)), head)
    if last > head and ends_name(words, last):
        last = of_complement(words, name_around(words, last, limit)[1], limit)
    if last - first >= LONGEST_MENTION + 2 * has_rival or (
        word_at(words, last + 1).tag == "CC" and last + 1 < limit
    ):
        last = head
    described = _copy(analysis, first, last)

    if owners and words[chunk.start].lower not in ("a", "an") and owners[-1] - chunk.start <= 3:
        return f"{_copy(analysis, chunk.start, owners[-1])} {described}"
    if words[chunk.start].lower in ("this", "these", "that", "those"):
        return f"{words[chunk.start].lower} {described}"
    if words[chunk.start].lower == "another":
        return f"the other {described}"
    if body == chunk.start and _is_generic(placed, chunk.start, head):
        return _copy(analysis, body, last)
    # "The citizens" would say more than "citizens living abroad" did.
    is_narrowed = (
        words[head].is_plural and last + 1 < limit and words[last + 1].tag in ("VBG", "VBN", "WDT", "WP")
    )
    if is_narrowed or (has_rival and first == last):
        return f"{'these' if words[head].is_plural else 'this'} {described}"
    return f"the {described}"


def _first_needed(words: Words, body: int, head: int) -> int:
    first = head
    while first > body and _is_needed(words[first - 1], words[first], words[head]):
        first -= 1
    defining = (
        index
        for index in range(body, first)
        if words[index].lower in _DEFINING or words[index].tag in ("JJS", "RBS")
    )
    first = next(defining, first)
    # Half of "arts and crafts fair" or of "two-year-old" would not do.
    return body if word_at(words, first - 1).tag in ("CC", "HYPH") or words[first].tag == "HYPH" else first


def _is_needed(word: Word, after: Word, head: Word) -> bool:
    if "HYPH" in (word.tag, after.tag):
        return True
    if word.tag == "CD":
        return after is not head and after.is_noun and after.entity in _MEASURES  # "400 metres hurdles"
    is_part_of_name = word.text[0].isupper() and word.start > 0
    return word.is_noun or is_part_of_name or is_set_phrase(word, after) or is_set_phrase(word, head)


def _is_generic(placed: Placed, start: int, head: int) -> bool:
    """A bare noun may name a whole kind: "Bananas, which are yellow, sell well"; "a style called ska"."""
    words = placed.analysis.words
    is_counted = any(
        word.tag == "CD" or word.lower in PARTITIVES | _VAGUE_AMOUNTS for word in words[start:head]
    )
    is_someone = words[placed.opening.pronoun].lower != "which" and not words[head].is_plural
    if is_counted or is_someone or word_at(words, head + 1).tag == "IN":
        return False
    if word_at(words, start - 1).lower in ("called", "termed", "as", "like"):
        return word_at(words, start - 2).lower in ("known", "to", "such") or words[start - 1].lower != "as"
    is_past = any(word.tag == "VBD" for word in words)
    if words[head].is_plural:
        return start == 0 and not is_past
    return start == 0 or (not is_past and words[placed.opening.pronoun + 1].lower == "is")


def _copy(analysis: Analysis, first: int, last: int) -> str:
    """The words on one line, without citations or marks of emphasis, and without a sentence's capital."""
    words = analysis.words
    text = analysis.text[words[first].start : words[last].end]
    text = re.sub(rf"{CITATION}|{LINK_TARGET}|{OPENING_TAG}|{CLOSING_TAG}|[\[*`]|(?<=\n)[> ]*>", "", text)
    if not is_balanced(text):
        text = re.sub('["“”]', "", text)
    is_plain = not is_named(words, first) or words[first].lower == "the"
    if (
        is_plain
        and words[first].entity not in ("NORP", "LANGUAGE", "WORK_OF_ART")
        and words[first].text.istitle()
    ):
        text = text[0].lower() + text[1:]
    return " ".join(text.split())
