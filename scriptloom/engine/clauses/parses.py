"""From raw sentences to words and trees, by the shipped encoder or by spaCy's pipelines."""

import re
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from scriptloom.engine.clauses.encoder.parser import parse_sentence
from scriptloom.engine.clauses.tokens import Token, tokenize
from scriptloom.engine.clauses.trees import Parse, Tree, tree_of
from scriptloom.engine.clauses.values import Word, Words
from scriptloom.engine.language.pipelines import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Size = Literal["encoder", "md", "trf"]

BATCH = 32
RIVALS = 16
TEMPERATURE = 2.0
_lock = threading.Lock()


def parse_with_each(sentences: Sequence[str], sizes: Sequence[Size]) -> list[dict[Size, Parse]]:
    """For each sentence, its parse by each parser. They all split it into the same words."""
    parses = zip(*(_parse(sentences, size) for size in sizes), strict=True)
    return [dict(zip(sizes, each, strict=True)) for each in parses]


def _parse(sentences: Sequence[str], size: Size) -> list[Parse]:
    if size == "encoder":
        return [parse_sentence(sentence) for sentence in sentences]
    pipeline = load_pipeline(size)
    # Outside a memory zone, spaCy keeps every new word for good. The lock is there because two threads cannot
    # use one zone.
    with _lock, pipeline.memory_zone():
        tokenized = [tokenize(pipeline, sentence) for sentence in sentences]
        unparsed = (_doc(pipeline, *each) for each in zip(sentences, tokenized, strict=True))
        docs = pipeline.pipe(unparsed, batch_size=BATCH)
        parses = []
        for sentence, doc, tokens in zip(sentences, docs, tokenized, strict=True):
            words = _words(sentence, doc, tokens)
            parses.append(Parse(words, tree_of(words), _rivals(pipeline, doc)))
        return parses


def _doc(pipeline: "Language", sentence: str, tokens: list[Token]) -> "Doc":
    from spacy.tokens import Doc

    following = [*(token.start for token in tokens[1:]), len(sentence)]
    gaps = (sentence[token.end : start] for token, start in zip(tokens, following, strict=False))
    return Doc(
        pipeline.vocab,
        words=[token.form for token in tokens],
        spaces=[bool(re.search(r"\s", gap)) for gap in gaps],
        sent_starts=[index == 0 for index in range(len(tokens))],
    )


def _words(sentence: str, doc: "Doc", tokens: list[Token]) -> Words:
    return tuple(
        Word(
            start=token.start,
            end=token.end,
            text=sentence[token.start : token.end],
            lower=parsed.lower_,
            tag=parsed.tag_,
            lemma=parsed.lemma_.lower(),
            head=parsed.head.i,
            relation=parsed.dep_,
            entity=parsed.ent_type_,
        )
        for parsed, token in zip(doc, tokens, strict=True)
    )


def _rivals(pipeline: "Language", doc: "Doc") -> tuple[Tree, ...]:
    """Trees drawn from the parser's own odds for each of its moves.

    Its beam search is of no use here, because the pipelines were trained to decide greedily.
    """
    if not doc:
        return ()
    parser: Any = pipeline.get_pipe("parser")
    noise = np.random.default_rng(0)
    scorer = parser.model.predict([doc])
    states = [parser.moves.init_batch([doc])[0] for _ in range(RIVALS)]
    unfinished = [state for state in states if not state.is_final()]
    while unfinished:
        scores = scorer.predict(unfinished)
        scores += TEMPERATURE * noise.gumbel(size=scores.shape).astype(np.float32)
        unfinished = parser.transition_states(unfinished, scores)
    scorer.clear_memory()

    trees = []
    for state in states:
        heads, relations = list(range(len(doc))), ["ROOT"] * len(doc)
        for arc in state.arcs:
            heads[arc["child"]], relations[arc["child"]] = arc["head"], doc.vocab.strings[arc["label"]]
        trees.append(Tree(tuple(heads), tuple(relations)))
    return tuple(trees)
