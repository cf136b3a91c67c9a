"""What a document's reviews say about the engine."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.db.models import Count, Sum

from scriptloom.engine.clauses.constructions.kinds import LABELS
from scriptloom.engine.reliability import krippendorff_alpha, wilson_interval
from scriptloom.review.agreement import agreement_on
from scriptloom.review.models import Case, Panel
from scriptloom.review.panels import verdicts_by_case
from scriptloom.simplification.models import Document, Sentence, Split
from scriptloom.simplification.review_plan import PROPOSED
from scriptloom.simplification.verdicts import ACCEPTED, CORRECTED, REFUSED, effect, faults

Route = Split.Route
_BAND_EDGES = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 1)


@dataclass(frozen=True, slots=True)
class Tally:
    """Settled verdicts on some proposed splits. A share is of those settled, and None if there is none."""

    proposed: int
    accepted: int
    corrected: int
    refused: int

    @property
    def settled(self) -> int:
        return self.accepted + self.corrected + self.refused

    @property
    def shares(self) -> dict[str, float | None]:
        counts = {ACCEPTED: self.accepted, CORRECTED: self.corrected, REFUSED: self.refused}
        return {word: count / self.settled if self.settled else None for word, count in counts.items()}


@dataclass(frozen=True, slots=True)
class Band:
    low: float
    high: float
    tally: Tally


@dataclass(frozen=True, slots=True)
class Accuracy:
    """The share of all proposed splits that are right as proposed, with a 95% interval."""

    share: float
    low: float
    high: float
    # The reviewed random sample, and the unreviewed splits that are estimated from it. If `unseen` is 0, the
    # share is exact.
    sampled: int
    unseen: int
    expected_faults: float


@dataclass(frozen=True, slots=True)
class Figures:
    tally: Tally
    bands: list[Band]
    # By the kind's label, for the kinds that have a proposed split.
    kinds: dict[str, Tally]
    # Each kind of error with its count and its share of the settled splits, commonest first.
    faults: list[tuple[str, int, float]]
    accuracy: Accuracy | None
    passed: int
    held_back: int
    missed: int
    sentences_after: int
    length_before: float | None
    length_after: float | None
    # Of the clauses with several reviews, the share on which all had the same effect.
    unanimous: float | None
    # Krippendorff's alpha over accepted, corrected and refused. Antecedents and ends are left out: they
    # differ from clause to clause, so they cannot serve as categories.
    alpha: float | None


def figures_of(document: Document) -> Figures:
    splits = document.splits.all()
    groups = splits.values_list("kind", "route", "confidence", "case__decision__verdict").annotate(
        Count("pk")
    )
    by_kind: dict[str, Counter[str | None]] = {kind: Counter() for kind in LABELS}
    by_route: dict[str, Counter[str | None]] = {route: Counter() for route in Route.values}
    by_band: dict[tuple[float, float], Counter[str | None]] = {
        band: Counter() for band in pairwise(_BAND_EDGES)
    }
    for kind, route, confidence, word, count in groups:
        by_route[route][word] += count
        if route in PROPOSED:
            by_kind[kind][word] += count
            by_band[max(band for band in by_band if band[0] <= confidence)][word] += count
    tallies = {route: _tally(words) for route, words in by_route.items()}
    tally = _tally(sum(by_band.values(), Counter()))
    added = Sentence.objects.filter(paragraph__document=document).aggregate(
        sentences=Sum("added_sentences", default=0), words=Sum("added_words", default=0)
    )
    sentences_after = document.sentence_count + added["sentences"]
    unanimous, alpha = _agreement(document.panel)
    return Figures(
        tally=tally,
        bands=[Band(*band, _tally(words)) for band, words in by_band.items() if words],
        kinds={label: _tally(by_kind[kind]) for kind, label in LABELS.items() if by_kind[kind]},
        faults=[(fault, count, count / tally.settled) for fault, count in _faults(document)],
        accuracy=estimate_accuracy(*(tallies[route] for route in PROPOSED)),
        passed=splits.filter(route=Route.PASSED, case=None).count(),
        held_back=tallies[Route.HELD_BACK].proposed,
        missed=tallies[Route.MISSED].accepted + tallies[Route.MISSED].corrected,
        sentences_after=sentences_after,
        length_before=document.word_count / document.sentence_count if document.sentence_count else None,
        length_after=(document.word_count + added["words"]) / sentences_after if sentences_after else None,
        unanimous=unanimous,
        alpha=alpha,
    )


def estimate_accuracy(reviewed: Tally, sampled: Tally, passed: Tally) -> Accuracy | None:
    """Every verdict counts as it is. The random share stands in for the splits that passed and have none.

    None until all that was asked for is settled: the least certain come first and disputes last, so any
    earlier figure would lean one way.
    """
    asked = reviewed.proposed + sampled.proposed
    total, unseen = asked + passed.proposed, passed.proposed - passed.settled
    if not total or reviewed.settled + sampled.settled < asked or (unseen and not sampled.proposed):
        return None
    right = reviewed.accepted + sampled.accepted + passed.accepted
    if not unseen:
        return Accuracy(right / total, right / total, right / total, sampled.proposed, 0, 0)
    rate = sampled.accepted / sampled.proposed
    low, high = wilson_interval(sampled.accepted, sampled.proposed)
    share, low, high = ((right + each * unseen) / total for each in (rate, low, high))
    return Accuracy(share, low, high, sampled.proposed, unseen, (1 - rate) * unseen)


def _agreement(panel: Panel) -> tuple[float | None, float | None]:
    """The unanimous share, and alpha. Agreed cases are unanimous, so they are counted and not read."""
    if panel.reviews_wanted == 1:
        return None, None
    # A case that workers accepted has no member's review.
    agreed = panel.cases.filter(state=Case.State.AGREED, task__filled__gt=0).values_list("decision__verdict")
    words = [
        unit
        for word, count in agreed.annotate(count=Count("pk"))
        for unit in [[word] * panel.reviews_wanted] * count
    ]
    others = verdicts_by_case(panel, agreed=False).values()
    rest = agreement_on(others, effect)
    cases = len(words) + rest.cases
    unanimous = (len(words) + rest.cases * (rest.unanimous or 0)) / cases if cases else None
    return unanimous, krippendorff_alpha([*words, *([each["verdict"] for each in case] for case in others)])


def _tally(words: Counter[str | None]) -> Tally:
    return Tally(words.total(), words[ACCEPTED], words[CORRECTED], words[REFUSED])


def _faults(document: Document) -> Sequence[tuple[str, int]]:
    faulty = document.splits.filter(route__in=PROPOSED, case__decision__verdict__in=[CORRECTED, REFUSED])
    pairs = faulty.order_by("pk").values_list("case__decision", "stored_clause")
    return Counter(
        fault for verdict, clause in pairs if verdict for fault in faults(verdict, clause)
    ).most_common()
