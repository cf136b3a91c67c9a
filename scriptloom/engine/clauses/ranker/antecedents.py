"""The candidate antecedents of a clause, and their features."""

import math
from collections.abc import Iterable, Iterator, Sequence

from scriptloom.engine.clauses.candidates import candidate_heads
from scriptloom.engine.clauses.lexicon import ANIMATE, dictionary_class, noun_class
from scriptloom.engine.clauses.openings import Opening, clause_verb, verb_number
from scriptloom.engine.clauses.paper.attachment import attach, family
from scriptloom.engine.clauses.phrases import (
    chunk_above,
    chunk_at,
    determiner,
    is_head,
    is_plural,
    preposition_before,
)
from scriptloom.engine.clauses.ranker.scores import Features
from scriptloom.engine.clauses.ranker.trees import View, namesakes
from scriptloom.engine.clauses.ranker.whole_clause import whole_clause_features
from scriptloom.engine.clauses.values import Word, Words, word_at
from scriptloom.engine.clauses.word_lists import KIND_NOUNS, PARTITIVES


def antecedent_features(
    words: Words, views: Sequence[View], opening: Opening, proposed: Iterable[int] = ()
) -> dict[int | None, Features]:
    """Keyed by the index of the head word. `None` stands for a clause about a whole clause."""
    chosen = {*proposed, *(view.best.head for view in views if view.best.relation == "relcl")}
    chosen = {head for head in chosen if words[head].lower not in ("am", "pm")}
    heads = sorted(
        {*candidate_heads(words, opening), *(head for head in chosen if head <= opening.before)}, reverse=True
    )
    pronoun = words[opening.pronoun].lower
    setting = "bare" if opening.restrictive else "comma"
    by_rule = attach(words, opening, {})
    fitting = [head for head in heads if _could_fit(words, opening, head)]
    candidates: dict[int | None, Features] = {}
    for rank, head in enumerate(heads):
        shape = [*_position(words, opening, head, rank), *_phrase(words, head)]
        if head in fitting:
            shape.append(f"{family(words, opening)}: fits, rank {min(fitting.index(head), 2)}")
            shape += ["the only one that fits"] * (len(fitting) == 1)
        if head == by_rule.head:
            shape.append(f"paper: {by_rule.rule}")
        features = dict.fromkeys([*shape, *(f"{setting}: {name}" for name in shape)], 1.0)
        features |= dict.fromkeys(_fit(words, opening, head), 1.0)
        features["distance"] = math.log(opening.start - head)
        for view in views:
            features |= _votes(view, opening, head)
        candidates[head] = features
    if not heads or (pronoun == "which" and opening.mark):
        candidates[None] = whole_clause_features(words, views, opening, some_noun_fits=bool(fitting))
    return candidates


def _could_fit(words: Words, opening: Opening, head: int) -> bool:
    """Whether the noun is of the class and the number that the clause asks for."""
    word, kind, wanted = words[head], noun_class(words[head]), verb_number(words, opening)
    if (
        wanted
        and (wanted == "plural") != is_plural(word)
        and (wanted == "singular" or word.relation != "conj")
    ):
        return False
    if word.entity in ("DATE", "TIME") or not is_head(words, head):
        return False
    if family(words, opening) == "who":
        return kind in ANIMATE or (kind == "none" and word.tag != "CD") or dictionary_class(word) == "person"
    return kind != "person"


def _position(words: Words, opening: Opening, head: int, rank: int) -> Iterator[str]:
    between = words[head + 1 : opening.before + 1]
    yield f"rank {min(rank, 4)}"
    if not between:
        yield "adjacent"
        return
    following = between[0]
    yield f"followed by {following.lower if following.tag in ('IN', 'TO', 'CC', ',') else following.tag}"
    yield f"commas between {min(sum(word.text == ',' for word in between), 2)}"
    yield f"prepositions between {min(sum(word.tag == 'IN' for word in between), 3)}"
    for tag in {"finite" if word.is_finite else word.tag for word in between}:
        if tag in ("finite", "VBN", "VBG", "VB", "CC", "WP", "WDT", ":"):
            yield f"{tag} between"
    brackets = sum((word.text == ")") - (word.text == "(") for word in between)
    if brackets:
        yield "in closed brackets" if brackets > 0 else "outside brackets"
    if all(word.is_name or word.is_punctuation or word.tag == "CD" for word in between):
        yield "only names between"
    if following.text == "(" and between[-1].text == ")":
        yield "only brackets between"
    nearest = words[opening.before]
    yield f"passes over {nearest.entity or nearest.tag}"


def _phrase(words: Words, head: int) -> Iterator[str]:
    word, chunk = words[head], chunk_at(words, head)
    kind = "name" if word.is_name else determiner(words, chunk)
    yield f"tag {word.tag}"
    yield f"determiner {kind}"
    yield f"relation {word.relation}"
    yield f"entity {word.entity}"
    if not is_head(words, head):
        yield "inside a chunk"
    if words[chunk.start].tag in ("DT", "PRP$"):
        yield f"starts with {words[chunk.start].lower}"
    if any(
        each.tag in ("JJS", "RBS") or each.lower in ("only", "first") for each in words[chunk.start : head]
    ):
        yield "superlative"
    if word_at(words, head + 1).lower == "of":
        yield f"{_measure(word) or kind} before of"
    preposition = preposition_before(words, chunk)
    if preposition is None:
        yield f"after {word_at(words, chunk.start - 1).tag}"
    elif above := chunk_above(words, chunk):
        yield f"after noun and {words[preposition].lower}"
        yield f"{kind} under {'name' if words[above.head].is_name else determiner(words, above)}"
        if measure := _measure(words[above.head]):
            yield f"under {measure}"
    else:
        yield f"after {words[preposition].lower}"


def _measure(word: Word) -> str:
    if word.lemma in KIND_NOUNS:
        return "kind"
    if word.lower == "one":
        return "one"
    return "amount" if word.lemma in PARTITIVES or not word.is_noun else ""


def _fit(words: Words, opening: Opening, head: int) -> Iterator[str]:
    word, pronoun = words[head], words[opening.pronoun].lower.replace("whom", "who")
    yield f"{pronoun}: class {noun_class(word)}"
    yield f"{pronoun}: {'name' if word.is_name else 'noun'} listed as {dictionary_class(word)}"
    yield f"{pronoun}: entity {word.entity}"
    yield f"{pronoun}: tag {word.tag}"
    if not word.is_name and word.lower.isalpha():
        yield f"word {word.lemma}"
    number = "plural" if is_plural(word) else "singular"
    if wanted := verb_number(words, opening):
        is_listed = word.relation == "conj" or any(
            each.head == head and each.relation == "conj" for each in words[head : opening.start]
        )
        yield f"verb {wanted}, {'listed ' * is_listed}{number}"
        yield f"verb {wanted}, {number} {'name' if word.is_name else noun_class(word)}"
    if opening.start < opening.pronoun:
        lead = words[opening.start]
        yield f"led by {lead.lower if lead.tag == 'IN' else 'an amount'}, {number}"
    if any(each.lemma == word.lemma for each in words[opening.pronoun : opening.pronoun + 12]):
        yield "repeated in the clause"
    if (verb := clause_verb(words, opening)) is not None:
        rest = [each for each in words[verb : verb + 8] if each.lemma not in ("be", "have")]
        if main := next((each for each in rest[:3] if each.is_verb), None):
            yield f"{word.entity or noun_class(word)} with {main.lemma}"
        elif predicate := next((each for each in rest if each.relation == "attr"), None):
            yield f"predicate of the same class {dictionary_class(predicate) == noun_class(word)}"
    if word.head > opening.pronoun and word.relation.startswith("nsubj"):
        yield "subject of a later verb"


def _votes(view: View, opening: Opening, head: int) -> Features:
    best, count = view.best, len(view.rivals)
    share = sum(rival.head == head for rival in view.rivals) / count
    akin = sum(rival.head in namesakes(rival.tree, head, opening.start) for rival in view.rivals) / count
    features = {
        "choice": float(best.head == head),
        "choice after comma": float(best.head == head and not opening.restrictive),
        "namesake of choice": float(
            best.head < opening.start and head in namesakes(best.tree, best.head, opening.start)
        ),
        "share": share,
        "root of share": math.sqrt(share),
        "share of namesakes": akin,
        "on frontier": float(head in best.frontier),
        "share on frontier": sum(head in rival.frontier for rival in view.rivals) / count,
    }
    return {f"{view.name} {name}": value for name, value in features.items() if value}
