"""Which of a document's splits go to reviewers, and in what order."""

import math

from django.db import transaction

from scriptloom.review.models import Case
from scriptloom.review.panels import add_cases, withdraw_cases
from scriptloom.simplification.documents import STEP, still_wanted
from scriptloom.simplification.models import Document, Question, Sentence, Split
from scriptloom.simplification.outcome import refresh_sentences

Route = Split.Route
PROPOSED = (Route.REVIEWED, Route.SAMPLED, Route.PASSED)
# A split with such a question keeps its case, so it can no longer pass without a review.
SEEN_BY_WORKERS = (
    Question.State.OPEN,
    Question.State.ACCEPTED,
    Question.State.REFUSED,
    Question.State.UNDECIDED,
)


def plan_reviews(document: Document) -> None:
    """Bring the cases into line with the document's settings. Safe to stop anywhere and run again."""
    proposed = document.splits.filter(route__in=PROPOSED)
    routes = _routes(document)
    stale = [
        pk
        for pk, route, case_id in proposed.order_by("pk").values_list("pk", "route", "case")
        if route != routes[pk] or (case_id is None) != (route == Route.PASSED)
    ]
    for start in range(0, len(stale), STEP):
        with transaction.atomic():
            if not still_wanted(document):
                return
            _reroute(document, {pk: routes[pk] for pk in stale[start : start + STEP]})


def _routes(document: Document) -> dict[int, Route]:
    proposed = document.splits.filter(route__in=PROPOSED).order_by("draw", "pk")
    routes = dict.fromkeys(proposed.values_list("pk", flat=True), Route.REVIEWED)
    if document.pass_above is not None:
        confident = list(proposed.filter(confidence__gte=document.pass_above).values_list("pk", flat=True))
        size = math.ceil(round(document.sample_share * len(confident), 6))
        routes |= dict.fromkeys(confident[:size], Route.SAMPLED)
        routes |= dict.fromkeys(confident[size:], Route.PASSED)
    return routes


def _reroute(document: Document, routes: dict[int, Route]) -> None:
    holders = Sentence.objects.filter(pk__in=Split.objects.filter(pk__in=routes).values("sentence"))
    sentences = list(holders.order_by("pk").select_for_update(no_key=True))
    splits = list(Split.objects.filter(pk__in=routes).order_by("pk"))
    unasked = [split for split in splits if routes[split.pk] != Route.PASSED and split.case_id is None]
    cases = add_cases(document.panel, [split.confidence for split in unasked])
    for split, case in zip(unasked, cases, strict=True):
        split.case = case
    Split.objects.bulk_update(unasked, ["case"])
    for route in PROPOSED:
        Split.objects.filter(pk__in=[pk for pk in routes if routes[pk] == route]).update(route=route)
    passing = Case.objects.filter(split__in=list(routes), split__route=Route.PASSED)
    withdraw_cases(passing.exclude(split__questions__state__in=SEEN_BY_WORKERS))
    refresh_sentences(sentences)
