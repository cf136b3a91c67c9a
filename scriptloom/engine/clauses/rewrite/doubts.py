"""Signs that a rewrite would be wrong, however sure the antecedent and the end may seem."""

from collections.abc import Iterator

from scriptloom.engine.clauses.lexicon import noun_class
from scriptloom.engine.clauses.openings import verb_number
from scriptloom.engine.clauses.phrases import chunk_at, is_plural, is_specific
from scriptloom.engine.clauses.rewrite.continuations import (
    elaborates,
    has_loose_tail,
    is_attributed,
    is_overtaken,
    opens_examples,
    runs_on,
    strands_verb,
)
from scriptloom.engine.clauses.rewrite.lists import covered_list, is_list_doubtful
from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.values import Words, last_word_before, word_at
from scriptloom.engine.clauses.word_lists import (
    CLAIMING_VERBS,
    COUNTS,
    GIVING,
    REPORTING_VERBS,
    SAME_IN_THE_PAST,
    UNREAL_MODALS,
)

LIST = "the clause may be about one item of a list or about all"
PERSON = '"which" is not about a person'
OVERRUNS = "the end of the clause may belong to the main verb"
PLACE = '"who" is not about a place'
DISAGREES = "the antecedent does not agree with the verb of the clause"
NOT_A_GROUP = "the clause counts some of a group, but the antecedent is one thing"
FAR = "the antecedent is too far from the clause"
IN_ASIDE = "the clause may be about the noun before the aside"
STRANDED = "the verb after the clause may belong to it"
ATTRIBUTED = "the clause may be part of what someone says"
EXAMPLE = "the clause may be about an example or about what it is an example of"
LEFT_BEHIND = "the words after it would hang on something else"
RUNS_ON = "another main clause follows, and would come before it"
OUT_OF_ORDER = "the sentence goes on to a later event, which would come before it"


def _is_person(words: Words, head: int) -> bool:
    """The recogniser takes many names for people, so a name needs a title such as "king" too."""
    if not words[head].is_name:
        return words[head].tag == "PRP" and noun_class(words[head]) == "person"
    titles = (word for word in words[chunk_at(words, head).start : head] if word.tag == "NN")
    return any(noun_class(word) == "person" for word in titles) and words[head].entity in ("PERSON", "")


def _counts_members(placed: Placed) -> bool:
    """As "two of which", "out of which four" and "among whom" do."""
    words, opening = placed.analysis.words, placed.opening
    lead = words[opening.start : opening.pronoun]
    if not lead or lead[-1].lower not in ("of", "among") or words[opening.pronoun].lower == "whose":
        return False
    amounts = (*lead, *words[opening.pronoun + 1 : opening.pronoun + 3] * (lead[0].tag in ("IN", "RP")))
    is_share = any(word.text == "%" or word.lower in ("percent", "cent", "half") for word in amounts)
    is_count = any(word.tag == "CD" or word.lower in COUNTS for word in amounts)
    return lead[0].lower in ("out", "among") or (is_count and not is_share)


def _is_group(placed: Placed, head: int) -> bool:
    word = placed.analysis.words[head]
    return is_plural(word) or word.tag == "CD" or bool(covered_list(placed, head))


def doubts(placed: Placed, head: int | None) -> Iterator[str]:
    if head is not None:
        yield from _about_noun(placed, head)
    elif _number(placed) == "plural":
        yield DISAGREES  # The new subject would be "this".
    if placed.following is not None and elaborates(placed.analysis.words, placed.following):
        yield LEFT_BEHIND
    if runs_on(placed):
        yield RUNS_ON
    if is_overtaken(placed):
        yield OUT_OF_ORDER


def _about_noun(placed: Placed, head: int) -> Iterator[str]:
    words = placed.analysis.words
    if is_list_doubtful(placed, head):
        yield LIST
    if words[placed.opening.pronoun].lower == "which" and _is_person(words, head):
        yield PERSON
    is_place = words[head].is_name and words[head].entity != "PERSON" and not words[head].is_plural
    if (
        is_place
        and words[placed.opening.pronoun].lower == "who"
        and word_at(words, chunk_at(words, head).start - 1).lower in ("in", "at")
    ):
        yield PLACE
    if _counts_members(placed) and not _is_group(placed, head):
        yield NOT_A_GROUP
    if _is_far(placed):
        yield FAR
    if strands_verb(placed):
        yield STRANDED
    if is_attributed(placed) or _is_reported(placed, head):
        yield ATTRIBUTED
    if _is_in_aside(placed, head):
        yield IN_ASIDE
    if has_loose_tail(placed):
        yield OVERRUNS
    # "We gave Ada, who had helped, a book" still needs its book.
    wants_more = word_at(words, chunk_at(words, head).start - 1).lemma in GIVING
    if (
        wants_more
        and placed.following is None
        and any(word.text == "," for word in words[placed.opening.pronoun : placed.last])
    ):
        yield OVERRUNS
    if _is_doubtful_example(placed, head):
        yield EXAMPLE
    number = _number(placed)
    if number and not covered_list(placed, head) and words[head].tag in ("NN", "NNS"):
        is_collective = noun_class(words[head]) == "group" or (
            words[head].lower == words[head].lemma != "" and words[head].is_plural
        )
        if (number == "plural") != is_plural(words[head]) and not is_collective:
            yield DISAGREES


def _number(placed: Placed) -> str:
    """As `verb_number`, which passes over every verb that ends in "t" for the sake of "put" and "cost"."""
    words, opening = placed.analysis.words, placed.opening
    verb = word_at(words, opening.pronoun + 1)
    is_subject = opening.start == opening.pronoun and words[opening.pronoun].lower in ("who", "which")
    is_base_form = verb.tag in ("VB", "VBP") and verb.lower == verb.lemma
    if is_subject and is_base_form and verb.lower not in SAME_IN_THE_PAST:
        return "plural"
    return verb_number(words, opening)


def _is_doubtful_example(placed: Placed, head: int) -> bool:
    """In "a tool, such as a saw, which" either may be meant, unless the number of the verb tells."""
    words = placed.analysis.words
    start = chunk_at(words, head).start
    lead = start - 1 - (word_at(words, start - 1).lower in ("as", "example", "instance"))
    if lead < 1 or not opens_examples(words, lead):
        return False
    general = words[last_word_before(words, lead)]
    is_ruled_out = _number(placed) == ("singular" if is_plural(general) else "plural")
    return general.is_noun and not is_ruled_out


def _is_far(placed: Placed) -> bool:
    """Whether a verb, or another noun with an appositive of its own, lies between the two."""
    assert placed.head is not None
    words, before = placed.analysis.words, placed.opening.before
    between = words[placed.head + 1 : before + 1]
    if placed.opening.joined or any(word.text == "(" for word in between):
        return False
    has_appositive = any(
        word.text == "," and word_at(words, index - 1).tag in ("NN", "NNS") and words[index + 1].tag == "DT"
        for index, word in enumerate(words[: before + 1])
        if index > placed.head + 1
    )
    return has_appositive or any(word.is_finite for word in between)


def _is_reported(placed: Placed, head: int) -> bool:
    """In "She said that he had a plan, which would fail", the plan and its end may be only her claim."""
    words = placed.analysis.words
    is_unreal = any(word.lower in UNREAL_MODALS for word in words[placed.opening.pronoun : placed.last])
    if is_specific(words, head) and not is_unreal:
        return False
    index = head
    for _ in words:
        word, source = words[index], words[index].head
        if word.relation == "ccomp" and words[source].lemma in REPORTING_VERBS and source < head:
            return word_at(words, source - 1).lower not in ("i", "we")
        if word.relation == "xcomp" and words[source].lemma in CLAIMING_VERBS:
            return True
        # As in "the fear that".
        if word.relation in ("acl", "ccomp") and word_at(words, source + 1).lower == "that" and is_unreal:
            return True
        index = source
    return False


def _is_in_aside(placed: Placed, head: int) -> bool:
    """In "biogas, made from waste, which" the second comma may only close what the first has opened."""
    words, opening = placed.analysis.words, placed.opening
    comma = next((index for index in range(head, 0, -1) if words[index].text == ","), 0)
    if not comma or opening.mark != "," or words[opening.pronoun].lower != "which":
        return False
    noun = words[comma - 1]
    is_aside = words[comma + 1].tag == "VBN" and not any(word.is_finite for word in words[comma:head])
    is_ruled_out = _number(placed) == ("singular" if is_plural(noun) else "plural")
    return is_aside and noun.is_noun and noun.entity not in ("DATE", "PERSON") and not is_ruled_out
