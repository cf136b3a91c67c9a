"""The words, head verb and noun phrases of a step."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from spacy.tokens import Doc, Token

from scriptloom.engine.language.pipelines import load_pipeline

CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
# A step begins with its verb, whatever the tagger says, unless it begins with one of these.
NEVER_VERBS = frozenset({"ADP", "ADV", "AUX", "CCONJ", "DET", "NUM", "PRON", "SCONJ"})
MAX_WORDS = 60
# A number or bullet, then a subject, as in "2. Then you preheat the oven".
LEAD_IN = re.compile(r"^[\W\d_]*(?:(?:first|then|next|now|finally)\W+)?(?:(?:i|we|you)\s+)?")

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ParsedStep:
    """Lemmas. The verb includes its particle, as in "turn on"."""

    content: Words
    verb: Words
    phrases: tuple[Words, ...]


def parse_steps(texts: Sequence[str]) -> list[ParsedStep]:
    sentences = [_with_subject(text) for text in texts]
    distinct = sorted(set(sentences))
    docs = load_pipeline("md").pipe(distinct, disable=["ner"])
    parsed = {sentence: _read(doc) for sentence, doc in zip(distinct, docs, strict=True)}
    return [parsed[sentence] for sentence in sentences]


def _with_subject(text: str) -> str:
    """spaCy takes "preheat oven" for two nouns, so give it a subject to make a sentence of."""
    plain = " ".join(text.lower().split()[:MAX_WORDS])
    return f"I {LEAD_IN.sub('', plain) or plain}".strip()


def _read(doc: Doc) -> ParsedStep:
    words = [token for token in doc[1:] if not token.is_punct] or list(doc[1:])
    if not words:
        return ParsedStep((), (), ())
    head = words[0]
    if head.pos_ in NEVER_VERBS:
        head = next((token for token in words if token.dep_ == "ROOT"), head)
    verb = [token for token in words if token == head or (token.dep_ == "prt" and token.head == head)]
    content = [token for token in words if token in verb or token.pos_ in CONTENT_TAGS]
    things = [token for token in content if token not in verb]
    chunks = ([token for token in chunk if token in things] for chunk in doc.noun_chunks)
    # Where the parser finds no noun phrase, it has usually taken the object for something else.
    phrases = [chunk for chunk in chunks if chunk] or ([things] if things else [])
    return ParsedStep(_lemmas(content), _lemmas(verb), tuple(map(_lemmas, phrases)))


def _lemmas(tokens: Sequence[Token]) -> Words:
    return tuple((token.lemma_ or token.text).lower() for token in tokens)
