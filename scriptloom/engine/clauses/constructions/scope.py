"""What may cover both sides of a cut, and so forbids it."""

from collections.abc import Iterator

from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.punctuation import is_balanced, quotations
from scriptloom.engine.clauses.rewrite.excerpts import markup_spans
from scriptloom.engine.clauses.rewrite.refusals import CONDITIONAL, QUESTION, is_question
from scriptloom.engine.clauses.values import index_at, last_word_before
from scriptloom.engine.clauses.word_lists import (
    CLAIMING_VERBS,
    CONNECTING_ADVERBS,
    CONNECTING_NOUNS,
    HEARSAY,
    HEDGES,
    MOVES_ON,
    NEGATIVES,
    PLACE_PREPOSITIONS,
    REPORTING_VERBS,
    TIME_LINKS,
    TIME_PREPOSITIONS,
    WISHING_VERBS,
)

QUOTATION = "it is inside a quotation"
ENCLOSED = "it is inside brackets, a link, code or emphasis"
CONDITION = "a condition may cover both parts"
REPORTED = "both parts may be what someone says or thinks"
NEGATION = "a negation may cover both parts"
SHARED = "words at the start may cover both parts"
PAIRED = 'a word such as "both" or "not only" needs the second part'
SUBORDINATE = "the second part may belong to a subordinate clause"
NO_STATEMENT = "a part would not be a statement"
TOO_SHORT = "a part would be too short"

_TIMES, _PLACES = {"DATE", "TIME"}, {"GPE", "LOC", "FAC"}


def setting(syntax: Syntax, index: int) -> Iterator[str]:
    """Why nothing at all is split at this word."""
    analysis, offset = syntax.analysis, syntax.words[index].start
    quoted, _ = quotations(analysis.text, analysis.open_quote)
    if any(start <= offset < end for start, end in quoted):
        yield QUOTATION
    if is_question(analysis, quoted):
        yield QUESTION
    is_marked_up = any(start < offset < end for start, end in markup_spans(analysis.text))
    if is_marked_up or not (analysis.open_quote or is_balanced(analysis.text[:offset])):
        yield ENCLOSED


def covering(syntax: Syntax, first: int, second: int, cut: int, *, is_additive: bool) -> Iterator[str]:
    """Why the clauses with these heads stay together. Less reaches over "but" or ";" than over "and"."""
    yield from setting(syntax, cut)
    if _is_conditional(syntax, first, second, cut, is_additive=is_additive):
        yield CONDITION
    if _is_reported(syntax, first, second, cut, is_additive=is_additive):
        yield REPORTED
    before = [word.lower for word in syntax.words[:cut]]
    is_paired = any(syntax.arcs[each].relation == "cc:preconj" for each in syntax.children(first))
    if is_paired or any(f" not {word} " in f" {' '.join(before)} " for word in ("only", "just", "merely")):
        yield PAIRED
    opening = _opening(syntax, first)
    if any(syntax.lower(each) in NEGATIVES for each in opening if syntax.relation(each) != "discourse"):
        yield NEGATION
    is_subordinate = any(syntax.lower(each) != "so" for each in syntax.children(first, "mark"))
    # After ", and" or ";", the second part may set a scene of its own: "In May it rains; in June it is dry."
    has_own_scene = syntax.mark_before(cut) and any(
        syntax.relation(each) in ("obl", "advcl") for each in _opening(syntax, second)
    )
    is_covered = is_additive or syntax.mark_before(cut) == ";"
    if is_subordinate or (
        is_covered and not has_own_scene and any(_reaches_on(syntax, each, first) for each in opening)
    ):
        yield SHARED
    if is_covered and any(word.lower in HEARSAY for word in syntax.words[:cut]):
        yield REPORTED
    if is_additive and any(_dates_or_places_both(syntax, each, second) for each in opening):
        yield SHARED
    if is_additive and not syntax.mark_before(cut) and _ends_in_subordinate_clause(syntax, first, cut):
        yield SUBORDINATE


def _ends_in_subordinate_clause(syntax: Syntax, head: int, cut: int) -> bool:
    """As "She hired men who drink and fight" does, at "and". The tree is often sure of this, and wrong."""
    end = last_word_before(syntax.words, cut)
    return syntax.lower(cut - 1) != ")" and any(
        syntax.relation(each) in ("acl", "advcl")
        and syntax.finite_verb(each) is not None
        and syntax.below(each)[-1] >= end
        for each in range(head + 1, cut)
    )


def _opening(syntax: Syntax, head: int) -> list[int]:
    """The heads of the phrases before the subject, or before the verb of an order."""
    subject = syntax.subject(head)
    limit = min(head, head if subject is None else subject)
    return [
        each for each in syntax.children(head) if each < limit and syntax.lower(each) not in ("not", "n't")
    ]


def _dates_or_places_both(syntax: Syntax, phrase: int, second: int) -> bool:
    """As "In 1991" does, unless the second part has a date of its own, or a word such as "later"."""
    if syntax.relation(phrase) not in ("obl", "advmod"):
        return False
    own = [syntax.words[each] for each in syntax.below(second)]
    if any(word.lower in MOVES_ON or word.entity in _TIMES for word in own):
        return False
    return any(syntax.words[each].entity in _TIMES | _PLACES for each in syntax.below(phrase))


def _reaches_on(syntax: Syntax, phrase: int, head: int) -> bool:
    """A story keeps its scene from sentence to sentence. A reason or a general truth does not."""
    relation, verb = syntax.relation(phrase), syntax.finite_verb(head)
    is_story = syntax.is_past(head) or (
        verb is not None and verb != head and syntax.lower(verb) in ("has", "have")
    )
    # "Of the voters, most were old, and many were men" counts among them twice.
    if syntax.lower(phrase) in HEDGES or syntax.lower(syntax.below(phrase)[0]) in ("of", "among"):
        return True
    if relation == "advcl":
        links = {syntax.lower(syntax.below(phrase)[0]), *map(syntax.lower, syntax.children(phrase, "mark"))}
        sets_scene = is_story and (links & TIME_LINKS or not syntax.children(phrase, "mark"))
        return not sets_scene and links.isdisjoint({"although", "though", "while"})
    is_connective = syntax.lower(phrase) in CONNECTING_ADVERBS | MOVES_ON | CONNECTING_NOUNS
    is_setting = relation in ("obl", "nmod", "advmod") and not is_connective
    # A time or a place sets a scene. "Together with his friends" and "in our view" do not.
    words = [syntax.words[each] for each in syntax.below(phrase)]
    sets_scene = relation == "advmod" or words[0].lower in TIME_PREPOSITIONS
    sets_scene |= (
        any(word.entity in _TIMES or word.is_name for word in words) and words[0].lower in PLACE_PREPOSITIONS
    )
    sets_scene |= words[0].entity in _TIMES
    return is_setting and not (is_story and sets_scene)


def _is_conditional(syntax: Syntax, first: int, second: int, cut: int, *, is_additive: bool) -> bool:
    is_tight = not syntax.mark_before(cut) or syntax.subject(second) is None
    for match in CONDITIONAL.finditer(syntax.analysis.text):
        index = index_at(syntax.words, match.end() - 1)
        condition = syntax.arcs[index].head
        governor = syntax.arcs[condition].head
        if index < cut:
            # A condition that leads a clause covers what follows. A later one needs a comma to end it.
            if index < first or governor > condition or not syntax.mark_before(cut):
                return True
        elif is_additive and index > second:
            is_set_off = match[0].startswith(",") or syntax.mark_before(index_at(syntax.words, match.start()))
            if is_set_off or (is_tight and governor in (first, second)):
                return True
    return is_additive and _implies_condition(syntax, first, second)


def _implies_condition(syntax: Syntax, first: int, second: int) -> bool:
    """As a closing ", when it flashes" does outside a story, or the subject of "Taking more can hurt"."""
    if syntax.is_past(first):
        return False
    openers = (syntax.below(each)[0] for head in (first, second) for each in syntax.children(head, "advcl"))
    if any(each > second and syntax.lower(each) == "when" and syntax.mark_before(each) for each in openers):
        return True
    has_modal = any(syntax.words[each].tag == "MD" for each in syntax.children(second, "aux"))
    return has_modal and bool(syntax.children(first, "csubj")) and syntax.subject(second) is not None


def is_claimed(syntax: Syntax, index: int) -> bool:
    """Whether the word lies in what someone seems, claims or "is said" to be or do."""
    for _ in syntax.words:
        source = syntax.arcs[index].head
        verb = syntax.words[source]
        is_rumour = verb.tag == "VBN" and verb.lemma in REPORTING_VERBS and syntax.lower(source + 1) == "to"
        is_role = syntax.relation(index) == "obl" and "as" in map(
            syntax.lower, syntax.children(index, "case")
        )
        if (syntax.relation(index) == "xcomp" or is_role) and (
            is_rumour or not CLAIMING_VERBS.isdisjoint((verb.lemma, verb.lower))
        ):
            return True
        index = source
    return False


def _is_reported(syntax: Syntax, first: int, second: int, cut: int, *, is_additive: bool) -> bool:
    if any(_names_source(syntax, index, cut) for index in range(len(syntax.words))):
        return True
    # A verb phrase or a "where" may go on with the claim.
    goes_on = syntax.relation(second) in ("acl", "advcl") or (is_additive and syntax.subject(second) is None)
    if goes_on and is_claimed(syntax, last_word_before(syntax.words, cut)):
        return True
    if {syntax.words[first].lemma, syntax.words[second].lemma} <= REPORTING_VERBS and (
        syntax.subject(second) is None or syntax.mark_before(cut)
    ):
        return False
    end = last_word_before(syntax.words, cut)
    for content in range(cut):
        source = syntax.arcs[content].head
        # "He said that it rained, but the boat went on and sank" may all be what he said.
        leads = source == syntax.arcs[first].head and syntax.relation(first) == "conj"
        if _is_content(syntax, content) and (source == first or leads or syntax.below(content)[-1] >= end):
            # The writer's own "I think" is no claim of another's that the second part could fall out of.
            is_own = _is_writer(syntax, source) and syntax.words[source].lemma not in WISHING_VERBS
            if not is_own or (is_additive and (syntax.is_past(source) or not syntax.mark_before(cut))):
                return True
    return False


def _names_source(syntax: Syntax, index: int, cut: int) -> bool:
    """As "according to the police" and ", she said" do."""
    if syntax.lower(index) == "according":
        return index < cut or syntax.mark_before(index) == ","
    return (
        syntax.relation(index) == "parataxis"
        and syntax.words[index].lemma in REPORTING_VERBS
        and not syntax.children(index, "ccomp", "xcomp")
        and not _is_writer(syntax, index)
    )


def _is_content(syntax: Syntax, head: int) -> bool:
    """Whether the clause is what is said, thought or claimed."""
    has_that = any(syntax.lower(mark) == "that" for mark in syntax.children(head, "mark"))
    is_predicate = any(syntax.arcs[each].relation.endswith(":outer") for each in syntax.children(head))
    relation = syntax.relation(head)
    return relation == "ccomp" or is_predicate or (relation in ("acl", "csubj") and has_that)


def _is_writer(syntax: Syntax, verb: int) -> bool:
    subject = syntax.subject(verb)
    if subject is None:
        return False
    return syntax.lower(subject) in ("i", "we") or (syntax.lower(subject), syntax.lower(verb)) == (
        "you",
        "know",
    )
