"""What may cover both sides of a cut, and so forbids it."""

from collections.abc import Iterator

from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.punctuation import is_balanced, quotations
from scriptloom.engine.clauses.rewrite.excerpts import markup_spans
from scriptloom.engine.clauses.rewrite.refusals import CONDITIONAL, QUESTION, is_question
from scriptloom.engine.clauses.word_lists import (
    CONNECTING_ADVERBS,
    HEDGES,
    NEGATIVES,
    REPORTING_VERBS,
    TIME_LINKS,
)

QUOTATION = "it is inside a quotation"
ENCLOSED = "it is inside brackets, a link, code or emphasis"
CONDITION = "a condition may cover both parts"
REPORTED = "both parts may be what someone says or thinks"
NEGATION = "a negation may cover both parts"
SHARED = "words at the start may cover both parts"
PAIRED = 'a word such as "both" or "not only" needs the second part'
NO_STATEMENT = "a part would not be a statement"
TOO_SHORT = "a part would be too short"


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
    if is_subordinate or (is_additive and any(_reaches_on(syntax, each, first, cut) for each in opening)):
        yield SHARED


def _opening(syntax: Syntax, head: int) -> list[int]:
    """The heads of the phrases before the subject."""
    subject = syntax.subject(head)
    return [each for each in syntax.children(head) if subject is not None and each < subject]


def _reaches_on(syntax: Syntax, phrase: int, head: int, cut: int) -> bool:
    """A story keeps its time and place from sentence to sentence. A reason or a general truth does not."""
    relation = syntax.relation(phrase)
    if syntax.lower(phrase) in HEDGES:
        return True
    if relation == "advcl":
        links = {syntax.lower(syntax.below(phrase)[0]), *map(syntax.lower, syntax.children(phrase, "mark"))}
        is_story = syntax.is_past(head) and (links & TIME_LINKS or not syntax.children(phrase, "mark"))
        return not is_story and links.isdisjoint({"although", "though", "while"})
    is_setting = relation in ("obl", "advmod") and syntax.lower(phrase) not in CONNECTING_ADVERBS
    is_tight = not syntax.mark_before(cut) or not any(
        syntax.subject(each) is not None for each in syntax.children(head, "conj") if each > cut
    )
    return is_setting and is_tight and not syntax.is_past(head)


def _is_conditional(syntax: Syntax, first: int, second: int, cut: int, *, is_additive: bool) -> bool:
    words = syntax.words
    start = words[syntax.below(first)[0]].start
    for match in CONDITIONAL.finditer(syntax.analysis.text):
        if match.start() < words[cut].start:
            # A condition that leads its clause covers what follows. A later one may have no clear end.
            if is_additive or not syntax.mark_before(cut) or start <= match.end() <= words[first].start:
                return True
        elif is_additive and match.start() > words[second].start and not syntax.mark_before(cut):
            return True
    return False


def _is_reported(syntax: Syntax, first: int, second: int, cut: int, *, is_additive: bool) -> bool:
    words = syntax.words
    for index, word in enumerate(words):
        is_source = word.lower == "according" and (index < cut or syntax.mark_before(index) == ",")
        is_tag = (
            syntax.relation(index) == "parataxis"
            and word.lemma in REPORTING_VERBS
            and not syntax.children(index, "ccomp", "obj", "xcomp")
            and not _is_speaker(syntax, index)
        )
        if is_source or is_tag:
            return True
    if words[second].lemma in REPORTING_VERBS and words[first].lemma in REPORTING_VERBS:
        return False
    for index in range(cut):
        is_content = syntax.relation(index) == "ccomp" or syntax.arcs[index].relation == "nsubj:outer"
        is_content |= syntax.relation(index) in ("acl", "csubj") and any(
            syntax.lower(mark) == "that" for mark in syntax.children(index, "mark")
        )
        source = syntax.arcs[index].head
        if is_content and source in syntax.below(first):
            # The writer's own "I think" is no claim of another's that the second part could fall out of.
            is_own = _is_speaker(syntax, source) and words[source].lemma not in ("hope", "wish", "fear")
            if not is_own or (is_additive and not syntax.mark_before(cut)):
                return True
    return False


def _is_speaker(syntax: Syntax, verb: int) -> bool:
    subject = syntax.subject(verb)
    is_present = not syntax.is_past(verb)
    return subject is not None and is_present and syntax.lower(subject) in ("i", "we", "you")
