"""What a reviewer can choose from. Nothing here needs a language model."""

import re
from dataclasses import dataclass

from scriptloom.engine.clauses.candidates import candidate_ends, candidate_heads
from scriptloom.engine.clauses.lexicon import guess_tag
from scriptloom.engine.clauses.openings import open_at
from scriptloom.engine.clauses.paper.attachment import attach
from scriptloom.engine.clauses.paper.boundary import find_end
from scriptloom.engine.clauses.rewrite.located_clause import clause_end
from scriptloom.engine.clauses.values import Analysis, Decision, Span, Word, index_at
from scriptloom.engine.clauses.weights import shipped_weights
from scriptloom.engine.errors import InputError

_TOKEN = re.compile(r"['’]s\b|(?:[A-Z]\.){2,}|\d+(?:[.,]\d+)+|\w+|--|\S")


@dataclass(frozen=True, slots=True)
class Alternatives:
    """Both are in the order of the text, and hold the present choice."""

    antecedents: tuple[Span, ...]
    ends: tuple[int, ...]


def alternatives(analysis: Analysis, decision: Decision) -> Alternatives:
    words = analysis.words
    opening = open_at(words, index_at(words, decision.pronoun[0]))
    antecedents = {words[head].span for head in candidate_heads(words, opening)}
    if decision.antecedent:
        antecedents.add(decision.antecedent)
    ends = {
        decision.span[1],
        *(clause_end(analysis, opening, last) for last in candidate_ends(words, opening)),
    }
    return Alternatives(tuple(sorted(antecedents)), tuple(sorted(ends)))


def propose(analysis: Analysis, offset: int) -> Decision:
    """A first guess, by the paper's rules, for a missed clause whose pronoun is at this character."""
    words = analysis.words
    pronoun = index_at(words, offset)
    if not 0 < pronoun < len(words) - 1 or words[pronoun].is_punctuation or words[pronoun].end <= offset:
        raise InputError("a relative pronoun must be a word with other words before and after it")
    opening = open_at(words, pronoun)
    head = attach(words, opening, shipped_weights("paper").antecedent).head
    last = max(find_end(words, opening).last, pronoun + 1)
    span = words[opening.start].start, clause_end(analysis, opening, last)
    return Decision(words[pronoun].span, None if head is None else words[head].span, span)


def rough_analysis(text: str) -> Analysis:
    """For a sentence that was never parsed. Its tags are guesses from word lists, and it has no tree."""
    words: list[Word] = []
    for index, match in enumerate(_TOKEN.finditer(text)):
        lower = match[0].lower().translate(str.maketrans("“”‘’", "\"\"''"))
        tag = guess_tag(match[0], words[-1].tag if words else "")
        if lower == "-" and words and words[-1].end == match.start():
            tag = "HYPH"
        words.append(Word(*match.span(), match[0], lower, tag, lower, index, "", ""))
    return Analysis(text, tuple(words))
