"""From raw sentences to words and trees. This is the only part that needs spaCy."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from scriptloom.engine.clauses.punctuation import (
    CITATION,
    CLOSING_TAG,
    EMOJI,
    LINK_TARGET,
    OPENING_TAG,
    SIGNS,
)
from scriptloom.engine.clauses.values import Span, Word, Words
from scriptloom.engine.language.pipelines import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Size = Literal["md", "trf"]

BATCH = 32
RIVALS = 16
TEMPERATURE = 2.0
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
# The parsers were not trained on citations, Markdown, HTML or emoji, and misparse the words around them.
_NOISE = re.compile(
    rf"{CITATION}|\[(?=[^\[\]]{{1,200}}\]\()|{LINK_TARGET}|[*`]|(?<!\w)_+|_+(?!\w)|(?<=[\r\n])[> ]*>"
    rf"|{OPENING_TAG}|{CLOSING_TAG}|{SIGNS}|{EMOJI}|[\x00-\x08\u200b-\u200f\u2060\ufeff\ud800-\udfff]"
)
_UNSPACED = re.compile(r"[,;()]+(?=wh(?:o|ich|om|ose)$)|—|--")
_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Tree:
    """For each word, the index of its head and its relation to it."""

    heads: tuple[int, ...]
    relations: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Parse:
    """`words` carry the parser's first choice, and `rivals` are other trees that it finds likely."""

    words: Words
    tree: Tree
    rivals: tuple[Tree, ...]


def parse_with_each(sentences: Sequence[str], sizes: Sequence[Size]) -> list[dict[Size, Parse]]:
    """For each sentence, its parse by each pipeline. They all split it into the same words."""
    parses = zip(*(_parse(sentences, size) for size in sizes), strict=True)
    return [dict(zip(sizes, each, strict=True)) for each in parses]


def _parse(sentences: Sequence[str], size: Size) -> list[Parse]:
    pipeline = load_pipeline(size)
    # Outside a memory zone, spaCy keeps every new word for good. The lock is there because two threads cannot
    # use one zone.
    with _lock, pipeline.memory_zone():
        tokenized = [_tokenize(pipeline, sentence) for sentence in sentences]
        docs = pipeline.pipe((doc for doc, _ in tokenized), batch_size=BATCH)
        parses = []
        for sentence, doc, (_, spans) in zip(sentences, docs, tokenized, strict=True):
            words = _words(sentence, doc, spans)
            parses.append(Parse(words, tree_of(words), _rivals(pipeline, doc)))
        return parses


def tree_of(words: Words) -> Tree:
    return Tree(tuple(word.head for word in words), tuple(word.relation for word in words))


def _tokenize(pipeline: "Language", sentence: str) -> tuple["Doc", list[Span]]:
    from spacy.tokens import Doc

    clean = _NOISE.sub(lambda match: " " * len(match[0]), sentence).translate(_STRAIGHT)
    spans: list[Span] = []
    for token in pipeline.tokenizer(clean):
        if not token.is_space:
            cuts = {cut for match in _UNSPACED.finditer(token.text) for cut in match.span()}
            edges = [token.idx + cut for cut in sorted({0, len(token), *cuts})]
            spans += pairwise(edges)
    following = [*(start for start, _ in spans[1:]), len(clean)]
    doc = Doc(
        pipeline.vocab,
        words=[clean[start:end] for start, end in spans],
        spaces=[
            bool(re.search(r"\s", sentence[end:to])) for (_, end), to in zip(spans, following, strict=False)
        ],
        sent_starts=[index == 0 for index in range(len(spans))],
    )
    return doc, spans


def _words(sentence: str, doc: "Doc", spans: list[Span]) -> Words:
    return tuple(
        Word(
            start=start,
            end=end,
            text=sentence[start:end],
            lower=token.lower_,
            tag=token.tag_,
            lemma=token.lemma_.lower(),
            head=token.head.i,
            relation=token.dep_,
            entity=token.ent_type_,
        )
        for token, (start, end) in zip(doc, spans, strict=True)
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
