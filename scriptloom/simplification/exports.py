"""A document and its reviews, for use elsewhere."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from django.db.models import QuerySet

from scriptloom.crowd.models import Lease
from scriptloom.engine.files.changes import Change
from scriptloom.engine.files.word.document import WordDocument
from scriptloom.platform.errors import RefusedError
from scriptloom.review.kinds import Verdict
from scriptloom.review.models import Review
from scriptloom.simplification.models import Document, Reply, Sentence, Split
from scriptloom.simplification.originals import fitting, open_original
from scriptloom.simplification.outcome import outcome_of, with_splits
from scriptloom.simplification.verdicts import REFUSED, Reason

Record = dict[str, Any]
_AT_ONCE = 500


def simplified_text(document: Document, *, passed: bool = True) -> str:
    """The text with its accepted and corrected splits, and those that passed unless `passed` is false.

    Markdown comes back as Markdown.
    """
    text, changes = _changes(document, passed=passed)
    opened = open_original(document, text)
    return "".join(opened.text_with(fitting(opened, changes.values())))


def simplified_word_file(document: Document, *, tracked: bool, passed: bool = True) -> bytes:
    """The uploaded file with the same splits, as tracked changes or as accepted ones."""
    text, changes = _changes(document, passed=passed)
    opened = open_original(document, text)
    if not isinstance(opened, WordDocument):
        raise RefusedError(
            f"No Word file is stored for “{document.title}”. Add the .docx file to get one back."
        )
    return opened.file_with(fitting(opened, changes.values()), tracked=tracked)


def _changes(document: Document, *, passed: bool) -> tuple[str, dict[int, Change]]:
    """The stored text, and its changes in order, by the sentence's id."""
    changed = Sentence.objects.filter(paragraph__document=document).exclude(simplified="", obstacle="")
    rows = changed.order_by("paragraph__number", "start")
    replacements = {} if passed else _without_passed(changed)
    texts = dict(document.paragraphs.order_by("number").values_list("pk", "text"))
    offsets = dict(zip(texts, accumulate(map(len, texts.values()), initial=0), strict=False))
    changes = {}
    for pk, paragraph_id, start, end, simplified in rows.values_list(
        "pk", "paragraph", "start", "end", "simplified"
    ):
        if replacement := replacements.get(pk, simplified):
            changes[pk] = Change(offsets[paragraph_id] + start, offsets[paragraph_id] + end, replacement)
    return "".join(texts.values()), changes


def _without_passed(sentences: QuerySet[Sentence]) -> dict[int, str]:
    unreviewed = sentences.filter(splits__route=Split.Route.PASSED, splits__case=None)
    replacements = dict.fromkeys(unreviewed.values_list("pk", flat=True), "")
    mixed = sentences.filter(pk__in=unreviewed.values("pk"), splits__case__decision__isnull=False)
    for sentence in mixed.prefetch_related(with_splits()).iterator(_AT_ONCE):
        if outcome := outcome_of(sentence, passed=False):
            replacements[sentence.pk] = outcome.text
    return replacements


def splits_of(document: Document) -> QuerySet[Split]:
    """In the order of the text, ready for `split_record`."""
    splits = document.splits.select_related("case", "sentence")
    return splits.order_by("sentence__paragraph__number", "sentence__start", "pronoun_start")


def split_record(split: Split) -> Record:
    """The clause as it stands: as settled, or else as proposed, with a null verdict."""
    return {**_record(split, split.settled_verdict), "status": split.status}


def settled_reviews(document: Document) -> Iterator[Record]:
    """One record for each clause whose reviews have come to a decision. Refitting reads these."""
    for split in splits_of(document).filter(case__decision__isnull=False).iterator(_AT_ONCE):
        yield _record(split, split.settled_verdict)


def every_review(document: Document) -> Iterator[Record]:
    """One record for each verdict that a member gave, oldest first."""
    reviews = Review.objects.filter(case__panel=document.panel).order_by("pk")
    for review in reviews.select_related("case__split__sentence", "member").iterator(_AT_ONCE):
        yield {
            **_record(review.case.split, review.verdict),
            "reviewer": review.member.username,
            "ruling": review.is_ruling,
            "counts": review.counts,
            "seconds": round(review.seconds, 1),
        }


def worker_replies(document: Document) -> Iterator[Record]:
    """One record for each reply by a worker, checks included, oldest first."""
    replies = Reply.objects.filter(question__review__document=document, worker__withdrawn_at=None).order_by(
        "pk"
    )
    for reply in replies.select_related("question", "worker", "lease").iterator(_AT_ONCE):
        yield {
            "id": reply.question.split_id,
            "text": reply.question.sentence,
            "rewrite": reply.question.rewrite,
            "state": reply.question.state,
            "worker": reply.worker.pseudonym,
            "choice": reply.choice,
            "counts": reply.lease.state == Lease.State.FILLED,
            "seconds": round(reply.seconds, 1),
        }


def json_lines(records: Iterable[Record]) -> str:
    # Non-ASCII characters are escaped, since some readers take U+2028 within a text for a line end.
    return "".join(json.dumps(record) + "\n" for record in records)


def _record(split: Split, verdict: Verdict | None) -> Record:
    clause = split.stored_clause
    restrictive = clause["restrictive"]
    if verdict:
        # To split a clause is to say that it is not restrictive.
        is_refused = verdict["verdict"] == REFUSED
        restrictive = is_refused and (restrictive or verdict["reason"] == Reason.RESTRICTIVE)
    return {
        "id": split.pk,
        "kind": split.kind,
        "text": split.sentence.stored_analysis["text"],
        "pronoun": clause["pronoun"],
        "antecedent": (verdict or clause)["antecedent"],
        "span": (verdict or clause)["span"],
        "restrictive": restrictive,
        "verdict": verdict and verdict["verdict"],
        "reason": (verdict or clause)["reason"],
        "wording": verdict and verdict["text"],
        "confidence": split.confidence,
        "route": split.route,
    }
