"""The clauses that must stay where they are, because a split would change the meaning."""

import re
from collections.abc import Iterator

from scriptloom.engine.clauses.lexicon import could_be_finite
from scriptloom.engine.clauses.openings import clause_verb, find_openings
from scriptloom.engine.clauses.phrases import Chunk, chunk_above, chunk_at, is_specific
from scriptloom.engine.clauses.punctuation import quotations
from scriptloom.engine.clauses.rewrite.doubts import doubts
from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.rewrite.referent import true_head
from scriptloom.engine.clauses.values import Analysis, Decision, Words, word_at
from scriptloom.engine.clauses.word_lists import (
    DEMANDING_MODALS,
    KIND_NOUNS,
    NEGATIVES,
    QUANTIFIERS,
    WISHING_VERBS,
)

RESTRICTIVE = "the clause is restrictive"
QUANTIFIED = "the antecedent is under no, every, any or few"
KIND = 'the antecedent is like "the kind of" or "the percentage of"'
QUESTION = "the sentence is a question"
QUOTATION = "the clause is inside a quotation"
CONDITION = "the clause is inside a condition"
NO_VERB = "the rest of the sentence would have no verb"
NO_OWN_VERB = "the clause has no verb"
NEGATED = "the antecedent is under a negation"
POINTS = 'a word such as "this" or "the latter" would point to something else'
UNCLOSED = "no punctuation closes the clause"
WISHED = "the antecedent is only wished for"

CONDITIONAL = re.compile(
    r"\b(?:if|unless|provid(?:ed|ing) that|(?:as|so) long as|in case|on condition|whenever)\b"
    r"|^\W*(?:had|should|were|imagine|when an?)\b"
    r"|(?:^\W*|, )(?:suppose|supposing|assuming|provided(?! (?:by|for|with|to|in)\b))\b",
    re.IGNORECASE,
)


def refusal(analysis: Analysis, decision: Decision) -> str | None:
    """Why the clause should not be split, if there is a reason."""
    return next(_reasons(Placed.of(analysis, decision)), None)


def _reasons(placed: Placed) -> Iterator[str]:
    analysis, words, opening = placed.analysis, placed.analysis.words, placed.opening
    found = (each for each in find_openings(words) if each.pronoun == opening.pronoun)
    if next(found, opening).restrictive:
        yield RESTRICTIVE
    quoted, _ = quotations(analysis.text, analysis.open_quote)
    is_code = analysis.text.count("`", 0, words[opening.pronoun].start) % 2
    if is_code or any(start <= words[opening.pronoun].start < end for start, end in quoted):
        yield QUOTATION
    if is_question(analysis, quoted):
        yield QUESTION
    if placed.head is not None:
        yield from _about_antecedent(placed, placed.head)
    if _is_conditional(placed):
        yield CONDITION
    if not _rest_has_verb(placed):
        yield NO_VERB
    verb = clause_verb(words, opening)
    if (verb is None or verb > placed.last) and not any(
        map(could_be_finite, words[opening.pronoun + 1 : placed.last + 1][:3])
    ):
        yield NO_OWN_VERB
    if not _is_closed_off(placed):
        yield UNCLOSED
    if _is_pointed_across(placed):
        yield POINTS
    yield from doubts(placed, None if placed.head is None else true_head(placed, placed.head))


def is_question(analysis: Analysis, quoted: list[tuple[int, int]]) -> bool:
    marks = (match.start() for match in re.finditer(r"\?(?!\w)", analysis.text))
    return any(not any(start <= mark < end for start, end in quoted) for mark in marks)


def _about_antecedent(placed: Placed, head: int) -> Iterator[str]:
    words = placed.analysis.words
    chunks = [chunk_at(words, head)]
    while not words[chunks[-1].head].is_name and (above := chunk_above(words, chunks[-1])):
        chunks.append(above)
    # "No help came from the officers, who …" says something of them all the same.
    is_known = words[chunks[0].start].lower == "the" and word_at(words, chunks[0].start - 1).lower != "of"
    reaching = chunks[:1] if is_known and words[head].is_plural else chunks
    if any(_is_quantified(words, chunk) or _follows_few_of(words, chunk) for chunk in reaching):
        yield QUANTIFIED
    for chunk in chunks[:2]:
        if words[chunk.head].lemma in KIND_NOUNS and word_at(words, chunk.head + 1).lower == "of":
            yield KIND
    if words[head].lower in ("those", "someone", "somebody", "something") and placed.opening.before == head:
        yield RESTRICTIVE
    earlier = words[max(chunks[-1].start - 4, 0) : chunks[-1].start]
    if is_specific(words, head):
        return
    if any(word.lower in NEGATIVES - QUANTIFIERS for word in earlier):
        yield NEGATED
    # "He wants a house, which must have a garden" names no house.
    is_wished = any(word.is_verb and word.lemma in WISHING_VERBS for word in earlier)
    clause = words[placed.opening.pronoun : placed.last + 1]
    if is_wished and any(word.lower in DEMANDING_MODALS for word in clause):
        yield WISHED


def _is_quantified(words: Words, chunk: Chunk) -> bool:
    for index in range(chunk.start, chunk.head + 1):
        is_some = words[index].lower == "few" and index > chunk.start and words[chunk.start].lower != "very"
        is_in_name = index > 0 and words[index].text[0].isupper() and words[chunk.head].is_name
        if words[index].lower in QUANTIFIERS and not is_some and not is_in_name:
            return True
    return False


def _follows_few_of(words: Words, chunk: Chunk) -> bool:
    """This "few" is tagged as an adjective, so it heads no phrase of its own."""
    before, few, of = (word_at(words, chunk.start - back).lower for back in (3, 2, 1))
    return (few, of) == ("few", "of") and before not in ("a", "the")


def _is_conditional(placed: Placed) -> bool:
    """Within the condition itself; or in what follows from it, where only a known thing is safe."""
    text, words = placed.analysis.text, placed.analysis.words
    start = words[placed.opening.start].start
    outside = [match for match in CONDITIONAL.finditer(text) if not start <= match.start() < placed.end]
    if not outside:
        return False
    if placed.head is None or any(word.tag == "MD" for word in words[placed.opening.start : placed.last + 1]):
        return True
    if not is_specific(words, placed.head):
        return True
    return any(match.start() < start and not _is_closed(placed, match.end()) for match in outside)


def _is_closed(placed: Placed, condition: int) -> bool:
    """Whether a new clause has begun between the condition and the relative clause."""
    between = [word for word in placed.analysis.words[: placed.opening.before + 1] if word.start >= condition]
    verb = next((index for index, word in enumerate(between) if word.is_finite), len(between))
    comma = next((index for index in range(verb, len(between) - 1) if between[index].text == ","), None)
    if comma is None or between[comma + 1].tag in ("CC", "WDT", "WP"):
        return False
    return between[comma + 1].tag == "VB" or any(word.is_finite for word in between[comma:])


def _rest_has_verb(placed: Placed) -> bool:
    words, following = placed.analysis.words, placed.following
    waiting = 0  # Each other relative pronoun takes one verb for itself.
    end = next((index for index in range(placed.last, len(words)) if words[index].text == ";"), len(words))
    for index, word in enumerate(words[:end]):
        if placed.holds(index):
            continue
        is_order = word.tag == "VB" and word_at(words, index - 1).tag in ("", ",", "UH", "RB", "``")
        is_mistagged = (
            word.tag == "VBN" and word.relation == "ROOT" and word_at(words, index + 1).lower != "by"
        )
        resumes = index == following and could_be_finite(word) and not _starts_participle(words, index)
        if word.tag in ("WDT", "WP", "WP$", "WRB"):
            waiting += 1
        elif word.is_finite or is_order or is_mistagged or resumes:
            if not waiting and not (
                word.relation in ("conj", "relcl")
                and words[word.head].relation in ("relcl", "ROOT")
                and word_at(words, index - 1).tag == "CC"
            ):
                return True
            waiting = max(waiting - 1, 0)
    return False


def _starts_participle(words: Words, index: int) -> bool:
    return words[index].tag == "VBN" and word_at(words, index + 1).lower == "by"


def _is_closed_off(placed: Placed) -> bool:
    words, following = placed.analysis.words, placed.following
    if following is None or words[following].tag == "CC":
        return True
    return any(word.text != "." for word in words[placed.last + 1 : following])


def _is_pointed_across(placed: Placed) -> bool:
    """Moving a clause past the rest of its sentence changes what lies just before each of them."""
    words, following = placed.analysis.words, placed.following
    if following is None or not any(word.is_finite for word in words[: placed.opening.start]):
        return False
    return any(
        word.lower == "latter"
        or (word.lower == "then" and index >= following)
        or (word.lower == "this" and index >= following and word.relation != "det")
        for index, word in enumerate(words[placed.opening.start :], placed.opening.start)
    )
