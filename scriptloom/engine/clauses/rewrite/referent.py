"""The word that names an antecedent best, which may be a neighbour of the chosen one."""

from scriptloom.engine.clauses.lexicon import noun_class
from scriptloom.engine.clauses.openings import verb_number
from scriptloom.engine.clauses.phrases import chunk_at, chunk_before, is_head, opening_bracket
from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.rewrite.names import is_named
from scriptloom.engine.clauses.values import Words, word_at
from scriptloom.engine.clauses.word_lists import PARTITIVES, PARTS_OF_A_WHOLE


def true_head(placed: Placed, head: int) -> int:
    """The head of the phrase that the chosen word belongs to."""
    words, limit = placed.analysis.words, placed.opening.before + 1
    while head + 1 < limit and words[head + 1].is_noun and not is_head(words, head):
        head += 1
    if word_at(words, head + 1).text == ")" and (bracket := opening_bracket(words, head + 1)) >= head - 3:
        return bracket - 1 if bracket and words[bracket - 1].is_noun else head
    # In "Leeds, England, which" the second place only says where the first is.
    while (first := chunk_at(words, head).start) > 1 and _locates(words, first - 2, head):
        head = first - 2
    is_amount = words[head].is_noun and words[head].lemma in PARTITIVES - PARTS_OF_A_WHOLE
    if is_amount and verb_number(words, placed.opening) != "singular":
        counted = object_of(words, head, limit)
        if counted is not None and words[counted].is_plural:
            return counted
    return head


def better_known_as(placed: Placed, head: int) -> int:
    """The name in "Ada, the chair, who", and the subject in "Ada is a singer, who"; or else the head."""
    words = placed.analysis.words
    if words[head].is_name:
        return head
    start = chunk_at(words, head).start
    if word_at(words, start - 1).text == "," and words[head].relation == "appos":
        name = chunk_before(words, start - 1)
        if name and name.head == words[head].head and _could_be(words, name.head, head):
            return name.head
    # "a singer and songwriter" is one person.
    role = words[head].head if words[head].relation == "conj" and words[start].tag != "DT" else head
    article = words[chunk_at(words, role).start]
    if (
        words[role].relation == "attr"
        and article.lower in ("a", "an")
        and words[words[role].head].lemma == "be"
    ):
        below_verb = [index for index in range(role) if words[index].head == words[role].head]
        subjects = [index for index in below_verb if words[index].relation == "nsubj"]
        is_plain = not any(words[index].relation in ("neg", "aux", "expl") for index in below_verb)
        if is_plain and len(subjects) == 1 and _is_whole_subject(words, subjects[0], head):
            return subjects[0]
    return head


def object_of(words: Words, head: int, limit: int) -> int | None:
    """The head of the chunk after "of"."""
    if word_at(words, head + 1).lower != "of":
        return None
    found = next((index for index in range(head + 2, limit) if is_head(words, index)), None)
    is_direct = found is not None and all(
        word.tag in ("VBG", "VBN") for word in words[head + 2 : chunk_at(words, found).start]
    )
    return found if is_direct else None


def _locates(words: Words, place: int, region: int) -> bool:
    is_pair = words[place + 1].text == "," and words[place].is_name and is_named(words, place + 2)
    lead = chunk_at(words, place).start - 1
    is_address = (
        lead > 0 and words[lead].lower == "in" and words[region].is_name and words[lead - 1].text != ","
    )
    return is_pair and (
        is_address or (words[region].entity == "GPE" and words[place].entity in ("GPE", "LOC", "FAC"))
    )


def _could_be(words: Words, name: int, description: int) -> bool:
    is_place = words[name].entity in ("GPE", "LOC", "DATE")
    return (
        words[name].is_name
        and words[name].relation != "conj"
        and words[name].is_plural == words[description].is_plural
        and not (is_place and noun_class(words[description]) == "person")
    )


def _is_whole_subject(words: Words, subject: int, description: int) -> bool:
    if words[subject].lower in ("he", "she"):
        return True
    stands_alone = word_at(words, subject + 1).text == "(" or word_at(words, subject + 1).lemma == "be"
    return stands_alone and _could_be(words, subject, description)
