"""The candidate antecedents and ends of a clause, with what the network's pointers and trees say of each."""

import math
from collections import defaultdict

from scriptloom.engine.clauses.candidates import farthest_end
from scriptloom.engine.clauses.encoder.parser import EncoderParse
from scriptloom.engine.clauses.openings import Opening
from scriptloom.engine.clauses.ranker.antecedents import antecedent_features
from scriptloom.engine.clauses.ranker.ends import end_features
from scriptloom.engine.clauses.ranker.scores import Features
from scriptloom.engine.clauses.ranker.trees import clause_top, last_under
from scriptloom.engine.clauses.trees import Tree
from scriptloom.engine.clauses.values import last_word_before

_NEGLIGIBLE, _NOTABLE = 0.002, 0.05
_LOOKAHEAD = 40

Chances = dict[int | None, float]


def pointed_antecedents(parse: EncoderParse, opening: Opening) -> dict[int | None, Features]:
    words = parse.words
    sources = {name: clause_top(tree, opening) for name, tree in _trees(parse).items()}
    opinions = {
        name: _by_phrase(parse, opening, name, source)
        for name, source in (sources | {"antecedent": opening.pronoun}).items()
    }
    pointed = {head for chances in opinions.values() for head, chance in chances.items() if chance > _NOTABLE}
    candidates = antecedent_features(words, [], opening, (head for head in pointed if head is not None))
    for head, features in candidates.items():
        features |= {f"{name} pointer": _log(chances[head]) for name, chances in opinions.items()}
    return candidates


def pointed_ends(parse: EncoderParse, opening: Opening) -> dict[int, Features]:
    words, pointer = parse.words, parse.pointers["end"][opening.pronoun]
    limit = farthest_end(words, opening)
    chances: dict[int, float] = defaultdict(float)
    for index in pointer.above(_NEGLIGIBLE):
        chances[min(last_word_before(words, index + 1), limit)] += pointer.chance(index)
    choices = {
        name: last_under(tree, words, opening, clause_top(tree, opening))
        for name, tree in _trees(parse).items()
    }
    pointed = (last for last, chance in chances.items() if chance > _NOTABLE)
    candidates = end_features(words, [], opening, [*pointed, *choices.values()])
    for last, features in candidates.items():
        features["end pointer"] = _log(chances[last])
        features |= {f"{name} arcs": _log(_closure(parse, name, opening, last)) for name in choices}
    return candidates


def _trees(parse: EncoderParse) -> dict[str, Tree]:
    return {"ud": parse.ud, "spacy": parse.tree}


def _by_phrase(parse: EncoderParse, opening: Opening, name: str, source: int) -> Chances:
    """A pointer may pick any word of a name or a compound, so their chances go to its head."""
    words, pointer = parse.words, parse.pointers[name][source]
    chances: Chances = defaultdict(float, {None: pointer.chance(None)})
    for index in pointer.above(_NEGLIGIBLE):
        head = index
        while words[head].relation in ("compound", "nummod", "nmod") and words[head].head < opening.start:
            head = words[head].head
        if head < opening.start and not words[head].is_punctuation:
            is_predicate = words[head].is_verb or words[head].relation == "acomp"
            chances[None if is_predicate and name != "antecedent" else head] += pointer.chance(index)
    return chances


def _closure(parse: EncoderParse, name: str, opening: Opening, last: int) -> float:
    """The least chance that a word up to `last` hangs within the clause, or a later one outside it."""
    tree, pointers = _trees(parse)[name], parse.pointers[name]
    top = clause_top(tree, opening)
    if last < top:
        return 0.0
    chance = 1.0
    for index in range(top + 1, min(len(parse.words), last + _LOOKAHEAD)):
        if not parse.words[index].is_punctuation:
            inside = pointers[index].chance_within(opening.start, last)
            chance = min(chance, inside if index <= last else 1 - inside)
    return max(chance, 0.0)


def _log(chance: float) -> float:
    return math.log(chance + _NEGLIGIBLE)
