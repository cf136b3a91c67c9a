"""Coordinated clauses: "Ada sang, but Bob left." becomes "Ada sang. But Bob left." """

from collections.abc import Iterator

from scriptloom.engine.clauses.constructions.proposals import Proposal, after
from scriptloom.engine.clauses.constructions.scope import (
    CONDITION,
    NEGATION,
    NO_STATEMENT,
    TOO_SHORT,
    covering,
)
from scriptloom.engine.clauses.constructions.series import series_in, shortest_part
from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.rewrite.edits import Cut

PURPOSE = '"so" may give a purpose and not a result'
JOINT_CAUSE = 'a later "so" may follow from both parts'
WHICH_AND = 'the second part may start at another "and"'

_FEWEST_WORDS = 2
_FEWEST_WITHOUT_COMMA = 3


def find(syntax: Syntax) -> Iterator[Proposal]:
    for first, members in series_in(syntax):
        last = members[-1]
        is_order = syntax.is_order(last) and syntax.is_order(first)
        if syntax.subject(last) is None and not is_order:
            continue
        link = syntax.links(last)[0]
        span = syntax.span(members[0])[0], syntax.span(last)[1]
        chance = syntax.chance(first, link, *map(syntax.subject, members))
        for member in members:
            chance *= syntax.chance(member)
        cuts = tuple(_cut(syntax, member) for member in members)
        yield Proposal(link, span, chance, cuts, next(_refusals(syntax, first, members), None))


def _cut(syntax: Syntax, head: int) -> Cut:
    """ "And" goes, since one sentence after another says as much. "But", "yet" and "so" stay."""
    start = syntax.below(head)[0]
    offset = syntax.words[start].start
    if not syntax.links(head):
        offset = after(syntax, start - 1)
    return Cut(offset, after(syntax, start) if syntax.lower(start) == "and" else offset)


def _refusals(syntax: Syntax, first: int, members: list[int]) -> Iterator[str]:
    last = members[-1]
    link = syntax.links(last)[0]
    is_additive = syntax.lower(link) == "and"
    is_whole = all(
        (syntax.is_statement(each) or syntax.is_order(each)) and syntax.is_unbroken(each) for each in members
    )
    # A verb phrase may lean on an earlier subject: "Ada came and sang, but Bob left."
    leaning = syntax.subject(first) is None and syntax.is_statement(syntax.arcs[first].head)
    is_subordinate = any(syntax.lower(each) != "so" for each in syntax.children(last, "mark"))
    if (
        not is_whole
        or is_subordinate
        or not (syntax.is_statement(first) or syntax.is_order(first) or leaning)
    ):
        yield NO_STATEMENT
    if any(
        (subject := syntax.subject(each)) is not None and not syntax.agrees(subject, each) for each in members
    ):
        yield NO_STATEMENT
    if syntax.is_order(last) and (leaning or not syntax.mark_before(link)):
        yield NO_STATEMENT
    if syntax.is_order(last) and syntax.is_negated(first):
        yield NEGATION
    # "Ask her and she will help" is a condition, and "Hurry so you are on time" a purpose.
    if syntax.is_order(first) and not syntax.is_order(last) and syntax.lower(link) in ("and", "so"):
        yield CONDITION
    for member in members:
        start = syntax.below(member)[0]
        yield from covering(syntax, first, member, start, is_additive=is_additive)
    if syntax.lower(link) == "so" and _may_be_purpose(syntax, last, link):
        yield PURPOSE
    later = range(link + 2, len(syntax.words))
    if is_additive and any(syntax.lower(each) == "so" and syntax.mark_before(each) == "," for each in later):
        yield JOINT_CAUSE
    if is_additive and _has_rival_link(syntax, last, link):
        yield WHICH_AND
    if shortest_part(syntax, first, members) < (
        _FEWEST_WORDS if syntax.mark_before(link) else _FEWEST_WITHOUT_COMMA
    ):
        yield TOO_SHORT


def _has_rival_link(syntax: Syntax, head: int, link: int) -> bool:
    """In "We grow oats and rye and barley is bought in", no comma says where the subject starts."""
    words, subject = syntax.words, syntax.subject(head)
    if syntax.mark_before(link) or subject is None or not words[subject].is_noun:
        return False
    if words[link + 1].tag in ("PRP", "EX", "IN", "RB") and not syntax.children(subject, "conj"):
        return False
    start = max((index for index in range(link) if words[index].is_verb), default=0)
    return any(syntax.lower(index) == "and" for index in range(start, head) if index != link)


def _may_be_purpose(syntax: Syntax, head: int, link: int) -> bool:
    verb = syntax.finite_verb(head)
    is_modal = verb is not None and syntax.lower(verb) in ("can", "ca", "could", "would", "may", "might")
    is_plain_result = syntax.mark_before(link) or syntax.is_past(head)
    return is_modal or not is_plain_result or syntax.lower(link + 1) == "that"
