"""A sentence cut into words, in the same way for every parser."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from scriptloom.engine.clauses.punctuation import (
    CITATION,
    CLOSING_TAG,
    EMOJI,
    LINK_TARGET,
    OPENING_TAG,
    SIGNS,
)

if TYPE_CHECKING:
    from spacy.language import Language

STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
# The parsers were not trained on citations, Markdown, HTML or emoji, and misparse the words around them.
_NOISE = re.compile(
    rf"{CITATION}|\[(?=[^\[\]]{{1,200}}\]\()|{LINK_TARGET}|[*`]|(?<!\w)_+|_+(?!\w)|(?<=[\r\n])[> ]*>"
    rf"|{OPENING_TAG}|{CLOSING_TAG}|{SIGNS}|{EMOJI}|[\x00-\x08\u200b-\u200f\u2060\ufeff\ud800-\udfff]"
)
_UNSPACED = re.compile(r"[,;()]+(?=wh(?:o|ich|om|ose)$)|—|--")


@dataclass(frozen=True, slots=True)
class Token:
    """`form` is what a parser sees: the text from `start` to `end`, with straight quotation marks."""

    start: int
    end: int
    form: str


def tokenize(pipeline: "Language", sentence: str) -> list[Token]:
    clean = _NOISE.sub(lambda match: " " * len(match[0]), sentence).translate(STRAIGHT_QUOTES)
    tokens: list[Token] = []
    for token in pipeline.tokenizer(clean):
        if not token.is_space:
            cuts = {cut for match in _UNSPACED.finditer(token.text) for cut in match.span()}
            edges = [token.idx + cut for cut in sorted({0, len(token), *cuts})]
            tokens += [Token(start, end, clean[start:end]) for start, end in pairwise(edges)]
    return tokens
