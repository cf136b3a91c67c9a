"""The candidate ends of a clause, and their features."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from scriptloom.engine.clauses.candidates import candidate_ends, farthest_end
from scriptloom.engine.clauses.lexicon import could_be_finite
from scriptloom.engine.clauses.openings import Opening, clause_verb, joins_another
from scriptloom.engine.clauses.paper.boundary import find_end, judge_comma
from scriptloom.engine.clauses.phrases import chunk_at
from scriptloom.engine.clauses.punctuation import DASHES
from scriptloom.engine.clauses.ranker.scores import Features
from scriptloom.engine.clauses.ranker.trees import Reading, View
from scriptloom.engine.clauses.values import Word, Words, word_at
from scriptloom.engine.clauses.word_lists import CONJUNCTIONS, RELATIVE_PRONOUNS, SUBORDINATORS, TAKES_MORE

_CLOSED_CLASSES = ("IN", "CC", "WDT", "WP", "WRB", "TO")


def end_features(
    words: Words, views: Sequence[View], opening: Opening, proposed: Iterable[int] = ()
) -> dict[int, Features]:
    """Keyed by the index of the last word."""
    limit = farthest_end(words, opening)
    chosen = {
        last for last in (*proposed, *(view.best.last for view in views)) if opening.pronoun < last <= limit
    }
    ends = sorted({*candidate_ends(words, opening), *chosen})
    need = _need(words, opening)
    by_rule = find_end(words, opening)
    setting = "bare" if opening.restrictive else "comma"
    candidates = {}
    for last in ends:
        following = next(
            (index for index in range(last + 1, len(words)) if not words[index].is_punctuation), None
        )
        names = [*_inside(words, opening, last), *_outside(words, opening, last, following, need)]
        if last == by_rule.last:
            names.append(f"paper: {by_rule.rule}")
        features = dict.fromkeys(names, 1.0)
        features["length"] = math.log(max(last - opening.pronoun, 1))
        for view in views:
            features |= _votes(view, opening, last, following)
        candidates[last] = features | {f"{setting}: {name}": value for name, value in features.items()}
    return candidates


def _need(words: Words, opening: Opening) -> str:
    """What the words before the clause lack to be a sentence: "verb", "clause" or "nothing"."""
    start = max((index + 1 for index in range(opening.start) if words[index].text in (";", ":")), default=0)
    stretches: list[list[Word]] = [[]]
    for word in words[max(start, opening.start - 80) : opening.before + 1]:
        if word.text == ",":
            stretches.append([])
        elif not word.is_punctuation:
            stretches[-1].append(word)
    need = "verb"
    for stretch in filter(None, stretches):
        first = stretch[1] if stretch[0].tag == "CC" and len(stretch) > 1 else stretch[0]
        is_dependent = first.lower in SUBORDINATORS | RELATIVE_PRONOUNS or first.tag in (
            "IN",
            "TO",
            "VBG",
            "VBN",
            "WRB",
        )
        if is_dependent:
            need = (
                "nothing" if need == "nothing" else "verb" if first.lower in RELATIVE_PRONOUNS else "clause"
            )
        elif any(word.is_finite for word in stretch) or first.tag == "VB":
            need = "nothing"
        elif need == "clause":
            need = "verb"
    last_verb = max((index for index in range(opening.start) if words[index].is_verb), default=-1)
    reopens = any(
        word.lower in SUBORDINATORS - {"as", "after", "before", "since", "until"}
        or (word.lower, word.tag) == ("that", "IN")
        for word in words[last_verb + 1 : opening.start]
    )
    return "verb" if reopens and need == "nothing" else need


def _inside(words: Words, opening: Opening, last: int) -> Iterator[str]:
    inside = words[opening.pronoun + 1 : min(last + 1, opening.pronoun + 150)]
    verb = clause_verb(words, opening)
    if verb is not None and verb > last:
        yield "has no verb"
    yield f"commas inside {min(sum(word.text == ',' for word in inside), 3)}"
    yield f"ends on {words[last].tag}"
    closing = "".join(
        word.lower for word in takewhile(lambda word: word.is_punctuation, words[last + 1 : last + 5])
    )
    opened = sum((word.text == "(") - (word.text == ")") for word in inside)
    if opened < 0 or opened > closing.count(")"):
        yield "breaks brackets"
    if sum(word.lower == '"' for word in inside) % 2 and '"' not in closing:
        yield "breaks a quotation"
    passed = set()
    for index in range(opening.pronoun + 2, opening.pronoun + len(inside)):
        word = words[index]
        if word.text in (";", ":", ".") or (word.text in DASHES and word.tag != "HYPH"):
            passed.add(f"passes {_mark(word.text)} after {opening.mark}")
        elif word.text == "," and (verb or 0) < index:
            passed.add(f"passes comma and {_continuation(words, index + 1)}")
            passed.update(f"passes {role}" for role in _comma_roles(words, opening, index))
        elif joins_another(words, index):
            passed.add("passes another clause")
    yield from sorted(passed)


def _outside(words: Words, opening: Opening, last: int, following: int | None, need: str) -> Iterator[str]:
    if following is None:
        yield from ("end of sentence", f"end of sentence, needs {need}")
        return
    mark = _mark("".join(word.text for word in words[last + 1 : following]))
    word, continuation = words[following], _continuation(words, following)
    yield f"mark {mark}"
    yield f"mark {mark} after {opening.mark}"
    yield f"mark {mark}, needs {need}"
    yield f"{mark} then {continuation}"
    yield f"{mark} then {continuation}, needs {need}"
    yield f"{mark} then {word.lower if word.tag in _CLOSED_CLASSES else word.tag}"
    if words[following - 1].text == ",":
        yield f"paper says {judge_comma(words, opening, following - 1)}"
        yield from _comma_roles(words, opening, following - 1)
        if words[last].tag[:2] == word.tag[:2] or (words[last].entity and words[last].entity == word.entity):
            yield f"comma between two of {words[last].tag[:2]}"
    if need != "nothing" and not any(map(could_be_finite, words[following : following + 60])):
        yield "leaves no verb"
    if word.lower in CONJUNCTIONS:
        yield from _conjunction(words, opening, last, following, mark)


def _comma_roles(words: Words, opening: Opening, comma: int) -> Iterator[str]:
    """Jobs that a comma may have other than closing the clause, and signs that it has none."""
    before, after = words[comma - 1], word_at(words, comma + 1)
    if before.tag == after.tag == "CD" or (before.is_name and after.tag == "CD" and after.entity == "DATE"):
        yield "comma in a date"
    if before.is_name and after.entity == "GPE":
        yield "comma in an address"
    continuation = _continuation(words, comma + 1)
    ahead = list(takewhile(lambda word: word.text not in (";", ".", ":"), words[comma + 1 : comma + 30]))
    conjunction = next((index for index, word in enumerate(ahead) if word.lower in ("and", "or")), None)
    if (
        conjunction
        and continuation.startswith("noun")
        and not any(word.is_finite for word in ahead[:conjunction])
    ):
        yield "comma in a list of nouns"
    if conjunction and after.is_verb and word_at(words, comma + conjunction + 2).tag == after.tag:
        yield "comma in a list of verbs"
    if after.lower in ("last", "next", "yesterday", "today", "every") or (
        after.tag == "IN" and word_at(words, comma + 2).entity == "DATE"
    ):
        yield "comma before a time"
    verb = word_at(words, chunk_at(words, opening.before).start - 1)
    if verb.is_verb and continuation in ("noun", "noun or verb", "preposition", "subordinate clause"):
        yield f"object, then {after.lower if after.tag in ('IN', 'TO') else 'noun'}"
        if verb.lemma in TAKES_MORE:
            yield "the main verb wants more"
    if continuation.startswith("noun") and not (before.is_noun or before.tag == "CD"):
        yield "noun with nothing to describe"


def _conjunction(words: Words, opening: Opening, last: int, index: int, mark: str) -> Iterator[str]:
    if any(word.text == "," for word in words[opening.pronoun + 2 : last]):
        yield f"{mark} and conjunction, after a comma inside"
    own = clause_verb(words, opening)
    verb = next((word for word in words[index + 1 : index + 4] if word.tag != "RB"), words[index])
    main = next((word for word in reversed(words[: opening.start]) if word.is_finite), None)
    if verb.is_verb and own is not None:
        like_own, like_main = verb.tag == words[own].tag, main and verb.tag == main.tag
        yield f"{mark} and verb, like own {like_own}, like main {like_main}"
    if word_at(words, opening.before).relation in ("conj", "appos"):
        yield f"{mark} and conjunction, in a list"


def _continuation(words: Words, index: int) -> str:
    """The kind of stretch that starts here and runs to the next comma."""
    if joins_another(words, index):
        return "another clause"
    if word_at(words, index).lower in CONJUNCTIONS:
        return f"conjunction and {_stretch_kind(words, index + 1)}"
    return _stretch_kind(words, index)


def _stretch_kind(words: Words, index: int) -> str:
    stretch = list(takewhile(lambda word: word.text not in (",", ";"), words[index : index + 25]))
    stretch = [word for word in stretch if word.tag != "RB" and not word.is_punctuation]
    if not stretch:
        return "adverb"
    first = stretch[0]
    if first.is_verb:
        return "finite verb" if first.is_finite or first.tag == "VB" else first.tag
    if first.tag.startswith("W"):
        return "wh-word"
    own_words = list(takewhile(lambda word: not word.tag.startswith("W"), stretch))
    has_verb = any(word.is_finite for word in own_words)
    if first.tag in ("IN", "TO"):
        return "subordinate clause" if has_verb else "preposition"
    if has_verb:
        return "pronoun and verb" if first.tag == "PRP" else "noun and verb"
    return "noun or verb" if could_be_finite(first) else "noun"


def _mark(punctuation: str) -> str:
    for mark in ";:(),.":
        if mark in punctuation:
            return mark
    return "-" if any(dash in punctuation for dash in DASHES) else "none"


def _votes(view: View, opening: Opening, last: int, following: int | None) -> Features:
    share = sum(rival.last == last for rival in view.rivals) / len(view.rivals)
    features = {"choice": float(view.best.last == last), "share": share, "root of share": math.sqrt(share)}
    if following is not None:
        features[f"next is {_next_phrase(view.best, opening, last, following)}"] = 1.0
        for rival in view.rivals:
            name = f"share where next is {_next_phrase(rival, opening, last, following)}"
            features[name] = features.get(name, 0.0) + 1 / len(view.rivals)
    return {f"{view.name} {name}": value for name, value in features.items() if value}


def _next_phrase(reading: Reading, opening: Opening, last: int, following: int) -> str:
    heads, top = reading.tree.heads, following
    while heads[top] > last and heads[top] != top:
        top = heads[top]
    place = "inside" if opening.start <= heads[top] <= last else "outside"
    return f"{reading.tree.relations[top]} {place}"
