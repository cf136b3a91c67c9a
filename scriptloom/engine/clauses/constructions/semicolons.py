"""A semicolon between two statements becomes a full stop."""

from collections.abc import Iterator

from scriptloom.engine.clauses.constructions.proposals import Proposal, after
from scriptloom.engine.clauses.constructions.scope import NO_STATEMENT, covering
from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.rewrite.edits import Cut
from scriptloom.engine.clauses.values import word_at
from scriptloom.engine.clauses.word_lists import ABBREVIATED_LINKS

LIST = "the semicolon may separate the items of a list"


def find(syntax: Syntax) -> Iterator[Proposal]:
    for second in syntax.main_clauses[1:]:
        start, first = syntax.below(second)[0], syntax.arcs[second].head
        # With a conjunction after it, it is a coordination.
        if syntax.mark_before(start) != ";" or syntax.links(second) or syntax.subject(second) is None:
            continue
        mark = next(index for index in range(start, -1, -1) if syntax.lower(index) == ";")
        cut = Cut(syntax.words[mark].end, after(syntax, mark))
        # Which of the earlier clauses it hangs on makes no difference to the cut.
        chance = syntax.chance(syntax.main_clauses[0], syntax.subject(second))
        refusal = next(_refusals(syntax, first, second, mark), None)
        yield Proposal(mark, syntax.span(second), chance, (cut,), refusal)


def _refusals(syntax: Syntax, first: int, second: int, mark: int) -> Iterator[str]:
    opener, next_word = word_at(syntax.words, mark + 1), word_at(syntax.words, mark + 2)
    # "; despite which" and "; i.e." cannot open a sentence.
    leans = opener.tag in ("WDT", "WP") or (next_word.tag in ("WDT", "WP") and opener.tag == "IN")
    is_subordinate = syntax.children(second, "mark") or leans or opener.lower in ABBREVIATED_LINKS
    if not (syntax.is_statement(syntax.main_clauses[0]) and syntax.is_statement(second)) or is_subordinate:
        yield NO_STATEMENT
    if any(word.text == ":" for word in syntax.words[:mark]):
        yield LIST
    yield from covering(syntax, first, second, syntax.below(second)[0], is_additive=False)
