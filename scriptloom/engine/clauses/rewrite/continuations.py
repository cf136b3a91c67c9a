"""How a sentence goes on after a clause, in ways that taking the clause out would spoil."""

from itertools import takewhile

from scriptloom.engine.clauses.openings import clause_verb
from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.values import Words, word_at
from scriptloom.engine.clauses.word_lists import (
    GIVES_EXAMPLES,
    MOVES_ON,
    NARROWS,
    REPORTING_VERBS,
    STATES,
    STRANDED_PREPOSITIONS,
    SUBORDINATORS,
)


def elaborates(words: Words, index: int) -> bool:
    """Whether words such as "including" start here, which lean on whatever stands before them."""
    return words[index].lower in NARROWS or opens_examples(words, index)


def opens_examples(words: Words, index: int) -> bool:
    pair = words[index].lower, word_at(words, index + 1).lower
    return not words[index].is_finite and (pair in GIVES_EXAMPLES or pair[:1] in GIVES_EXAMPLES)


def runs_on(placed: Placed) -> bool:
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


def is_overtaken(placed: Placed) -> bool:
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


def strands_verb(placed: Placed) -> bool:
    """Whether the rest would go on with a verb of the clause: "Ada, who sings, acts and paints"."""
    words, following = placed.analysis.words, placed.following
    if following is None or not words[following].is_finite:
        return False
    verb = words[following].head if words[following].relation.startswith("aux") else following
    has_subject = any(word.head == verb and word.relation.startswith("nsubj") for word in words[:verb])
    has_earlier_verb = any(word.is_finite for word in words[: placed.opening.start])
    return words[verb].relation == "conj" and has_earlier_verb and not has_subject


def is_attributed(placed: Placed) -> bool:
    """Whether a closing ", police said" follows, which the clause would leave behind."""
    words, following = placed.analysis.words, placed.following
    if following is None or not any(word.is_finite for word in words[: placed.opening.start]):
        return False
    rest = [word for word in words[following:] if not word.is_punctuation]
    verbs = [word for word in rest if word.is_finite]
    is_tag = len(verbs) == 1 and verbs[0].lemma in REPORTING_VERBS and verbs[0] is rest[-1] is not rest[0]
    return rest[0].lower == "according" or (is_tag and rest[0].tag not in ("CC", "IN"))


def has_loose_tail(placed: Placed) -> bool:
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
