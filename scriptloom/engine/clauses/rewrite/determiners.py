"""Which words of a noun phrase "this" replaces, and which bare nouns take no "this" at all."""

from scriptloom.engine.clauses.lexicon import is_set_phrase
from scriptloom.engine.clauses.phrases import is_plural
from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.rewrite.names import is_hyphen, phrase_start
from scriptloom.engine.clauses.values import Words, word_at
from scriptloom.engine.clauses.word_lists import PARTITIVES, SELECTORS


def first_describing(words: Words, start: int, head: int) -> int:
    """Past the owner, and the articles, numbers and words such as "first" for which "this" stands in."""
    first = next((index + 1 for index in range(head - 1, start, -1) if words[index].tag == "POS"), start)
    while first < head and not is_hyphen(words, first + 1):
        word = words[first]
        is_count = word.tag == "CD" and is_plural(words[head]) and word.entity in ("CARDINAL", "")
        selects = word.lower in SELECTORS or word.tag == "JJS" or word.entity == "ORDINAL"
        selects |= word.lower == "at" and words[first + 1].lower in ("least", "most")
        selects |= word.tag == "VBN" and word_at(words, first - 1).tag == "JJS"  # "the earliest known"
        is_plain = (word.text.islower() or first == 0) and not is_set_phrase(word, words[first + 1])
        if not (
            word.tag in ("DT", "PDT", "PRP$") or is_count or word.lower == "one" or (selects and is_plain)
        ):
            break
        first += 1
    return first


def is_generic(placed: Placed, head: int) -> bool:
    """A bare noun may name a whole kind: "Bananas, which are yellow, sell well"; "a style called ska"."""
    words, pronoun = placed.analysis.words, placed.opening.pronoun
    start = phrase_start(words, head)
    is_bare = words[head].tag in ("NN", "NNS") and first_describing(words, start, head) == start
    is_counted = any(word.tag == "CD" or word.lower in PARTITIVES for word in words[start:head])
    is_next = head == placed.opening.before or word_at(words, head + 1).text == "("
    if not is_bare or is_counted or not is_next or words[pronoun].lower != "which":
        return False
    if word_at(words, start - 1).lower in ("called", "termed", "as", "like"):
        return word_at(words, start - 2).lower in ("known", "to", "such") or words[start - 1].lower != "as"
    is_foreign_term = start == head and not words[head].text.isascii()
    if is_foreign_term or (words[head].tag == "NN" and _is_listed_as_kind(words, head)):
        return True
    if words[head].is_plural:
        return start == 0 and not any(word.tag == "VBD" for word in words)
    predicate = [word for word in words[pronoun + 1 : pronoun + 5] if word.tag != "RB"][:2]
    return start == 0 or [word.lower for word in predicate] in (["is", "a"], ["is", "an"], ["is", "the"])


def _is_listed_as_kind(words: Words, head: int) -> bool:
    """As in "The methods include dissection", or a doctrine anywhere."""
    member = head
    while words[member].relation == "conj":
        member = words[member].head
    is_item = words[member].relation in ("dobj", "attr") and words[words[member].head].lemma in (
        "include",
        "be",
    )
    return is_item or words[head].lower.endswith("ism")
