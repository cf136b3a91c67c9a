"""Clauses for which the engine proposed no split, and a member wants one."""

import re

from django.contrib.auth.models import User
from django.db import transaction

from scriptloom.engine.clauses.alternatives import propose, rough_analysis
from scriptloom.engine.clauses.values import Clause, Span, index_at
from scriptloom.engine.errors import InputError
from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.models import RELATIVE, Paragraph, Sentence, Split
from scriptloom.simplification.reviews import ask_for_review, lock_sentences

_OPENER = re.compile(r"(?<![^\W_])(?:who|which|whom|whose|where|when|that)(?![^\W_])", re.IGNORECASE)
_WORD = re.compile(r"\w")


def markable_words(paragraph: Paragraph) -> list[Span]:
    """The words that could open a relative clause, and have no split proposed."""
    splits = Split.objects.filter(sentence__paragraph=paragraph).exclude(route=Split.Route.HELD_BACK)
    taken = {start + pronoun for start, pronoun in splits.values_list("sentence__start", "pronoun_start")}
    return [span for span in openers(paragraph) if span[0] not in taken]


def openers(paragraph: Paragraph) -> list[Span]:
    text = paragraph.text
    return [
        word.span()
        for start, end in paragraph.sentence_spans
        for word in _OPENER.finditer(text, start, end)
        if _WORD.search(text, start, word.start()) and _WORD.search(text, word.end(), end)
    ]


@transaction.atomic
def mark_missed(paragraph: Paragraph, member: User, offset: int) -> Split:
    """Put the clause whose pronoun starts at this offset up for review, by this member first."""
    start, end = next((span for span in paragraph.sentence_spans if span[0] <= offset < span[1]), (0, 0))
    sentence, _ = Sentence.objects.get_or_create(
        paragraph=paragraph,
        start=start,
        defaults={"end": end, "stored_analysis": rough_analysis(paragraph.text[start:end]).to_json()},
    )
    lock_sentences(sentence.pk)
    if offset not in (word_start for word_start, _ in markable_words(paragraph)):
        raise RefusedError("That word opens no clause, or its clause has already been marked.")
    words = sentence.analysis.words
    pronoun_start = words[index_at(words, offset - start)].start
    at_word = sentence.splits.filter(pronoun_start=pronoun_start)
    # As a relative clause, a "where" that was held back gets marks that the reviewer can move.
    at_word.filter(route=Split.Route.HELD_BACK).exclude(kind=RELATIVE).delete()
    split = at_word.first() or _guess(sentence, offset - start)
    if split.case_id or split.route == Split.Route.PASSED:
        raise RefusedError("That clause has already been marked.")
    ask_for_review(split, member)
    return split


def _guess(sentence: Sentence, offset: int) -> Split:
    try:
        guess = propose(sentence.analysis, offset)
    except InputError as error:
        raise RefusedError(f"That word opens no clause: {error}.") from None
    clause = Clause(guess.pronoun, guess.antecedent, guess.span, False, 0, False, "the clause was not found")
    return sentence.splits.create(
        document_id=sentence.paragraph.document_id,
        pronoun_start=guess.pronoun[0],
        confidence=0,
        route=Split.Route.MISSED,
        stored_clause=clause.to_json(),
    )
