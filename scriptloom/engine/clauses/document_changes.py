"""The splits that a document's file can take."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from scriptloom.engine.clauses.values import Sentence
from scriptloom.engine.files.changes import Change
from scriptloom.engine.files.documents import Document, obstacle


def fitted_to(document: Document, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentences of its text. One whose split would cut a link, say, is held back with that reason."""
    for sentence in sentences:
        reason = next((obstacle(document, change) for change in changes_in([sentence])), None)
        yield _held_back(sentence, reason) if reason else sentence


def changes_in(sentences: Iterable[Sentence]) -> Iterator[Change]:
    return (
        Change(each.start, each.end, each.simplified) for each in sentences if each.simplified != each.text
    )


def _held_back(sentence: Sentence, reason: str) -> Sentence:
    clauses = tuple(replace(each, split=False, reason=each.reason or reason) for each in sentence.clauses)
    others = tuple(
        replace(each, split=False, reason=each.reason or reason) for each in sentence.constructions
    )
    return replace(
        sentence, simplified=sentence.text, sentences=(sentence.text,), clauses=clauses, constructions=others
    )
