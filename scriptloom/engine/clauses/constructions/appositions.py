"""Appositives: "Ada, a nurse from York, sings." becomes "Ada sings. Ada is a nurse from York." """

from collections.abc import Iterator

from scriptloom.engine.clauses.constructions.proposals import Proposal, placed_aside
from scriptloom.engine.clauses.constructions.scope import (
    CONDITION,
    NO_STATEMENT,
    REPORTED,
    is_claimed,
    setting,
)
from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.lexicon import ANIMATE, noun_class
from scriptloom.engine.clauses.punctuation import is_balanced
from scriptloom.engine.clauses.rewrite.continuations import elaborates
from scriptloom.engine.clauses.rewrite.doubts import LEFT_BEHIND
from scriptloom.engine.clauses.rewrite.edits import Aside
from scriptloom.engine.clauses.rewrite.excerpts import excerpt
from scriptloom.engine.clauses.rewrite.located_clause import UnsplittableError
from scriptloom.engine.clauses.rewrite.names import phrase_start
from scriptloom.engine.clauses.rewrite.refusals import CONDITIONAL
from scriptloom.engine.clauses.rewrite.second_mention import mention_of
from scriptloom.engine.clauses.rewrite.short_forms import short_form
from scriptloom.engine.clauses.values import last_word_before
from scriptloom.engine.clauses.word_lists import ENDINGS, FEMALE, MALE, OF_THIS_DAY, PRESENT_ADVERBS

LIST = "it may be an item of a list"
UNLIKE = "it may describe something else"
UNCLOSED = "no punctuation closes it"
TENSE = "it is unclear whether it still holds"


def find(syntax: Syntax) -> Iterator[Proposal]:
    words = syntax.words
    for head in range(len(words)):
        if syntax.relation(head) != "appos" or not _is_description(syntax, head):
            continue
        named, start = syntax.arcs[head].head, syntax.below(head)[0]
        # The tree hangs a name on its first word, and a mention starts from its last.
        anchor = max([named, *syntax.children(named, "flat")])
        if anchor >= start or syntax.mark_before(start) not in (",", "-") or not words[anchor].is_noun:
            continue
        chance = syntax.chance(head, *syntax.children(head, "conj", "acl", "nmod", "appos"))
        try:
            opening = f"{_subject(syntax, named, anchor, head)} {_verb(syntax, anchor, head)}"
        except UnsplittableError as error:
            yield Proposal(head, syntax.span(head), chance, None, str(error))
        else:
            aside = Aside(placed_aside(syntax, head, head, anchor), opening)
            refusal = next(_refusals(syntax, named, anchor, head), None)
            yield Proposal(head, syntax.span(head), chance, aside, refusal)


def _is_description(syntax: Syntax, head: int) -> bool:
    """True of "a nurse", "her aunt" and "head of sales"; not of a name, an age or a translation."""
    word, below = syntax.words[head], syntax.below(head)
    first = syntax.words[below[0]]
    if word.lower == "one":
        return below[0] == head and syntax.lower(head + 1) == "of"
    is_determined = first.lower in ("a", "an", "the") or any(
        syntax.arcs[each].relation == "nmod:poss" for each in syntax.children(head)
    )
    # After an adjective a role would need an article, and the text does not say which.
    is_role = noun_class(word) == "person" and syntax.children(head, "nmod") and first.tag == "NN"
    return word.tag in ("NN", "NNS") and len(below) > 1 and bool(is_determined or is_role)


def _subject(syntax: Syntax, named: int, anchor: int, head: int) -> str:
    words, below = syntax.words, syntax.below(head)
    is_person = noun_class(words[head]) == "person"
    if _names_kind(syntax, anchor):
        return excerpt(syntax.analysis, phrase_start(words, anchor), anchor)
    mention = mention_of(syntax.analysis, anchor, last_word_before(words, below[0]) + 1, is_person=is_person)
    if syntax.subject(syntax.main_clauses[0]) != named or not words[anchor].is_name:
        return mention
    # A sentence that has to go first, for the sake of the next one, needs the whole name.
    short = short_form(syntax.analysis, anchor, mention, words[below[-1] + 1 :], is_person=is_person)
    return short if short in mention.split() and not syntax.analysis.following else mention


def _names_kind(syntax: Syntax, noun: int) -> bool:
    """As "acetic acid" does."""
    return syntax.words[noun].tag == "NN" and not syntax.children(noun, "det", "nmod", "nummod", "acl")


def _verb(syntax: Syntax, anchor: int, head: int) -> str:
    """In the tense of the sentence, but a place or a kind of thing stays what it is."""
    word = syntax.words[anchor]
    lasts = word.entity in ("GPE", "LOC") or _names_kind(syntax, anchor)
    # In news and letters an office is still held, unless the sentence tells of its end.
    lasts |= any(each.lower in OF_THIS_DAY for each in syntax.words) and not any(
        each.lemma in ENDINGS for each in syntax.words
    )
    is_past = syntax.is_past(syntax.main_clauses[0]) and not lasts
    verb = (("is", "are"), ("was", "were"))[is_past][syntax.words[head].is_plural]
    needs_article = (
        syntax.lower(head) in MALE | FEMALE
        and not syntax.children(head, "det")
        and syntax.lower(head + 1) == "of"
    )
    return f"{verb} the" if needs_article else verb


def _refusals(syntax: Syntax, named: int, anchor: int, head: int) -> Iterator[str]:
    words, below, main = syntax.words, syntax.below(head), syntax.main_clauses[0]
    yield from setting(syntax, below[0])
    if syntax.finite_verb(main) is None or not syntax.is_unbroken(head):
        yield NO_STATEMENT
    if is_claimed(syntax, named):
        yield REPORTED
    if not words[anchor].is_name and CONDITIONAL.search(syntax.analysis.text):
        yield CONDITION
    following = next(
        (index for index in range(below[-1] + 1, len(words)) if not words[index].is_punctuation), None
    )
    if following is not None and syntax.mark_before(following) not in (syntax.mark_before(below[0]), ";"):
        yield UNCLOSED
    is_listed = (
        syntax.relation(named) in ("conj", "appos") or len(syntax.children(named, "conj", "appos")) > 1
    )
    has_more = any(
        syntax.mark_before(syntax.below(each)[0]) or syntax.children(each, "det")
        for each in syntax.children(head, "conj", "appos")
    )
    has_more |= any(syntax.mark_before(each) == "," and not words[each].is_name for each in below[1:])
    if is_listed or has_more:
        yield LIST
    # A clause after it is about the same thing, and would lose its place.
    if following is not None and words[following].tag.startswith("W"):
        yield UNLIKE
    if not is_balanced(syntax.analysis.text[words[anchor].end : words[below[0]].start]):
        yield UNLIKE  # The name in brackets only glosses the one before it.
    has_tail = following is not None and words[following].tag == "IN" and main < anchor
    if has_tail or (following is not None and elaborates(words, following)):
        yield LEFT_BEHIND
    if not _are_alike(syntax, named, anchor, head):
        yield UNLIKE
    if syntax.is_past(main) and _may_still_hold(syntax, anchor, head):
        yield TENSE


def _may_still_hold(syntax: Syntax, anchor: int, head: int) -> bool:
    """Whether neither "was" nor "is" is safe, as for a book, or for "the capital" in a tale of old times."""
    word, below = syntax.words[anchor], syntax.below(head)
    is_defined = syntax.lower(below[0]) in ("a", "an")
    if word.entity in ("GPE", "LOC"):
        return not is_defined
    is_thing = word.is_name and noun_class(syntax.words[head]) not in ANIMATE
    return (is_thing and is_defined) or any(syntax.lower(each) in PRESENT_ADVERBS for each in below)


def _are_alike(syntax: Syntax, named: int, anchor: int, head: int) -> bool:
    """Not so in "He lost the vote, a blow to his party", which sums up a whole clause."""
    words = syntax.words
    word, description = words[anchor], words[head]
    is_adjacent = anchor == last_word_before(words, syntax.below(head)[0])
    is_subject = syntax.relation(named) == "nsubj"
    if word.is_plural != description.is_plural or word.entity in ("DATE", "TIME"):
        return False
    if not word.is_name:
        is_defined = syntax.lower(syntax.below(head)[0]) in ("a", "an")
        is_same_class = noun_class(word) == noun_class(description) != "none"
        is_known = syntax.lower(syntax.below(named)[0]) not in ("a", "an", "no", "every", "any", "each")
        return is_adjacent and is_defined and is_known and (is_subject or is_same_class)
    is_person = noun_class(description) == "person"
    # In "the son of John, a farmer" either may be the farmer.
    if (
        is_person
        and syntax.relation(named) == "nmod"
        and noun_class(words[syntax.arcs[named].head]) == "person"
    ):
        return False
    if word.entity == "PERSON":
        return is_subject or noun_class(description) == "person" or description.lower == "one"
    return is_subject or (is_adjacent and noun_class(description) != "act")
