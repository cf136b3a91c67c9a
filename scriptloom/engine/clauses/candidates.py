"""The words that a clause could be about, and those that it could end on."""

from scriptloom.engine.clauses.openings import Opening, joins_another
from scriptloom.engine.clauses.phrases import is_head
from scriptloom.engine.clauses.punctuation import DASHES
from scriptloom.engine.clauses.values import Words, last_word_before, word_at
from scriptloom.engine.clauses.word_lists import CONJUNCTIONS, word_set

FARTHEST_HEAD = 40
FARTHEST_END = 120

_BREAKS = word_set(", ; : ( ) ... … . ! ?")


def candidate_heads(words: Words, opening: Opening) -> list[int]:
    nearest = word_at(words, opening.before)
    heads = {
        # The hour is the head of "9 am".
        index - (words[index].lower in ("am", "pm", "a.m.", "p.m.") and word_at(words, index - 1).tag == "CD")
        for index in range(max(opening.before - FARTHEST_HEAD, 0), opening.before + 1)
        if is_head(words, index) and (words[index].tag != "PRP" or index == opening.before)
    }
    # The tagger may have missed a noun: "the evening", "the poor".
    if nearest.tag in ("JJ", "VBG", "VB", "VBZ", "CD", "DT", "XX") or nearest.text[:1].isupper():
        heads.add(opening.before)
    return sorted(heads)


def candidate_ends(words: Words, opening: Opening) -> list[int]:
    limit = farthest_end(words, opening)
    ends = {limit}
    for index in range(opening.pronoun + 2, min(limit + 1, opening.pronoun + FARTHEST_END)):
        word = words[index]
        is_dash = word.text in DASHES and word.tag != "HYPH"
        is_next_verb = word.is_finite and not words[index - 1].tag.startswith("W")
        if word.text in _BREAKS or is_dash or word.lower in CONJUNCTIONS or is_next_verb:
            ends.add(last_word_before(words, index))
    return sorted(end for end in ends if end > opening.pronoun) or [len(words) - 1]


def farthest_end(words: Words, opening: Opening) -> int:
    """The end of the sentence, unless "and who" starts a sister clause before any other clause opens."""
    for index in range(opening.pronoun + 2, len(words)):
        if joins_another(words, index):
            return last_word_before(words, index)
        if words[index].tag in ("WDT", "WP", "WP$", "WRB"):
            break
    return last_word_before(words, len(words))
