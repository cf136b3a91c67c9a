"""Coordinated verb phrases: "She sold the farm and moved to York." becomes "… She moved to York." """

from collections.abc import Iterator

from scriptloom.engine.clauses.constructions.proposals import Proposal, after
from scriptloom.engine.clauses.constructions.scope import (
    NEGATION,
    NO_STATEMENT,
    SHARED,
    SUBORDINATE,
    TOO_SHORT,
    covering,
)
from scriptloom.engine.clauses.constructions.series import series_in, shortest_part
from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.rewrite.edits import Cut
from scriptloom.engine.clauses.rewrite.excerpts import excerpt
from scriptloom.engine.clauses.rewrite.located_clause import UnsplittableError
from scriptloom.engine.clauses.rewrite.second_mention import mention_of
from scriptloom.engine.clauses.rewrite.short_forms import short_form
from scriptloom.engine.clauses.word_lists import (
    DIRECTIONS,
    HEDGES,
    LEADING_ADVERBS,
    PARTITIVES,
    QUANTIFIERS,
    SAID_AGAIN,
    SAME_IN_THE_PAST,
    SELECTORS,
    SUBJECT_PRONOUNS,
)

NO_SUBJECT = "the subject cannot be named a second time"
SHARED_WORDS = "the verbs may share an object or an auxiliary"

_FEWEST_WORDS = 3
_FEWEST_IN_SERIES = 6
_LONGEST_KIND = 6


def find(syntax: Syntax) -> Iterator[Proposal]:
    for first, members in series_in(syntax):
        last, subject = members[-1], syntax.subject(first)
        if subject is None or syntax.subject(last) is not None:
            continue
        if syntax.finite_verb(last) is None and not _shared_auxiliary(syntax, first, last):
            continue
        link = syntax.links(last)[0]
        span = syntax.span(members[0])[0], syntax.span(last)[1]
        chance = syntax.chance(first, subject, link, *members)
        try:
            cuts = tuple(_cut(syntax, first, subject, member) for member in members)
        except UnsplittableError:
            yield Proposal(link, span, chance, None, NO_SUBJECT)
        else:
            yield Proposal(link, span, chance, cuts, next(_refusals(syntax, first, subject, members), None))


def _cut(syntax: Syntax, first: int, subject: int, head: int) -> Cut:
    start, links = syntax.below(head)[0], syntax.links(head)
    opening = [syntax.lower(link) for link in links if syntax.lower(link) != "and"]
    body = _body(syntax, head)
    if body > start + len(links):
        leading = syntax.analysis.text[after(syntax, start + len(links) - 1) : syntax.words[body - 1].end]
        opening.append(" ".join(leading.split()))
    opening.append(_subject_again(syntax, first, subject, start))
    if auxiliary := _shared_auxiliary(syntax, first, head):
        opening.append(auxiliary)
    end = syntax.words[start].start if links else after(syntax, start - 1)
    return Cut(end, after(syntax, body - 1), " ".join([*opening, ""]))


def _body(syntax: Syntax, head: int) -> int:
    """Where the subject goes: after the conjunction, and after "then" or "in 1990"."""
    body = syntax.below(head)[0] + len(syntax.links(head))
    for child in syntax.children(head, "obl", "advmod"):
        below = syntax.below(child)
        is_leading = syntax.relation(child) == "obl" or syntax.lower(child) in LEADING_ADVERBS
        is_plain = below == list(range(body, below[-1] + 1)) or syntax.words[child].tag == "CD"
        has_clause = any(syntax.words[each].tag.startswith("W") for each in below)
        if child < head and below[0] == body and is_leading and is_plain and not has_clause:
            body = below[-1] + 1 + (syntax.lower(below[-1] + 1) == ",")
    return body


def _shared_auxiliary(syntax: Syntax, first: int, head: int) -> str:
    """The "will" of "will come and stay", or the "has" of "has sold the farm and bought a flat"."""
    helpers = syntax.children(first, "aux", "cop")
    if len(helpers) != 1 or syntax.children(head, "aux", "cop"):
        return ""
    helper, tag = syntax.lower(helpers[0]), syntax.words[head].tag
    is_perfect = helper in ("has", "have", "had") and tag == "VBN" and syntax.children(head, "obj", "ccomp")
    return helper if is_perfect or (helper == "will" and tag == "VB") else ""


def _subject_again(syntax: Syntax, first: int, subject: int, cut: int) -> str:
    words, below = syntax.words, syntax.below(subject)
    if syntax.relation(subject) != "nsubj":
        raise UnsplittableError(NO_SUBJECT)
    if below == [subject] and syntax.lower(subject) in SUBJECT_PRONOUNS:
        return SAID_AGAIN.get(syntax.lower(subject), syntax.lower(subject))
    between = words[below[-1] + 1 : cut]
    if joined := syntax.children(subject, "conj"):
        is_plain = all(words[each].is_noun for each in (subject, *joined)) and "or" not in map(
            syntax.lower, below
        )
        if not is_plain or any(word.is_plural for word in between) or words[cut + 1].tag == "VBZ":
            raise UnsplittableError(NO_SUBJECT)
        return "they"
    # The tree hangs a name on its first word, and a mention starts from its last.
    head = max([subject, *syntax.children(subject, "flat")])
    limit = next((each for each in below if each > head and syntax.mark_before(each)), below[-1] + 1)
    while words[limit - 1].is_punctuation:
        limit -= 1
    if _is_amount(syntax, head) or not words[head].is_noun:
        raise UnsplittableError(NO_SUBJECT)
    # In a story, "officers" are certain officers.
    if _names_kind(syntax, subject) and not (words[subject].is_plural and syntax.is_past(first)):
        mention = excerpt(syntax.analysis, below[0], limit - 1)
        if len(mention.split()) > _LONGEST_KIND:
            raise UnsplittableError(NO_SUBJECT)
    else:
        mention = mention_of(syntax.analysis, head, limit)
    return short_form(syntax.analysis, head, mention, between, is_person=False, always=True)


def _names_kind(syntax: Syntax, noun: int) -> bool:
    """ "Sodium" and "young frogs" do, so "this sodium" would narrow them."""
    earlier = [syntax.words[each] for each in syntax.below(noun) if each < noun]
    is_bare = not any(word.tag in ("DT", "CD", "PRP$", "POS") or word.lower in SELECTORS for word in earlier)
    return is_bare and syntax.words[noun].tag in ("NN", "NNS")


def _is_amount(syntax: Syntax, head: int) -> bool:
    """In "a number of people have", the verb agrees with another noun."""
    return syntax.words[head].lemma in PARTITIVES and syntax.lower(head + 1) == "of"


def _refusals(syntax: Syntax, first: int, subject: int, members: list[int]) -> Iterator[str]:
    words = syntax.words
    start = syntax.below(members[0])[0]
    if not syntax.is_statement(first) or not all(_is_predicate(syntax, first, each) for each in members):
        yield NO_STATEMENT
    for member in members:
        yield from covering(syntax, first, member, syntax.below(member)[0], is_additive=True)
    # After another clause, the subject would be taken from the wrong one.
    if any(
        subject < each < start and syntax.subject(each) is not None
        for each in syntax.children(first, "conj", "parataxis")
    ):
        yield NO_SUBJECT
    modifiers = {syntax.lower(each) for each in syntax.children(first, "advmod") if each < first}
    if syntax.is_negated(first):
        yield NEGATION
    if modifiers & HEDGES:
        yield SHARED
    determiners = {syntax.lower(each) for each in syntax.below(subject) if each <= subject}
    is_generic = not syntax.is_past(first) and determiners & {"a", "an"}
    if is_generic or determiners & (QUANTIFIERS | {"only", "either"}):
        yield NO_SUBJECT
    is_bare = first == start - 1 and words[first].is_verb  # "She wrote and directed the film."
    is_stranded = words[start - 1].tag in ("IN", "TO", "RP")
    if is_bare or is_stranded or any(_may_share_auxiliary(syntax, first, each) for each in members):
        yield SHARED_WORDS
    if any(_may_be_infinitive(syntax, first, each) for each in members):
        yield SUBORDINATE
    if not all(syntax.agrees(subject, each) for each in (first, *members)):
        yield NO_SUBJECT
    tenses = {words[verb].tag for each in (first, *members) if (verb := syntax.finite_verb(each)) is not None}
    if tenses >= {"VBZ", "VBP"}:
        yield NO_SUBJECT  # The verbs disagree in number, so one has another subject.
    if shortest_part(syntax, first, members) < (_FEWEST_IN_SERIES if len(members) > 1 else _FEWEST_WORDS):
        yield TOO_SHORT


def _is_predicate(syntax: Syntax, first: int, head: int) -> bool:
    """Only adverbs may come between the new subject and its verb."""
    verb = head if _shared_auxiliary(syntax, first, head) else syntax.finite_verb(head)
    if verb is None or syntax.subject(head) is not None or not syntax.is_unbroken(head):
        return False
    # In "and in walked a man" the subject follows its verb.
    leading = syntax.words[_body(syntax, head) : verb]
    return all(word.tag == "RB" and word.lower not in DIRECTIONS for word in leading)


def _may_be_infinitive(syntax: Syntax, first: int, second: int) -> bool:
    """In "They met to form a party and set a date", "set" may follow "to"."""
    verb, start = syntax.words[second], syntax.below(second)[0]
    has_infinitive = any(word.tag == "TO" for word in syntax.words[first:start])
    looks_bare = verb.tag == "VBP" or verb.lower in SAME_IN_THE_PAST
    is_plain = syntax.finite_verb(second) == second and verb.lemma != "be"
    return has_infinitive and looks_bare and is_plain and syntax.lower(start) == "and"


def _may_share_auxiliary(syntax: Syntax, first: int, second: int) -> bool:
    """In "was tried and jailed for life" or "can read and write", the second verb only looks finite."""
    helpers = syntax.children(first, "aux")
    if not helpers or syntax.children(second, "aux", "cop"):
        return False
    verb = syntax.words[second]
    if verb.tag == "VBD":
        is_perfect = any(syntax.words[each].lemma == "have" for each in helpers)
        return is_perfect or not syntax.children(second, "obj", "ccomp", "xcomp")
    return verb.tag == "VBP"
