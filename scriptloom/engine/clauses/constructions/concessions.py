"""Although, though and whereas: "Although it rained, we went." becomes "It rained. However, we went." """

from collections.abc import Iterator

from scriptloom.engine.clauses.constructions.proposals import Proposal, after
from scriptloom.engine.clauses.constructions.scope import NO_STATEMENT, covering
from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.rewrite.edits import Cut
from scriptloom.engine.clauses.word_lists import CONCESSIVES, CONNECTING_ADVERBS, THIRD_PERSON

POINTS_AHEAD = "a pronoun would come before what it stands for"
LINKED_TWICE = "the second part has a linking word already"


def find(syntax: Syntax) -> Iterator[Proposal]:
    for main in syntax.main_clauses:
        for clause in syntax.children(main, "advcl"):
            below = syntax.below(clause)
            marks = [each for each in syntax.children(clause, "mark") if syntax.lower(each) in CONCESSIVES]
            if not marks or syntax.subject(clause) is None:
                continue
            mark, following = marks[0], syntax.below(main)[len(below) :][:1]
            is_even = syntax.lower(mark - 1) == "even"
            if mark == is_even and following and syntax.mark_before(following[0]) == ",":
                second, cut = following[0], _leading(syntax, mark, following[0])
            elif clause > main and mark == below[0] and not is_even and _runs_to_end(syntax, below[-1]):
                second, cut = mark, Cut(syntax.words[mark].start, after(syntax, mark), "however, ")
            else:
                continue
            chance = syntax.chance(main, clause, mark, syntax.subject(clause), syntax.subject(main))
            refusal = next(_refusals(syntax, main, clause, second), None)
            yield Proposal(mark, syntax.span(clause), chance, (cut,), refusal)


def _leading(syntax: Syntax, mark: int, second: int) -> Cut:
    comma = next(index for index in range(second, 0, -1) if syntax.lower(index) == ",")
    # The comma may stand inside a closing quotation mark.
    while syntax.words[comma + 1].start == syntax.words[comma].end and comma + 1 < second:
        comma += 1
    resume = after(syntax, comma)
    dropped = syntax.words[0].start, after(syntax, mark)
    return Cut(resume, resume, "even so, " if mark else "however, ", dropped)


def _runs_to_end(syntax: Syntax, last: int) -> bool:
    """Or else "however" would reach over what follows."""
    return syntax.ends_sentence(last) or syntax.lower(last + 1) == ";"


def _refusals(syntax: Syntax, main: int, clause: int, second: int) -> Iterator[str]:
    if not (syntax.is_statement(main) and syntax.is_statement(clause) and syntax.is_unbroken(clause)):
        yield NO_STATEMENT
    yield from covering(syntax, main, clause, second, is_additive=False)
    if clause < main:
        subject = syntax.subject(main)
        is_named_later = subject is not None and syntax.words[subject].tag not in ("PRP", "EX")
        opening = syntax.words[: clause + 1]
        is_weather = syntax.children(clause, "expl") or not syntax.children(
            clause, "obj", "obl", "cop", "aux"
        )
        pronouns = {word.lower for word in opening} & THIRD_PERSON - ({"it"} if is_weather else set())
        if is_named_later and pronouns:
            yield POINTS_AHEAD
    if {syntax.lower(second), syntax.lower(second + 1)} & (CONNECTING_ADVERBS - {"now", "today", "also"}):
        yield LINKED_TWICE
