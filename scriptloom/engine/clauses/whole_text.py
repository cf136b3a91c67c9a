"""A whole text, simplified."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from scriptloom.engine.clauses.segmentation import line_spans
from scriptloom.engine.clauses.values import Clause, Sentence, Simplification, Span


def as_one(text: str, sentences: Iterable[Sentence]) -> Simplification:
    # Each parse is dropped as it comes, so that a long text does not fill the memory.
    return _gather(text, (0, len(text)), [replace(sentence, analysis=None) for sentence in sentences])


def by_sentence(text: str, sentences: Iterable[Sentence]) -> Iterator[Simplification]:
    return (_gather(text, (sentence.start, sentence.end), [sentence]) for sentence in sentences)


def by_line(text: str, sentences: Iterator[Sentence]) -> Iterator[Simplification]:
    """One for each line, blank ones too. The sentences must have been analysed with `lines`."""
    waiting = next(sentences, None)
    for start, end in line_spans(text):
        in_line = []
        while waiting and waiting.start < end:
            in_line.append(waiting)
            waiting = next(sentences, None)
        yield _gather(text, (start, end), in_line)


def _gather(text: str, span: Span, sentences: list[Sentence]) -> Simplification:
    """A stretch of the text with its sentences, as one value whose offsets count from the stretch."""
    start, end = span
    return Simplification(
        text=text[start:end],
        simplified="".join(splice(text, span, sentences)),
        sentences=tuple(each for sentence in sentences for each in sentence.sentences),
        clauses=tuple(_moved(clause, each.start - start) for each in sentences for clause in each.clauses),
        constructions=tuple(
            replace(
                found,
                marker=_shifted(found.marker, each.start - start),
                span=_shifted(found.span, each.start - start),
            )
            for each in sentences
            for found in each.constructions
        ),
    )


def splice(text: str, span: Span, sentences: Iterable[Sentence]) -> Iterator[str]:
    """The simplified stretch in pieces. What lies between its sentences stays as it is."""
    position, end = span
    for sentence in sentences:
        yield text[position : sentence.start] + sentence.simplified
        position = sentence.end
    yield text[position:end]


def _moved(clause: Clause, distance: int) -> Clause:
    return replace(
        clause,
        pronoun=_shifted(clause.pronoun, distance),
        antecedent=clause.antecedent and _shifted(clause.antecedent, distance),
        span=_shifted(clause.span, distance),
    )


def _shifted(span: Span, distance: int) -> Span:
    return span[0] + distance, span[1] + distance
