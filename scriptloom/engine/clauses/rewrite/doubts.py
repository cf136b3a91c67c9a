"""Signs that a rewrite would be wrong, however sure the antecedent and the end may seem."""

from collections.abc import Iterator
from itertools import takewhile

from scriptloom.engine.clauses.lexicon import noun_class
from scriptloom.engine.clauses.openings import clause_verb, verb_number
from scriptloom.engine.clauses.phrases import chunk_at, determiner, is_plural
from scriptloom.engine.clauses.rewrite.lists import covered_list, is_list_doubtful
from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.values import Words, last_word_before, word_at
from scriptloom.engine.clauses.word_lists import (
    CLAIMING_VERBS,
    COUNTS,
    GIVES_EXAMPLES,
    GIVING,
    MOVES_ON,
    NARROWS,
    REPORTING_VERBS,
    SAME_IN_THE_PAST,
    STATES,
    STRANDED_PREPOSITIONS,
    SUBORDINATORS,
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
    if _runs_on(placed):
        yield RUNS_ON
    if _is_overtaken(placed):
        yield OUT_OF_ORDER


def elaborates(words: Words, index: int) -> bool:
    """Whether words such as "including" start here, which lean on whatever stands before them."""
    return words[index].lower in NARROWS or _opens_examples(words, index)


def _opens_examples(words: Words, index: int) -> bool:
    pair = words[index].lower, word_at(words, index + 1).lower
    return not words[index].is_finite and (pair in GIVES_EXAMPLES or pair[:1] in GIVES_EXAMPLES)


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
    if _strands_verb(placed):
        yield STRANDED
    if _is_attributed(placed) or _is_reported(placed, head):
        yield ATTRIBUTED
    if _is_in_aside(placed, head):
        yield IN_ASIDE
    if _has_loose_tail(placed):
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
    if lead < 1 or not _opens_examples(words, lead):
        return False
    general = words[last_word_before(words, lead)]
    is_ruled_out = _number(placed) == ("singular" if is_plural(general) else "plural")
    return general.is_noun and not is_ruled_out


def _runs_on(placed: Placed) -> bool:
    """Whether a comma alone, or "however", leads from the clause to a second main clause."""
    words, following = placed.analysis.words, placed.following
    if following is None or any(word.text != "," for word in words[placed.last + 1 : following]):
        return False
    if not _follows_main_verb(placed):
        return False
    rest = words[following:]
    lead = list(takewhile(lambda word: not word.is_finite, rest))
    is_linked = any(word.tag.startswith("W") or word.relation == "mark" for word in lead)
    if len(lead) == len(rest) or is_linked or rest[0].tag == "CC" or rest[0].lower in SUBORDINATORS:
        return False
    return any(word.relation.startswith(("nsubj", "expl")) for word in lead)


def _is_overtaken(placed: Placed) -> bool:
    """Whether the clause is a step in a story, as in "He met Ada, who poisoned him, and died"."""
    words, following = placed.analysis.words, placed.following
    verb = clause_verb(words, placed.opening)
    if following is None or verb is None or placed.opening.mark != "," or not _follows_main_verb(placed):
        return False
    is_joined = words[following].tag == "CC" or words[following - 1].text == ";"
    # A verb after "who" or "when" does not carry the sentence on.
    later = next((word for word in words[following:] if word.is_finite or word.tag.startswith("W")), None)
    if not is_joined or later is None:
        return False
    is_step = words[verb].lemma not in STATES or word_at(words, verb + 1).lower in MOVES_ON
    # In the present tense, only people's doings tell a story.
    is_told_now = words[placed.opening.pronoun].lower == "who" and {words[verb].tag, later.tag} <= {
        "VBZ",
        "VBP",
    }
    return is_step and (is_told_now or words[verb].tag == later.tag == "VBD")


def _follows_main_verb(placed: Placed) -> bool:
    """Not so in "When we met Ada, who sang, we left", where the main clause is still to come."""
    before = placed.analysis.words[: placed.opening.start]
    subordinate = sum(word.relation == "mark" or word.tag.startswith("W") for word in before)
    return sum(word.is_finite for word in before) > subordinate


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


def _strands_verb(placed: Placed) -> bool:
    """Whether the rest would go on with a verb of the clause: "Ada, who sings, acts and paints"."""
    words, following = placed.analysis.words, placed.following
    if following is None or not words[following].is_finite:
        return False
    verb = words[following].head if words[following].relation.startswith("aux") else following
    has_subject = any(word.head == verb and word.relation.startswith("nsubj") for word in words[:verb])
    has_earlier_verb = any(word.is_finite for word in words[: placed.opening.start])
    return words[verb].relation == "conj" and has_earlier_verb and not has_subject


def _is_attributed(placed: Placed) -> bool:
    """Whether a closing ", police said" follows, which the clause would leave behind."""
    words, following = placed.analysis.words, placed.following
    if following is None or not any(word.is_finite for word in words[: placed.opening.start]):
        return False
    rest = [word for word in words[following:] if not word.is_punctuation]
    verbs = [word for word in rest if word.is_finite]
    is_tag = len(verbs) == 1 and verbs[0].lemma in REPORTING_VERBS and verbs[0] is rest[-1] is not rest[0]
    return rest[0].lower == "according" or (is_tag and rest[0].tag not in ("CC", "IN"))


def _is_reported(placed: Placed, head: int) -> bool:
    """In "She said that he had a plan, which would fail", the plan and its end may be only her claim."""
    words = placed.analysis.words
    is_known = words[head].is_name or determiner(words, chunk_at(words, head)) == "definite"
    is_unreal = any(word.lower in UNREAL_MODALS for word in words[placed.opening.pronoun : placed.last])
    if is_known and not is_unreal:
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


def _has_loose_tail(placed: Placed) -> bool:
    """In "He met Ada, who had won, with a gift" or "…, hoping for news", either verb may own the end."""
    words = placed.analysis.words
    if placed.following is not None or placed.opening.mark != ",":
        return False
    verb = clause_verb(words, placed.opening) or placed.last
    return any(_opens_tail(words, index) for index in range(verb + 1, placed.last))


def _opens_tail(words: Words, index: int) -> bool:
    """The commas of "April 1, 2017, at" and of ", about 40 hills" belong to a date and a list."""
    word = words[index]
    if words[index - 1].text != "," or words[index - 2].entity == "DATE" or elaborates(words, index):
        return False
    return word.tag == "VBG" or (word.lower in STRANDED_PREPOSITIONS and words[index + 1].tag != "CD")
