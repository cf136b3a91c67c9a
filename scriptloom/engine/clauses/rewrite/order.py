"""Whether the sentence made from a clause goes before the main sentence."""

import re

from scriptloom.engine.clauses.lexicon import noun_class
from scriptloom.engine.clauses.openings import clause_verb
from scriptloom.engine.clauses.phrases import chunk_at, determiner
from scriptloom.engine.clauses.punctuation import quotations
from scriptloom.engine.clauses.rewrite.edits import Cut
from scriptloom.engine.clauses.rewrite.gaps import has_own_subject
from scriptloom.engine.clauses.rewrite.located_clause import Placed, UnsplittableError
from scriptloom.engine.clauses.values import Word
from scriptloom.engine.clauses.word_lists import GENDERED, PLURAL_PRONOUNS, POINTS_BACK

_OPENING_PRONOUN = re.compile(
    r"(?:(?:then|but|and|so|yet|however|later|now),?\s+)?(he|she|it|they|his|her|its|their|this|these)\b",
    re.IGNORECASE,
)


def goes_first(placed: Placed) -> bool:
    analysis = placed.analysis
    quoted, left_open = quotations(analysis.text, analysis.open_quote)
    leads_on = analysis.text[-1] in ":,;" and placed.following is not None
    if left_open or leads_on:
        if not _can_go_first(placed):
            raise UnsplittableError("the new sentence would break up a quotation or a list")
        return True
    if not _can_go_first(placed):
        return False
    if quoted and analysis.following[:1] in ('"', "“"):
        return True
    pronoun = _OPENING_PRONOUN.match(analysis.following)
    # Put first, the clause would capture the main sentence's own pronouns.
    if any(
        word.lower in GENDERED | PLURAL_PRONOUNS | {"it", "him"}
        for word in analysis.words[: placed.opening.start]
    ):
        return False
    return pronoun is not None and _would_mislead(placed, pronoun[1].lower())


def comes_between(placed: Placed, cut: Cut) -> bool:
    """Whether the clause's sentence would capture a pronoun, "there" or "so" that opens the next part."""
    words = placed.analysis.words
    following = cut.opening + placed.analysis.text[cut.resume : cut.resume + 40]
    if re.match(r"(?:there|that|so)\b", following, re.IGNORECASE):
        return True
    is_about_subject = not any(word.is_finite for word in words[: placed.opening.start])
    return not is_about_subject and bool(_OPENING_PRONOUN.match(following))


def _can_go_first(placed: Placed) -> bool:
    """Only a known thing can open the text, and only with words that need nothing before them."""
    words, head = placed.analysis.words, placed.head
    if head is None or any(
        word.lower in POINTS_BACK for word in words[placed.opening.start : placed.last + 1]
    ):
        return False
    chunk = chunk_at(words, head)
    is_owned = (
        words[chunk.start].tag == "PRP$" and chunk.start > 0 and words[chunk.start].lower in POINTS_BACK
    )
    return words[head].is_name or (determiner(words, chunk) == "definite" and not is_owned)


def _would_mislead(placed: Placed, pronoun: str) -> bool:
    """A pronoun is read as the subject of the sentence before it, or else as the last noun that fits."""
    words, opening = placed.analysis.words, placed.opening
    assert placed.head is not None
    antecedent = words[placed.head]
    verb = clause_verb(words, opening)
    inside = [word for word in words[opening.pronoun + 1 : placed.last + 1] if word.is_noun]
    is_subject = (
        not any(word.is_finite for word in words[: opening.start])
        and placed.head == opening.before
        and chunk_at(words, placed.head).start == 0
    )
    stays_subject = words[opening.start].lower in ("who", "which") and not has_own_subject(
        words, opening.pronoun + 1, placed.last
    )
    if is_subject and stays_subject and _fits(antecedent, pronoun):
        return False
    if placed.following is not None:
        return (
            pronoun == "this"
            or any(_fits(word, pronoun) for word in (antecedent, *inside))
            or pronoun in ("it", "its")
        )
    # A last clause in the past tense may tell what happened next, so it stays last.
    is_timeless = verb is not None and words[verb].tag in ("VBZ", "VBP")
    subjects = [
        word for word in words[: opening.start] if word.relation.startswith("nsubj") and word != antecedent
    ]
    is_personal = pronoun in GENDERED and _fits(antecedent, pronoun)
    return is_timeless and is_personal and any(_fits(subject, pronoun) for subject in subjects)


def _fits(noun: Word, pronoun: str) -> bool:
    if pronoun in PLURAL_PRONOUNS:
        return noun.is_plural or noun_class(noun) == "group"
    is_person = noun_class(noun) == "person" or (
        noun.is_name and noun.entity in ("", "ORG") and pronoun in GENDERED
    )
    return not noun.is_plural and is_person == (pronoun in GENDERED)
