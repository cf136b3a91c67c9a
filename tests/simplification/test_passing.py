from itertools import combinations
from statistics import mean

import pytest

from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.documents import change_passing, delete_document, request_reanalysis
from scriptloom.simplification.exports import simplified_text
from scriptloom.simplification.figures import Tally, estimate_accuracy, figures_of
from scriptloom.simplification.reviews import accept, next_split, refuse
from tests.support.documents import SINGERS, make_document
from tests.support.jobs import run_jobs


@pytest.fixture
def singers(project):
    """Four doubtful splits, and eight confident ones of which two are drawn."""
    document = make_document(project, SINGERS)
    ids = list(document.splits.order_by("pk").values_list("pk", flat=True))
    document.splits.filter(pk__in=ids[:4]).update(confidence=0.4)
    document.splits.filter(pk__in=ids[4:]).update(confidence=0.9)
    change_passing(document, 0.9, 0.25)
    run_jobs()
    return document


def splits_in(text):
    return text.count(" lives in Leeds.")


def test_confident_splits_pass_but_for_a_random_share(singers):
    routes = list(singers.splits.filter(confidence=0.9).order_by("draw").values_list("route", flat=True))

    assert routes == ["sampled"] * 2 + ["passed"] * 6
    assert singers.panel.cases.count() == 6
    assert [splits_in(simplified_text(singers, passed=passed)) for passed in (True, False)] == [6, 0]


def test_the_random_share_stands_in_for_those_that_passed(singers, reviewer):
    sampled = list(singers.splits.filter(route="sampled"))
    while split := next_split(singers, reviewer):
        assert figures_of(singers).accuracy is None
        if split == sampled[0]:
            accept(split, reviewer)
        else:
            refuse(split, reviewer, "meaning")

    figures = figures_of(singers)
    accuracy = figures.accuracy
    assert figures.tally.shares == {"accepted": 1 / 6, "mended": 0, "refused": 5 / 6}
    assert (accuracy.share, accuracy.expected_faults) == (4 / 12, 3)
    assert (accuracy.low, accuracy.high) == pytest.approx((0.1306, 0.5361), abs=1e-4)
    assert [(band.low, band.tally) for band in figures.bands] == [
        (0, Tally(4, 0, 0, 4)),
        (0.9, Tally(8, 1, 0, 1)),
    ]


def test_the_estimate_is_unbiased_over_all_possible_samples():
    confident = [True] * 7 + [False] * 3
    estimates = [
        estimate_accuracy(Tally(5, 1, 2, 2), Tally(3, sum(drawn), 3 - sum(drawn), 0), Tally(7, 0, 0, 0)).share
        for drawn in combinations(confident, 3)
    ]
    assert mean(estimates) == pytest.approx((1 + 7) / 15)


def test_verdicts_survive_a_change_of_the_confidence(singers, reviewer):
    while split := next_split(singers, reviewer):
        refuse(split, reviewer, "meaning")

    change_passing(singers, 0, 0.01)
    run_jobs()
    assert (splits_in(simplified_text(singers)), figures_of(singers).tally.refused) == (6, 6)

    change_passing(singers, None, 0.2)
    run_jobs()
    assert (simplified_text(singers), singers.panel.cases.count()) == (SINGERS, 12)


def test_verdicts_on_splits_that_passed_count_as_they_are():
    accuracy = estimate_accuracy(Tally(0, 0, 0, 0), Tally(2, 2, 0, 0), Tally(8, 1, 0, 4))
    assert (accuracy.share, accuracy.high, accuracy.unseen) == pytest.approx((0.6, 0.6, 3))

    exact = estimate_accuracy(Tally(0, 0, 0, 0), Tally(2, 2, 0, 0), Tally(8, 4, 0, 4))
    assert (exact.low, exact.high, exact.unseen) == (0.6, 0.6, 0)


@pytest.mark.parametrize("cleared_away", [False, True])
def test_a_document_that_another_researcher_has_just_deleted_is_not_changed(project, cleared_away):
    document = make_document(project, SINGERS)
    delete_document(project.documents.get())
    if cleared_away:
        run_jobs()

    with pytest.raises(RefusedError, match="has been deleted"):
        change_passing(document, 0.5, 0.5)
    with pytest.raises(RefusedError, match="has been deleted"):
        request_reanalysis(document, ["relative"])
