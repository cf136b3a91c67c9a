"""Choosing the antecedent and the end of one clause, by any method, with a confidence."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from scriptloom.engine.clauses.encoder.features import pointed_antecedents, pointed_ends
from scriptloom.engine.clauses.encoder.parser import EncoderParse
from scriptloom.engine.clauses.openings import Opening
from scriptloom.engine.clauses.paper.attachment import attach, family
from scriptloom.engine.clauses.paper.boundary import find_end
from scriptloom.engine.clauses.parses import Size
from scriptloom.engine.clauses.ranker.antecedents import antecedent_features
from scriptloom.engine.clauses.ranker.ends import end_features
from scriptloom.engine.clauses.ranker.scores import Features, chances
from scriptloom.engine.clauses.ranker.trees import View, namesakes, view_of
from scriptloom.engine.clauses.trees import Parse
from scriptloom.engine.clauses.values import Method, Words, word_at
from scriptloom.engine.clauses.weights import Weights

PARSERS: dict[Method, tuple[Size, ...]] = {
    "encoder": ("encoder",),
    "hybrid": ("md",),
    "paper": ("md",),
    "accurate": ("trf", "md"),
}
"""The first gives the tags."""


@dataclass(frozen=True)
class Case:
    """A clause to decide, with each parser's parse of its sentence."""

    parses: Mapping[Size, Parse]
    opening: Opening

    @property
    def parse(self) -> Parse:
        return next(iter(self.parses.values()))

    @property
    def words(self) -> Words:
        return self.parse.words

    @cached_property
    def views(self) -> list[View]:
        """Of the parsers whose rival trees vote."""
        return [view_of(size, parse, self.opening) for size, parse in self.parses.items() if parse.rivals]

    @cached_property
    def antecedents(self) -> dict[int | None, Features]:
        if isinstance(parse := self.parse, EncoderParse):
            return pointed_antecedents(parse, self.opening)
        return antecedent_features(self.words, self.views, self.opening)

    @cached_property
    def ends(self) -> dict[int, Features]:
        if isinstance(parse := self.parse, EncoderParse):
            return pointed_ends(parse, self.opening)
        return end_features(self.words, self.views, self.opening)


@dataclass(frozen=True, slots=True)
class Outcome:
    """`head` and `last` are indices of words. `signs` are the features that the confidence rests on."""

    head: int | None
    last: int
    signs: Features
    chance_of_end: float = 1.0

    def confidence(self, weights: Weights) -> float:
        return chances(weights.confidence, {True: self.signs, False: {}})[True]


def decide(case: Case, weights: Weights, *, extra_rules: bool = True) -> Outcome:
    """`extra_rules` switches the two rules that the paper adds to Winnow."""
    return _follow_rules(case, weights, extra_rules) if weights.method == "paper" else _rank(case, weights)


def _follow_rules(case: Case, weights: Weights, extra_rules: bool) -> Outcome:
    """The tree has no say in the decisions, but its agreement tells how far to trust them."""
    words, opening, (view,) = case.words, case.opening, case.views
    attachment, boundary = (
        attach(words, opening, weights.antecedent, extra_rules=extra_rules),
        find_end(words, opening),
    )
    head, readings = attachment.head, (view.best, *view.rivals)
    same_head = [
        word_at(words, each.head).is_verb
        if head is None
        else each.head in namesakes(each.tree, head, opening.start)
        for each in readings
    ]
    signs = dict.fromkeys(["always", family(words, opening), attachment.rule, boundary.rule], 1.0) | {
        "length": _length(case),
        "parser's antecedent": float(same_head[0]),
        "share of antecedent": fmean(same_head),
        "share of end": fmean(each.last == boundary.last for each in readings),
    }
    return Outcome(head, boundary.last, signs)


def _rank(case: Case, weights: Weights) -> Outcome:
    heads, ends = chances(weights.antecedent, case.antecedents), chances(weights.end, case.ends)
    head, last = max(heads, key=heads.__getitem__), max(ends, key=ends.__getitem__)
    if head is None and len(heads) > 1 and heads[None] < 0.5:
        head = max(heads.keys() - {None}, key=heads.__getitem__)
    alike = {None} if head is None else namesakes(case.parse.tree, head, case.opening.start)
    sure_of_head = sum(heads.get(each, 0.0) for each in alike)
    signs = {
        "always": 1.0,
        "both": _log_odds(sure_of_head * ends[last]),
        "antecedent": math.log(sure_of_head),
        "end": math.log(ends[last]),
        "restrictive": float(case.opening.restrictive),
        "length": _length(case),
    }
    return Outcome(head, last, signs, ends[last])


def _length(case: Case) -> float:
    """Tags and trees are less often right in long sentences."""
    return math.log(len(case.words) / 25)


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.005) / (1.005 - chance))
