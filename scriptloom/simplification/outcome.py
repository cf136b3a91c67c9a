"""What becomes of a sentence, given the verdicts on its clauses so far."""

from collections.abc import Sequence

from django.db.models import Prefetch, prefetch_related_objects

from scriptloom.engine.clauses.rewrite.sentences import Rewrite, rewrite
from scriptloom.engine.clauses.segmentation import segment
from scriptloom.engine.clauses.summary import count_words
from scriptloom.engine.clauses.values import Decision
from scriptloom.review.models import Review
from scriptloom.simplification.models import Sentence, Split
from scriptloom.simplification.verdicts import REFUSED, decision_in


def with_splits(lookup: str = "splits") -> "Prefetch[str]":
    return Prefetch(lookup, Split.objects.select_related("case").order_by("pronoun_start"))


def standing_decision(split: Split, *, passed: bool = True) -> Decision | None:
    """How the clause is to be split, if it is."""
    if verdict := split.settled_verdict:
        return None if verdict["verdict"] == REFUSED else decision_in(verdict, split.clause)
    return split.clause.decision if passed and split.status == Split.Route.PASSED else None


def wording_by_hand(splits: Sequence[Split]) -> str | None:
    """Such a wording covers the whole sentence, so of several the latest stands."""
    wordings = {
        split.case_id: str(split.settled_verdict["text"])
        for split in splits
        if split.settled_verdict and split.settled_verdict["text"]
    }
    if len(wordings) > 1:
        return wordings[Review.objects.filter(case__in=wordings, counts=True).latest("pk").case_id]
    return next(iter(wordings.values()), None)


def outcome_of(sentence: Sentence, *, passed: bool = True) -> Rewrite | None:
    """None if the sentence stays. With `passed=False`, splits that nobody reviewed are left out."""
    splits = list(sentence.splits.all())
    if wording := wording_by_hand(splits):
        return Rewrite(wording, tuple(part.text for part in segment(wording)), {})
    decisions = [decision for split in splits if (decision := standing_decision(split, passed=passed))]
    rewritten = rewrite(sentence.analysis, decisions) if decisions else None
    return rewritten if rewritten and len(rewritten.sentences) > 1 else None


def refresh_sentences(sentences: Sequence[Sentence]) -> None:
    """Store the outcome of locked sentences, so that pages and exports need rewrite nothing."""
    prefetch_related_objects(sentences, with_splits())
    for sentence in sentences:
        outcome = outcome_of(sentence)
        if sentence.simplified != (outcome.text if outcome else ""):
            Sentence.objects.filter(pk=sentence.pk).update(
                simplified=outcome.text if outcome else "",
                added_sentences=len(outcome.sentences) - 1 if outcome else 0,
                added_words=count_words(outcome.text) - count_words(sentence.analysis.text) if outcome else 0,
            )


def unapplied(sentence: Sentence) -> dict[int, str]:
    """Why a split that stands is not in the outcome as it was approved, by the split's id."""
    splits = list(sentence.splits.all())
    standing = [split for split in splits if standing_decision(split)]
    if len(splits) < 2 or not standing:
        return {}
    if wording := wording_by_hand(splits):
        others = (split for split in standing if (split.settled_verdict or {}).get("text") != wording)
        return {split.pk: "the sentence was reworded by hand, and that wording stands" for split in others}
    decisions = [decision for split in standing if (decision := standing_decision(split))]
    failures = rewrite(sentence.analysis, decisions).failures
    return {
        split.pk: failures[split.clause.pronoun] for split in standing if split.clause.pronoun in failures
    }
