"""What becomes of a sentence, given the verdicts on its splits so far.

A wording by hand replaces the whole sentence, but later verdicts still count. A split accepted later is
made within the wording, and a later refusal of a split that the wording makes sets the wording aside.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Max, Prefetch, prefetch_related_objects

from scriptloom.engine.clauses.rewrite.sentences import Rewrite
from scriptloom.engine.clauses.segmentation import segment
from scriptloom.engine.clauses.summary import count_words
from scriptloom.engine.clauses.values import Analysis, Decision, Span
from scriptloom.review.models import Review
from scriptloom.simplification.models import Sentence, Split
from scriptloom.simplification.originals import obstacles_to
from scriptloom.simplification.rewrites import leaves_unsplit, merged, rewrite_splits
from scriptloom.simplification.verdicts import REFUSED, decision_in

REWORDED = "the sentence was reworded by hand, and that wording stands"
SET_ASIDE = "this wording makes a split that was refused later"
NO_MERGE = "the sentence was reworded by hand just where this split would change it"


@dataclass(frozen=True, slots=True)
class Standing:
    """What has been settled for a split. With no `decision`, it was refused."""

    split: Split
    decision: Decision | None
    wording: str | None = None


def with_splits(lookup: str = "splits") -> "Prefetch[str]":
    return Prefetch(lookup, Split.objects.select_related("case").order_by("pronoun_start"))


def standings_of(splits: Sequence[Split], *, passed: bool = True) -> list[Standing]:
    """Oldest first, where that matters. With `passed=False`, splits that nobody reviewed are left out."""
    standings = []
    for split in splits:
        if verdict := split.settled_verdict:
            decision = None if verdict["verdict"] == REFUSED else decision_in(verdict, split.clause)
            standings.append(Standing(split, decision, verdict["text"]))
        elif passed and split.status == Split.Route.PASSED:
            standings.append(Standing(split, split.clause.decision))
    if len(standings) > 1 and any(each.wording for each in standings):
        reviews = Review.objects.filter(case__split__in=splits, counts=True)
        latest = dict(reviews.values_list("case__split").annotate(Max("pk")))
        standings.sort(key=lambda each: latest.get(each.split.pk, 0))
    return standings


def outcome(analysis: Analysis, standings: Sequence[Standing]) -> Rewrite:
    """Its `failures` say why a split that stands is not in the text as it was approved."""
    failures: dict[Span, str] = {}
    for index, standing in reversed(list(enumerate(standings))):
        if wording := standing.wording:
            refused = (each.split for each in standings[index:] if not each.decision)
            if all(leaves_unsplit(wording, analysis, split) for split in refused):
                earlier, later = standings[: index + 1], standings[index + 1 :]
                return _with_failures(_reworded(analysis, wording, earlier, later), failures)
            failures[standing.split.clause.pronoun] = SET_ASIDE
    decisions = {each.split: each.decision for each in standings if each.decision and not each.wording}
    if not decisions:
        return Rewrite(analysis.text, (analysis.text,), failures)
    return _with_failures(rewrite_splits(analysis, decisions), failures)


def _with_failures(rewrite: Rewrite, failures: dict[Span, str]) -> Rewrite:
    return Rewrite(rewrite.text, rewrite.sentences, {**rewrite.failures, **failures})


def _reworded(
    analysis: Analysis, wording: str, earlier: Sequence[Standing], later: Sequence[Standing]
) -> Rewrite:
    """`earlier` ends with the split that has the wording."""
    failures = {
        each.split.clause.pronoun: REWORDED
        for each in earlier[:-1]
        if each.decision and (each.wording or leaves_unsplit(wording, analysis, each.split))
    }
    made = {
        each.split: each.decision
        for each in (*earlier, *later)
        if each.decision and not leaves_unsplit(wording, analysis, each.split)
    }
    for each in later:
        if not each.decision or each.wording or each.split in made:
            continue
        pronoun, more = each.split.clause.pronoun, made | {each.split: each.decision}
        before, after = rewrite_splits(analysis, made), rewrite_splits(analysis, more)
        if pronoun in after.failures:
            failures[pronoun] = after.failures[pronoun]
        elif text := merged(before.text, wording, after.text):
            wording, made = text, more
        else:
            failures[pronoun] = NO_MERGE
    return Rewrite(wording, tuple(part.text for part in segment(wording)), failures)


def outcome_of(sentence: Sentence, *, passed: bool = True) -> Rewrite | None:
    """None if the sentence stays."""
    standings = standings_of(list(sentence.splits.all()), passed=passed)
    rewritten = outcome(sentence.analysis, standings) if standings else None
    return rewritten if rewritten and rewritten.text != sentence.analysis.text else None


def refresh_sentences(sentences: Sequence[Sentence]) -> None:
    """Store the outcome of a document's locked sentences. Pages, figures and exports all read it."""
    prefetch_related_objects(sentences, with_splits())
    outcomes = {sentence: rewritten for sentence in sentences if (rewritten := outcome_of(sentence))}
    obstacles = obstacles_to({sentence: rewritten.text for sentence, rewritten in outcomes.items()})
    for sentence in sentences:
        obstacle = obstacles.get(sentence, "")
        made = None if obstacle else outcomes.get(sentence)
        if (sentence.simplified, sentence.obstacle) != (made.text if made else "", obstacle):
            Sentence.objects.filter(pk=sentence.pk).update(
                simplified=made.text if made else "",
                obstacle=obstacle,
                added_sentences=len(made.sentences) - 1 if made else 0,
                added_words=count_words(made.text) - count_words(sentence.analysis.text) if made else 0,
            )


def unapplied(sentence: Sentence) -> dict[int, str]:
    """Why a split that stands is not in the text as it was approved, by the split's id."""
    splits = list(sentence.splits.all())
    standings = standings_of(splits)
    if sentence.obstacle:
        return {each.split.pk: sentence.obstacle for each in standings if each.decision}
    if len(splits) < 2 or not standings:
        return {}
    failures = outcome(sentence.analysis, standings).failures
    return {split.pk: failures[split.clause.pronoun] for split in splits if split.clause.pronoun in failures}
