from dataclasses import astuple
from datetime import timedelta

import pytest
from django.db.models import F

from scriptloom.annotation.alignment.questions import open_questions
from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.models import Track
from scriptloom.crowd.models import Assignment, Batch, LedgerEntry
from scriptloom.dashboard.overview.scenarios import scenario_rows
from scriptloom.engine.scripts import values
from tests.support.factories import make_asking_study, make_scenario, vote


def alignment_costs(project):
    return {row.scenario.name: astuple(row.alignment_cost) for row in scenario_rows(project)}


def test_before_any_answer_hours_are_projected_at_the_assumed_pace(project, scenario):
    make_asking_study(scenario, budget=11, check_share=0.2)

    answers = (3 + 10 * 3.5) / 0.8
    assert alignment_costs(project) == {"making tea": pytest.approx((0, 0, 0, answers * 20))}


def test_missing_esds_are_priced_at_the_batchs_reward_and_fee(project, scenario):
    collection = create_collection(project, "More", {scenario: 10})
    Batch.objects.create(pool=collection.pool, provider="prolific", reward=80, fee=20)

    (row,) = scenario_rows(project)

    assert (row.stage.label, astuple(row.esd_cost)) == ("Collecting ESDs", (0, 600, 0, 6 * 180))


def test_pay_and_time_are_shared_by_replies_and_the_rest_is_priced_by_real_visits(project, scenario):
    study = make_asking_study(scenario, check_share=0, terms={"assignment_size": 1})
    other = Track.objects.create(
        study=study, scenario=make_scenario(project, "other"), budget=1, state="asking"
    )
    open_questions(other, [values.ChosenQuestion(values.Question("other", "a", 2, "b"), "A test.")])
    vote(study, "2", "2", "2", "2")
    batch = Batch.objects.create(pool=study.pool, provider="prolific", reward=80, fee=20)
    Assignment.objects.update(
        batch=batch, state="finished", active_at=F("started_at") + timedelta(seconds=60)
    )
    LedgerEntry.objects.create(project=project, batch=batch, kind="paid", amount=160, fee=40)

    # Two of the four visits are paid so far, and "other" still needs two answers, at one a visit.
    assert alignment_costs(project) == {"making tea": (150, 300, 180, 180), "other": (50, 300, 60, 100)}
