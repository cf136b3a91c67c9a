"""Parsing a sentence with the network."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from scriptloom.engine.clauses.encoder.decoding import likeliest_heads, softmax
from scriptloom.engine.clauses.encoder.inputs import follows_space
from scriptloom.engine.clauses.encoder.network import Scores, labels, run_network, words_that_fit
from scriptloom.engine.clauses.lexicon import is_listed
from scriptloom.engine.clauses.tokens import Token, tokenize
from scriptloom.engine.clauses.trees import Parse, Tree, tree_of
from scriptloom.engine.clauses.values import Word

if TYPE_CHECKING:
    from spacy.language import Language

MOST_WORDS = 120
"""The network saw few longer sentences. It reads a longer one in stretches."""

_ROOTS = {"ud": "root", "spacy": "ROOT"}
_LEMMA_GUESSES = 4
_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Pointer:
    """The chances of the words that one word may point at: of none, then of those from `start` on."""

    start: int
    chances: Scores

    def chance(self, index: int | None) -> float:
        if index is None:
            return float(self.chances[0])
        column = index - self.start + 1
        return float(self.chances[column]) if 0 < column < len(self.chances) else 0.0

    def chance_within(self, first: int, last: int) -> float:
        return float(self.chances[max(first - self.start, 0) + 1 : max(last - self.start + 2, 0)].sum())

    def above(self, least: float) -> list[int]:
        return [self.start + int(index) for index in (self.chances[1:] > least).nonzero()[0]]


@dataclass(frozen=True, slots=True)
class EncoderParse(Parse):
    """`words` and `tree` follow spaCy's scheme, and `ud` follows Universal Dependencies."""

    ud: Tree
    relation_chances: tuple[float, ...]
    """Of each word's relation in `ud`."""
    pointers: dict[str, list[Pointer]]
    """For each word, its head in `ud` and in `spacy`, and the `antecedent` and `end` of what it opens."""

    def head_chance(self, index: int) -> float:
        """Of the word's head in `ud`."""
        head = self.ud.heads[index]
        return self.pointers["ud"][index].chance(None if head == index else head)


def parse_sentence(sentence: str) -> EncoderParse:
    pipeline = _blank_pipeline()
    # Outside a memory zone, spaCy keeps every new word for good. Two threads cannot use one zone.
    with _lock, pipeline.memory_zone():
        tokens = tokenize(pipeline, sentence)
    words: list[Word] = []
    ud_arcs: list[tuple[int, str, float]] = []
    pointers: dict[str, list[Pointer]] = {name: [] for name in (*_ROOTS, "antecedent", "end")}
    roots: dict[str, int] = {}
    for stretch in _stretches(tokens):
        start = len(words)
        spaced = [follows_space(sentence, token.start) for token in stretch]
        scores = run_network([token.form for token in stretch], spaced)
        chances = {name: softmax(scores[f"{name}_pointer"]) for name in pointers}
        for name, rows in chances.items():
            pointers[name] += [Pointer(start, row) for row in rows]
        arcs = {scheme: _arcs(scheme, chances[scheme], scores[scheme], start, roots) for scheme in _ROOTS}
        ud_arcs += arcs["ud"]
        words += _words(sentence, stretch, scores, list(arcs["spacy"]))
    ud = Tree(tuple(arc[0] for arc in ud_arcs), tuple(arc[1] for arc in ud_arcs))
    return EncoderParse(
        tuple(words), tree_of(tuple(words)), (), ud, tuple(arc[2] for arc in ud_arcs), pointers
    )


@cache
def _blank_pipeline() -> "Language":
    import spacy

    return spacy.blank("en")


def _stretches(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """A sentence that is too long is cut after a semicolon, a colon or a full stop, or else a comma."""
    start = 0
    while start < len(tokens):
        end = start + words_that_fit([token.form for token in tokens[start : start + MOST_WORDS]])
        if end < len(tokens):
            cuts = range(end, (start + end) // 2, -1)
            # No cut comes before a pronoun, which must see its antecedent.
            at_marks = (
                cut
                for marks in ((";", ":", "."), (",",))
                for cut in cuts
                if tokens[cut - 1].form in marks and not tokens[cut].form.startswith("wh")
            )
            end = next(at_marks, end)
        yield tokens[start:end]
        start = end


def _arcs(
    scheme: str, head_chances: Scores, relation_scores: Scores, start: int, roots: dict[str, int]
) -> Iterator[tuple[int, str, float]]:
    """Each word's head, its relation and the chance of that. Later stretches hang from the first's root."""
    names, chances = labels()[scheme], softmax(relation_scores)
    root_column = names.index(_ROOTS[scheme])
    root_chances = chances[:, root_column].tolist()
    chances[:, root_column] = 0
    choices = zip(chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist(), strict=True)
    for index, (head, (column, chance)) in enumerate(
        zip(likeliest_heads(head_chances), choices, strict=True)
    ):
        if head != index:
            yield start + head, names[column], chance
        elif start:
            yield roots[scheme], "dep", 0.0
        else:
            roots[scheme] = index
            yield index, _ROOTS[scheme], root_chances[index]


def _words(
    sentence: str, tokens: Sequence[Token], scores: dict[str, Scores], arcs: list[tuple[int, str, float]]
) -> Iterator[Word]:
    tags, entities = (
        [labels()[name][column] for column in scores[name].argmax(axis=1).tolist()]
        for name in ("tag", "entity")
    )
    rules = (-scores["lemma"]).argsort(axis=1)[:, :_LEMMA_GUESSES].tolist()
    for token, tag, own_rules, entity, arc in zip(tokens, tags, rules, entities, arcs, strict=True):
        text, lower = sentence[token.start : token.end], token.form.lower()
        yield Word(token.start, token.end, text, lower, tag, _lemma(lower, tag, own_rules), *arc[:2], entity)


def _lemma(lower: str, tag: str, rules: list[int]) -> str:
    """The network cannot see a word's spelling, so the dictionary chooses among its likeliest rules."""
    first = _by_rule(lower, rules[0])
    if first == lower or not tag.startswith(("VB", "NNS")):
        return first
    guesses = (_by_rule(lower, rule) for rule in rules)
    return next((each for each in guesses if is_listed(each, verb=tag != "NNS")), first)


def _by_rule(lower: str, rule: int) -> str:
    """A rule says how many letters to cut and what to add, such as `3 y` for "studies"."""
    cut, ending = labels()["lemma"][rule].split(" ", 1)
    return lower[: max(len(lower) - int(cut), 0)] + ending or lower
