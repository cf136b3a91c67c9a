import pytest
from django.utils import timezone

from scriptloom.crowd.models import Batch
from scriptloom.crowd.pools import NoWork, link_batch, why_no_entry
from scriptloom.crowd.terms import TermsForm, change_terms
from scriptloom.crowd.workers import recognise_worker
from scriptloom.platform.errors import RefusedError
from tests.support.factories import make_asking_study, make_project, make_scenario


@pytest.fixture
def pool(db):
    return make_asking_study(make_scenario(make_project(rehearsal=True))).pool


def save(pool, **changes):
    data = {"assignment_size": 30, "assignment_minutes": 60, "lease_minutes": 10} | changes
    form = TermsForm(data, project=pool.project, pool=pool)
    assert form.is_valid(), form.errors
    change_terms(pool, form.terms())


def refusal(pool, worker_id, provider="link"):
    return why_no_entry(link_batch(pool), recognise_worker(pool.project, provider, worker_id))


def test_allowed_ids_add_up_until_they_are_forgotten(pool):
    save(pool, allowed_ids=" A1\r\nA2, A3\n")
    save(pool, allowed_ids="A4")
    assert [refusal(pool, name) for name in ["A1", "A3", "A4", "B"]] == [
        None,
        None,
        None,
        NoWork.NOT_ELIGIBLE,
    ]

    save(pool, clear_allowed_ids="on")
    assert refusal(pool, "B") is None


def test_allowed_ids_do_not_keep_simulated_workers_out(pool):
    save(pool, allowed_ids="A1")

    assert refusal(pool, "1-1", "simulated") is None


def test_a_visit_cannot_grow_under_a_live_paid_batch(pool):
    Batch.objects.create(pool=pool, provider="prolific", reward=100, due_at=timezone.now())
    save(pool, instructions="Take your time.")

    with pytest.raises(RefusedError, match="promised its reward"):
        save(pool, assignment_size=60)
    assert (pool.assignment_size, pool.instructions) == (30, "Take your time.")
