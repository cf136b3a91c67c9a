import csv
import io
from dataclasses import astuple
from datetime import timedelta

import pytest
from django.db.models import F

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.coverage.exports import marks_csv, missing_csv, stories_csv
from scriptloom.coverage.missing_scenarios import add_missing, missing_scenarios, price_of_a_scenario
from scriptloom.coverage.results import Share, at_random, best_first, outcomes_of, results_of
from scriptloom.crowd.models import Assignment, Batch
from scriptloom.platform.errors import RefusedError
from tests.support.collecting import write_esd
from tests.support.factories import make_member, owner_of
from tests.support.stories import make_sample, make_scenarios, say


@pytest.fixture
def sample(project):
    """Covered by majority, covered by adjudication, not covered, disputed, and waiting."""
    tea, car = make_scenarios(project)
    sample = make_sample(project, ["=1+1"] * 5)
    sample.stories.update(suggestions=[tea.pk])
    owner = owner_of(project)
    members = [owner, make_member(project), make_member(project)]
    dog, dogs = {"missing": ["walking a dog"]}, {"missing": ["walk the dogs", "=skating"]}
    for verdicts in [
        [{"central": [tea]}, {"central": [tea]}, dog],
        [{"central": [tea]}, {"central": [car]}, {}],
        [dog, dogs, {}],
        [{"central": [tea]}, {"touched": [tea]}, {}],
        [{"central": [tea], "missing": ["too early"]}],
    ]:
        for member, verdict in zip(members, verdicts, strict=False):
            say(sample, member, **verdict)
    say(sample, owner, [car], ruling=True)
    return sample


def rows(text):
    return list(csv.reader(io.StringIO(text)))[1:]


def test_coverage_counts_settled_stories_by_how_they_were_settled(sample):
    results = results_of(outcomes_of(sample), 2)

    assert (results.covered, results.by_majority, results.by_adjudication) == (
        Share(2, 3),
        Share(1, 3),
        Share(1, 3),
    )
    assert results.covered.interval == pytest.approx((0.2077, 0.9385), abs=1e-4)
    assert results.after_disputes == (Share(2, 4), Share(3, 4))
    assert results.outside == Share(1, 2)
    # Of 12 verdicts 5 call something central, and three stories split two to one: 1 - 11 * 6 / 70.
    assert astuple(results.agreement["Covered or not"]) == pytest.approx((4, 0.25, 4 / 70))
    assert results.agreement["Touched"].unanimous == 0.75


def test_the_best_scenarios_come_first_and_a_story_counts_once():
    central = [[1], [1, 2], [1, 2], [3], []]

    assert best_first(central, 4) == [(0, 0), (1, 0.6), (2, 0.8), (4, 0.8)]


def test_random_scenarios_cover_the_mean_over_all_choices():
    curve = at_random([[1], [1, 2], []], 3)

    assert dict(curve) == pytest.approx({0: 0, 1: 1 / 3, 2: 5 / 9, 3: 2 / 3})


def test_missing_scenarios_are_grouped_and_listed_by_frequency(project, sample):
    assert [astuple(each) for each in missing_scenarios(project, outcomes_of(sample))] == [
        (["walking a dog", "walk the dogs"], 2, 1, None),
        (["=skating"], 1, 1, None),
    ]


def test_a_missing_scenario_is_added_once(project, sample):
    added = add_missing(sample, "walking a dog")

    assert add_missing(sample, "walk the dogs") == added
    assert missing_scenarios(project, outcomes_of(sample))[0].scenario_id == added.pk
    with pytest.raises(RefusedError, match="not among the missing"):
        add_missing(sample, "too early")


def test_a_scenario_is_priced_at_the_projects_own_pay_and_pace(project, scenario):
    assert astuple(price_of_a_scenario(project).writing) == (None, 25 * 180, False)
    collection = create_collection(project, "More", {scenario: 20})
    for number in range(10):
        write_esd(collection, f"W{number}")
    batch = Batch.objects.create(pool=collection.pool, provider="prolific", reward=80, fee=20)
    Assignment.objects.update(batch=batch, state="finished", active_at=F("started_at") + timedelta(minutes=2))

    assert astuple(price_of_a_scenario(project)) == ((2500, 25 * 120, True), (None, 560 * 20, False))


def test_exports_hold_the_decisions_and_no_formula(project, sample):
    assert sorted(row[1:] for row in rows(stories_csv(sample))) == [
        ["adjudicated", "1", "washing a car", "", "", "making tea", "'=1+1"],
        ["agreed", "0", "", "", "'=skating; walk the dogs; walking a dog", "making tea", "'=1+1"],
        ["agreed", "1", "making tea", "", "walking a dog", "making tea", "'=1+1"],
        ["disputed", "", "", "", "", "making tea", "'=1+1"],
        ["waiting", "", "", "", "", "making tea", "'=1+1"],
    ]
    assert rows(missing_csv(sample))[0] == ["walking a dog", "2", "1", "walk the dogs", "", "USD", "1.25"]
    marks = marks_csv(sample)
    assert [row[2:6] for row in rows(marks) if row[0] == "3"] == [
        ["annotator", "central", "making tea", "1"],
        ["annotator", "central", "washing a car", ""],
        ["annotator", "none", "", ""],
        ["adjudicator", "central", "washing a car", ""],
    ]
    assert "too early" not in marks
