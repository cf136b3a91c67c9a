import json

import pytest

from scriptloom.annotation.models import Answer
from scriptloom.crowd.models import LedgerEntry, Worker
from scriptloom.crowd.pools import link_batch
from scriptloom.crowd.workers import exclude_worker
from scriptloom.dashboard.exports import export_report, study_report
from tests.support.factories import make_asking_study, vote


@pytest.fixture
def study(scenario):
    """One link, one question that stays unsettled, and one that is open."""
    study = make_asking_study(scenario, [("a", 2, "b"), ("c", 1, "d"), ("a", 1, "c")], options={"seed": 3})
    vote(study, "2", "2", "2", "1", "3", "none")
    return study


def test_the_report_counts_questions_answers_and_agreement(study):
    report = study_report(study)

    questions = {"asked": 3, "links": 1, "no_match": 0, "unsettled": 1, "open": 1, "adjudicated": 0}
    assert report["counts"]["questions"] == questions | {"single": 0}
    assert report["counts"]["answers"] == {"all": 6, "counted": 6, "late": 0, "check": 0, "set_aside": 0}
    # Observed disagreement 3/6 against an expected 24/30.
    assert report["agreement"] == {
        "krippendorff_alpha": pytest.approx(0.375),
        "questions_answered": 2,
        "questions_compared": 2,
        "accepted_share": 0.5,
        "check_accuracy": None,
    }
    assert (report["settings"]["seed"], report["settings"]["round_size"], report["finished"]) == (
        3,
        40,
        False,
    )


def test_exclusions_are_listed_by_pseudonym(study, scenario):
    worker = Answer.objects.get(choice="none").worker
    exclude_worker(worker, Worker.Exclusion.RESEARCHER)
    scenario.esds.filter(name="d").update(excluded=True)

    content = export_report(study).content.decode()

    assert json.loads(content)["exclusions"] == {
        "workers": [
            {
                "worker": worker.pseudonym,
                "reason": "Excluded by a researcher",
                "answers": 1,
                "check_accuracy": None,
            }
        ],
        "esds": [{"scenario": "making tea", "esd": "d"}],
    }
    assert worker.external_id not in content


def test_cost_has_the_ledgers_money_and_only_peoples_time(study, project):
    for kind, amount in (("committed", 300), ("paid", 100)):
        LedgerEntry.objects.create(
            project=project, batch=link_batch(study.pool), kind=kind, amount=amount, fee=20
        )
    Answer.objects.update(seconds=10)
    Worker.objects.filter(answers__choice="none").update(provider="simulated")

    cost = study_report(study)["cost"]

    assert cost == {
        "currency": "USD",
        "paid": 120,
        "committed": 320,
        "worker_seconds": 50,
        "median_seconds": 10,
    }
