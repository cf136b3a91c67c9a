"""The words that a clause could be about, and those that it could end on."""

from scriptloom.engine.clauses.finding import CONJUNCTIONS, Opening
from scriptloom.engine.clauses.marks import DASHES
from scriptloom.engine.clauses.phrases import is_head
from scriptloom.engine.clauses.values import Words, last_word_before, word_at

FARTHEST_HEAD = 40
FARTHEST_END = 120


def candidate_heads(words: Words, opening: Opening) -> list[int]:
    heads = [
        index
        for index in range(max(opening.before - FARTHEST_HEAD, 0), opening.before + 1)
        if is_head(words, index)
    ]
    nearest = word_at(words, opening.before)
    # The tagger may have missed a noun: "the evening", "the poor".
    might_be_noun = nearest.tag in ("JJ", "VBG", "VB", "VBZ", "CD", "DT", "XX") or nearest.text[:1].isupper()
    return [*heads, opening.before] if might_be_noun and opening.before not in heads else heads


def candidate_ends(words: Words, opening: Opening) -> list[int]:
    ends = {last_word_before(words, len(words))}
    for index in range(opening.pronoun + 2, min(len(words), opening.pronoun + FARTHEST_END)):
        word = words[index]
        is_break = word.text in (",", ";", ":", "(", ")", "...", "…", ".", "!", "?") or (
            word.text in DASHES and word.tag != "HYPH"
        )
        if (
            is_break
            or word.lower in CONJUNCTIONS
            or (word.is_finite and not words[index - 1].tag.startswith("W"))
        ):
            ends.add(last_word_before(words, index))
    return sorted(end for end in ends if end > opening.pronoun) or [len(words) - 1]
