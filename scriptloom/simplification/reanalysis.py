"""Analysing a document again in place, so that the verdicts that still apply are kept."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate

from django.db import transaction

from scriptloom.crowd.models import Task
from scriptloom.engine.clauses import values
from scriptloom.engine.clauses.summary import count_words
from scriptloom.review.models import Case
from scriptloom.simplification.analysis import find_splits, proposed_splits
from scriptloom.simplification.documents import STEP, still_wanted
from scriptloom.simplification.models import Document, Paragraph, Question, Sentence, Split
from scriptloom.simplification.originals import open_original
from scriptloom.simplification.outcome import refresh_sentences
from scriptloom.simplification.refits import method_of, weights_in_use
from scriptloom.simplification.review_plan import plan_reviews
from scriptloom.simplification.rewrites import rewrite_splits
from scriptloom.simplification.verdicts import REFUSED, Reason, decision_in
from scriptloom.simplification.worker_review.votes import withdraw

# A paragraph's sentences as the engine now finds them, by their span within it.
_Found = Mapping[values.Span, values.Sentence]
# These refusals are of the sentence itself, so they hold whatever is proposed for it.
_LASTING_REASONS = (Reason.RESTRICTIVE, Reason.NO_CLAUSE, Reason.UNCLEAR)


def reanalyse_document(document: Document, report: Callable[[float, str], None]) -> None:
    """Each step leaves the document whole, so reviews go on meanwhile, and a crash needs only another run."""
    texts = dict(document.paragraphs.order_by("number").values_list("pk", "text"))
    method = method_of(document.project)
    weights = weights_in_use(document.project, method)
    opened = open_original(document, "".join(texts.values()))
    found = _by_paragraph(texts, find_splits(document, opened, method, weights, report))
    chance = random.Random(f"{document.digest} {document.job_id}")
    ids = list(texts)
    report(0.95, "Keeping the verdicts that still apply")
    for start in range(0, len(ids), STEP):
        with transaction.atomic():
            if not still_wanted(document):
                return
            for paragraph in document.paragraphs.filter(pk__in=ids[start : start + STEP]).order_by("number"):
                _update_paragraph(document, paragraph, found[paragraph.pk], chance)
    document.refresh_from_db(fields=["pass_above", "sample_share"])
    plan_reviews(document)
    spans = document.paragraphs.values_list("pk", "sentence_spans")
    lengths = [count_words(texts[pk][start:end]) for pk, each in spans for start, end in each]
    Document.objects.filter(pk=document.pk).update(
        method=method,
        refitted=weights is not None,
        sentence_count=sum(map(bool, lengths)),
        word_count=sum(lengths),
    )
    report(1, "")


def _by_paragraph(texts: Mapping[int, str], sentences: Iterable[values.Sentence]) -> Mapping[int, _Found]:
    """The stored paragraphs stay, so a sentence that now runs across two is cut there, and not split."""
    ids, starts = list(texts), list(accumulate(map(len, texts.values()), initial=0))
    found: dict[int, dict[values.Span, values.Sentence]] = defaultdict(dict)
    for sentence in sentences:
        first, last = (bisect_right(starts, offset) - 1 for offset in (sentence.start, sentence.end - 1))
        for index in range(first, last + 1):
            start, end = max(sentence.start, starts[index]), min(sentence.end, starts[index + 1])
            part = sentence if first == last else values.Sentence(start, end, "", "", ())
            found[ids[index]][start - starts[index], end - starts[index]] = part
    return found


def _update_paragraph(document: Document, paragraph: Paragraph, found: _Found, chance: random.Random) -> None:
    splits = Split.objects.filter(sentence__paragraph=paragraph).select_related("case", "sentence")
    _drop(list(splits.exclude(kind__in=document.kinds)))
    # What a reviewer has approved must stay word for word, so failing that the paragraph keeps its analysis.
    if all(_is_reproduced(split, found) for split in splits if _is_approved(split)):
        stored = {(each.start, each.end): each for each in paragraph.sentences.all()}
        for span, sentence in stored.items():
            if span not in found:
                _drop(list(sentence.splits.all()))
                sentence.delete()
        for (start, end), new in found.items():
            if (start, end) in stored or new.clauses or new.constructions:
                sentence = stored.get((start, end)) or Sentence(paragraph=paragraph, start=start, end=end)
                _update_sentence(document, sentence, new, chance)
        Paragraph.objects.filter(pk=paragraph.pk).update(sentence_spans=list(found))
    refresh_sentences(list(paragraph.sentences.all()))


def _update_sentence(
    document: Document, sentence: Sentence, found: values.Sentence, chance: random.Random
) -> None:
    old = list(sentence.splits.select_related("case")) if sentence.pk else []
    proposed = {each.pronoun_start: each for each in proposed_splits(document, sentence, found, chance)}
    for split in old:
        new = proposed.get(split.pronoun_start)
        is_same = _reads_the_same(split, split.clause.decision, found)
        if is_same and new and _is_same_proposal(split, new):
            Split.objects.filter(pk=split.pk).update(
                confidence=new.confidence, stored_clause=new.stored_clause
            )
            Case.objects.filter(split=split, rank__gte=0).update(rank=new.confidence)
        elif not _verdict_applies(split, new, is_same=is_same):
            _drop([split])
            continue
        proposed.pop(split.pronoun_start, None)
    if found.analysis:
        sentence.stored_analysis = found.analysis.to_json()
        sentence.save()
    Split.objects.bulk_create(proposed.values())


def _is_same_proposal(old: Split, new: Split) -> bool:
    return (old.kind, old.clause.decision, old.clause.split) == (
        new.kind,
        new.clause.decision,
        new.clause.split,
    )


def _verdict_applies(split: Split, new: Split | None, *, is_same: bool) -> bool:
    """For a split that the engine no longer proposes in this form. `is_same` says that it reads as it did."""
    verdict = split.settled_verdict
    if verdict is None:
        return is_same and split.route == Split.Route.MISSED
    if verdict["verdict"] != REFUSED or verdict["reason"] in _LASTING_REASONS:
        return True
    offers_another = new is not None and new.clause.split
    return not offers_another


def _is_approved(split: Split) -> bool:
    return split.settled_verdict is not None and split.status != REFUSED


def _is_reproduced(split: Split, found: _Found) -> bool:
    verdict, new = split.settled_verdict, found.get((split.sentence.start, split.sentence.end))
    if verdict is None or new is None:
        return False
    return bool(verdict["text"]) or _reads_the_same(split, decision_in(verdict, split.clause), new)


def _reads_the_same(split: Split, decision: values.Decision, found: values.Sentence) -> bool:
    analyses = split.sentence.analysis, found.analysis or split.sentence.analysis
    return len({rewrite_splits(analysis, {split: decision}).text for analysis in analyses}) == 1


def _drop(splits: Sequence[Split]) -> None:
    if splits:
        withdraw(Question.objects.filter(split__in=splits))
        Task.objects.filter(disputed_case__split__in=splits).delete()
        Task.objects.filter(case__split__in=splits).delete()
        Split.objects.filter(pk__in=[split.pk for split in splits]).delete()
