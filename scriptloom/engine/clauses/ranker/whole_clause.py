"""Features of the reading on which "which" is about a whole clause: "He left, which upset us"."""

from collections.abc import Iterator, Sequence

from scriptloom.engine.clauses.openings import Opening, clause_verb, verb_number
from scriptloom.engine.clauses.ranker.scores import Features
from scriptloom.engine.clauses.ranker.trees import View
from scriptloom.engine.clauses.values import Words, word_at
from scriptloom.engine.clauses.word_lists import COMMENTS, CONSEQUENCES


def whole_clause_features(
    words: Words, views: Sequence[View], opening: Opening, *, some_noun_fits: bool
) -> Features:
    names = ["", *_setting(words, opening), *_predicate(words, opening)]
    if not some_noun_fits:
        names.append("no noun fits")
    features = dict.fromkeys(names, 1.0)
    for view in views:
        on_verb = [word_at(view.words, each.head).is_verb for each in (view.best, *view.rivals)]
        features |= {f"{view.name} choice": on_verb[0], f"{view.name} share": sum(on_verb) / len(on_verb)}
    return {f"whole clause: {name}": float(value) for name, value in features.items() if value}


def _setting(words: Words, opening: Opening) -> Iterator[str]:
    before, following = word_at(words, opening.before), word_at(words, opening.pronoun + 1)
    yield f"after {before.tag}"
    yield f"verb {verb_number(words, opening)}"
    yield f"before {following.lower if following.lower in ('case', 'point', 'time') else following.tag}"
    if opening.start < opening.pronoun:
        yield f"led by {words[opening.start].lower}"
    if before.is_name:
        yield "after a name"
    if not any(word.is_finite for word in words[max(opening.start - 12, 0) : opening.start]):
        yield "no finite verb near"
    if not any(word.is_verb for word in words[: opening.start]):
        yield "no verb before"


def _predicate(words: Words, opening: Opening) -> Iterator[str]:
    verb = clause_verb(words, opening)
    if verb is None:
        return
    rest = [word for word in words[verb + 1 : verb + 6] if word.tag != "RB"] or [words[verb]]
    main = rest[0] if rest[0].is_verb else words[verb]
    yield from (f"lemma {main.lemma}", f"form {main.tag}", f"{words[verb].lemma} then {rest[0].tag}")
    if opening.start < opening.pronoun or not any(word.is_verb for word in words[: opening.start]):
        return
    said = next((word for word in rest if word.lower not in ("a", "an", "bit", "little", "be")), rest[0])
    is_done = any(
        word.lemma == "do" and word_at(words, index + 1).tag in ("", ".", ",", "IN", "VBG")
        for index, word in enumerate(words[verb : verb + 4], verb)
    )
    if is_done or ("be" in (words[verb].lemma, main.lemma) and said.lower in COMMENTS):
        yield "a comment"
    if main.lemma in CONSEQUENCES and main.tag != "VBN":
        yield "a consequence"
