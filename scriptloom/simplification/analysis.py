"""Running the engine over a document, and storing what it finds in short steps."""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from django.db import transaction

from scriptloom.engine.clauses import values
from scriptloom.engine.clauses.analysis import analyse
from scriptloom.engine.clauses.document_changes import fitted_to
from scriptloom.engine.clauses.summary import count_words
from scriptloom.engine.clauses.weights import Weights
from scriptloom.engine.files.documents import Document as Opened
from scriptloom.simplification.documents import BLANK_LINE, STEP, clear_analysis, still_wanted
from scriptloom.simplification.models import RELATIVE, Document, Draft, Original, Paragraph, Sentence, Split
from scriptloom.simplification.originals import open_original
from scriptloom.simplification.refits import method_of, weights_in_use
from scriptloom.simplification.review_plan import plan_reviews

# Text without blank lines is cut at a line break after the first length, and anywhere after the second.
_LONG, _TOO_LONG = 600, 2_000
_UP_TO_LAST_BREAK = re.compile(r".*[\r\n]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class _Block:
    start: int
    text: str
    sentences: list[values.Sentence]


def analyse_document(document: Document, report: Callable[[float, str], None]) -> None:
    """Starts afresh after a crash. Nobody sees the document's rows until the last update."""
    clear_analysis(document)
    opened, method = open_original(document, document.draft.text), method_of(document.project)
    text = opened.text
    Original.objects.filter(document=document).update(warnings=opened.warnings())
    weights = weights_in_use(document.project, method)
    blocks = enumerate(_blocks(text, find_splits(document, opened, method, weights, report)), 1)
    chance = random.Random(document.digest)
    sentence_count = word_count = 0
    while step := list(islice(blocks, STEP)):
        lengths = [count_words(sentence.text) for _, block in step for sentence in block.sentences]
        sentence_count += sum(map(bool, lengths))
        word_count += sum(lengths)
        with transaction.atomic():
            if not still_wanted(document):
                return
            _store(document, step, chance)
    report(0.95, "Choosing what to review")
    plan_reviews(document)
    with transaction.atomic():
        if still_wanted(document):
            Document.objects.filter(pk=document.pk).update(
                state=Document.State.READY,
                method=method,
                refitted=weights is not None,
                sentence_count=sentence_count,
                word_count=word_count,
            )
            Draft.objects.filter(document=document).delete()
            document.panel.open = True
            document.panel.save(update_fields=["open"])
    report(1, "")


def find_splits(
    document: Document,
    opened: Opened,
    method: values.Method,
    weights: Weights | None,
    report: Callable[[float, str], None],
) -> Iterator[values.Sentence]:
    """However unsure the engine is: reviewers decide."""
    report(0, "Loading the language model")
    sentences = analyse(
        opened.text,
        method=method,
        threshold=0,
        kinds=document.kinds,
        weights=weights,
        progress=lambda done, total: report(0.95 * done / total, "Finding what can be split"),
    )
    return fitted_to(opened, sentences)


def _blocks(text: str, sentences: Iterable[values.Sentence]) -> Iterator[_Block]:
    start = 0
    held: list[values.Sentence] = []
    for sentence in sentences:
        if held:
            gap, length = text[held[-1].end : sentence.start], held[-1].end - start
            breaks = _UP_TO_LAST_BREAK.match(gap)
            if BLANK_LINE.search(gap) or length > (_LONG if breaks else _TOO_LONG):
                # A list's marker stays with its item.
                cut = held[-1].end + (breaks.end() if breaks else len(gap))
                yield _Block(start, text[start:cut], held)
                start, held = cut, []
        held.append(sentence)
    yield _Block(start, text[start:], held)


def _store(document: Document, blocks: list[tuple[int, _Block]], chance: random.Random) -> None:
    paragraphs, sentences, splits = [], [], []
    for number, block in blocks:
        spans = [(each.start - block.start, each.end - block.start) for each in block.sentences]
        paragraph = Paragraph(
            document=document, number=number, start=block.start, text=block.text, sentence_spans=spans
        )
        paragraphs.append(paragraph)
        for found, (start, end) in zip(block.sentences, spans, strict=True):
            if found.analysis and (found.clauses or found.constructions):
                stored = found.analysis.to_json()
                sentence = Sentence(paragraph=paragraph, start=start, end=end, stored_analysis=stored)
                sentences.append(sentence)
                splits += proposed_splits(document, sentence, found, chance)
    Paragraph.objects.bulk_create(paragraphs)
    Sentence.objects.bulk_create(sentences)
    Split.objects.bulk_create(splits)


def proposed_splits(
    document: Document, sentence: Sentence, found: values.Sentence, chance: random.Random
) -> list[Split]:
    """Unsaved rows for all that the engine found in a sentence."""
    clauses = [(RELATIVE, clause) for clause in found.clauses] + [
        (
            each.kind,
            values.Clause(each.marker, None, each.span, False, each.confidence, each.split, each.reason),
        )
        for each in found.constructions
    ]
    return [
        Split(
            document=document,
            sentence=sentence,
            kind=kind,
            pronoun_start=clause.pronoun[0],
            confidence=clause.confidence,
            route=Split.Route.REVIEWED if clause.split else Split.Route.HELD_BACK,
            draw=chance.random(),
            stored_clause=clause.to_json(),
        )
        for kind, clause in clauses
    ]
