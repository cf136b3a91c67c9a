"""Where and when after a comma: "She moved to York, where she taught." becomes "… There she taught." """

from collections.abc import Iterator

from scriptloom.engine.clauses.constructions.proposals import Proposal, after, placed_aside
from scriptloom.engine.clauses.constructions.scope import CONDITION, NEGATION, NO_STATEMENT, covering, setting
from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.lexicon import noun_class
from scriptloom.engine.clauses.phrases import is_specific
from scriptloom.engine.clauses.rewrite.continuations import elaborates
from scriptloom.engine.clauses.rewrite.doubts import LEFT_BEHIND, OVERRUNS
from scriptloom.engine.clauses.rewrite.edits import Aside, Cut, Edit
from scriptloom.engine.clauses.rewrite.located_clause import UnsplittableError
from scriptloom.engine.clauses.rewrite.refusals import CONDITIONAL, RESTRICTIVE
from scriptloom.engine.clauses.rewrite.second_mention import mention_of
from scriptloom.engine.clauses.values import last_word_before
from scriptloom.engine.clauses.word_lists import NEGATIVES, QUANTIFIERS

NO_PLACE = "no place or time stands just before it"


def find(syntax: Syntax) -> Iterator[Proposal]:
    for marker, word in enumerate(syntax.words):
        clause = syntax.arcs[marker].head
        if word.lower not in ("where", "when") or marker == 0 or syntax.mark_before(marker) != ",":
            continue
        below = syntax.below(clause)
        if (
            syntax.relation(clause) not in ("acl", "advcl")
            or below[0] != marker
            or syntax.arcs[clause].head > marker
        ):
            continue
        anchor = last_word_before(syntax.words, marker)
        is_last = syntax.ends_sentence(below[-1])
        if word.lower == "when" and not is_last:
            continue
        # A cut is right whichever earlier word the clause hangs on.
        chance = syntax.chance(syntax.subject(clause), None if is_last else clause)
        chance *= syntax.chance(*syntax.children(clause, "conj"))
        try:
            edit = _last(syntax, marker, clause) if is_last else _aside(syntax, marker, clause, anchor)
        except UnsplittableError as error:
            yield Proposal(marker, syntax.span(clause), chance, None, str(error))
        else:
            refusal = next(_refusals(syntax, marker, clause, anchor), None)
            yield Proposal(marker, syntax.span(clause), chance, edit, refusal)


def _last(syntax: Syntax, marker: int, clause: int) -> Edit:
    start = syntax.words[marker].start
    if syntax.lower(marker) == "when":
        return (Cut(start, start, "that was " if syntax.is_past(clause) else "that is "),)
    if syntax.lower(marker + 1) == "there":
        return (Cut(start, start, "this is "),)
    opening = "there " if syntax.words[marker + 1].tag == "PRP" else "there, "
    return (Cut(start, after(syntax, marker), opening),)


def _aside(syntax: Syntax, marker: int, clause: int, anchor: int) -> Edit:
    """From the middle of a sentence, "there" would not find its way back."""
    if anchor not in (syntax.arcs[clause].head, *syntax.children(syntax.arcs[clause].head, "flat")):
        raise UnsplittableError(NO_PLACE)
    mention = mention_of(syntax.analysis, anchor, anchor + 1)
    verb = "are" if syntax.words[anchor].tag == "NNS" else "is"
    return Aside(placed_aside(syntax, marker, clause, anchor), f"{mention} {verb}")


def _refusals(syntax: Syntax, marker: int, clause: int, anchor: int) -> Iterator[str]:
    main, word = syntax.main_clauses[0], syntax.words[anchor]
    yield from setting(syntax, marker)
    if not (syntax.is_statement(main) and syntax.is_statement(clause) and syntax.is_unbroken(clause)):
        yield NO_STATEMENT
    is_time = word.entity in ("DATE", "TIME") or (word.tag == "CD" and len(word.text) == 4)
    is_place = word.is_name or noun_class(word) in ("entity", "group")
    if is_time and syntax.lower(marker) == "where":  # "to Hawaii for a year, where"
        is_place = any(each.entity in ("GPE", "LOC") for each in syntax.words[max(anchor - 6, 0) : anchor])
    if not (is_time if syntax.lower(marker) == "when" else is_place):
        yield NO_PLACE
    if CONDITIONAL.search(syntax.analysis.text, 0, word.start):
        yield CONDITION
    if not word.is_name and any(each.lower in NEGATIVES | QUANTIFIERS for each in syntax.words[:marker]):
        yield NEGATION
    if syntax.ends_sentence(syntax.below(clause)[-1]):
        yield from covering(syntax, main, clause, marker, is_additive=False)
    elif any(syntax.lower(each) in NEGATIVES | QUANTIFIERS for each in syntax.below(clause)):
        yield NEGATION  # "The house is where nobody waited" would single the house out.
    # "In many places, where it is banned, …" says which places are meant.
    if not is_specific(syntax.words, anchor) and not syntax.ends_sentence(syntax.below(clause)[-1]):
        yield RESTRICTIVE
    # In "It lies in Kent, where the river bends, and has cliffs" the last verb is the main clause's.
    if any(
        syntax.subject(each) is None and syntax.mark_before(syntax.below(each)[0])
        for each in syntax.children(clause, "conj")
    ):
        yield OVERRUNS
    rest = range(syntax.below(clause)[-1] + 1, len(syntax.words))
    following = next((each for each in rest if not syntax.words[each].is_punctuation), None)
    if following is not None and elaborates(syntax.words, following):
        yield LEFT_BEHIND
