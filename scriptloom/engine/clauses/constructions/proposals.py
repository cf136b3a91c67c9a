"""The interface of a construction: a function from a sentence's tree to the splits that it proposes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.openings import Opening
from scriptloom.engine.clauses.rewrite.edits import Edit
from scriptloom.engine.clauses.rewrite.located_clause import Placed, clause_end
from scriptloom.engine.clauses.values import Decision, Span, last_word_before

_GAP = re.compile(r"(?:\s*,)?(?:\s[\s>]*)?")


@dataclass(frozen=True, slots=True)
class Proposal:
    marker: int
    span: Span
    chance: float
    edit: Edit | None
    """None if there is no way to word it."""
    refusal: str | None
    """Why it should not be made."""


Finder = Callable[[Syntax], Iterator[Proposal]]


def after(syntax: Syntax, index: int) -> int:
    """Where the text goes on after this word and any comma, with its quotation marks or emphasis."""
    gap = _GAP.match(syntax.analysis.text, syntax.words[index].end)
    assert gap
    return gap.end()


def placed_aside(syntax: Syntax, marker: int, head: int, anchor: int) -> Placed:
    """The words that depend on `head`, as if they were a relative clause about `anchor`."""
    words, below = syntax.words, syntax.below(head)
    first, last = below[0], below[-1]
    mark = syntax.mark_before(first)
    opening = Opening(first, first, last_word_before(words, first), mark, joined=False, restrictive=not mark)
    span = words[first].start, clause_end(syntax.analysis, opening, last)
    return Placed(
        syntax.analysis, Decision(words[marker].span, words[anchor].span, span), opening, anchor, last
    )
