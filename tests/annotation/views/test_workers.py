import pytest
from django.urls import reverse

from scriptloom.annotation.models import Answer
from tests.support.factories import answer_page, make_asking_study, visit


@pytest.fixture
def workers(scenario):
    """Three who agree, and one who does not."""
    pool = make_asking_study(scenario).pool
    visits = {name: visit(pool, name) for name in "ABCD"}
    for name, choice in zip("ABCD", "2422", strict=True):
        answer_page(visits[name], choice)
    return {name: assignment.worker for name, assignment in visits.items()}


def listed(client, project, **query):
    rows = client.get(reverse("annotation:workers", args=[project.pk]), query).context["rows"]
    return [(worker.external_id, row.figures.agreement) for worker, row in rows]


def test_sorting_by_agreement_puts_the_dissenter_first(owner_client, project, workers):
    assert listed(owner_client, project, order="agreement")[:2] == [("B", 0), ("A", 2 / 3)]


def test_workers_page_shows_each_answer_in_words_with_its_outcome(owner_client, project, workers):
    response = owner_client.get(reverse("annotation:worker", args=[project.pk, workers["B"].pk]))

    assert [row[1:] for row in response.context["answers"]] == [("add milk", ("Outvoted", "warn"))]


def test_exclusion_sets_answers_aside_and_can_be_undone(owner_client, project, workers):
    worker = workers["A"]

    owner_client.post(reverse("annotation:exclude_worker", args=[project.pk, worker.pk]))
    assert Answer.objects.get(worker=worker).state == "set aside"
    assert listed(owner_client, project, excluded="on") == [("A", 2 / 3)]

    owner_client.post(reverse("annotation:readmit_worker", args=[project.pk, worker.pk]))
    assert Answer.objects.get(worker=worker).state == "counted"
    assert listed(owner_client, project, excluded="on") == []


def test_worker_is_found_by_pseudonym_or_by_own_id(owner_client, project, workers):
    def find(name):
        return owner_client.post(reverse("annotation:find_worker", args=[project.pk]), {"name": name}).url

    assert (
        find(" C ")
        == find(workers["C"].pseudonym)
        == reverse("annotation:worker", args=[project.pk, workers["C"].pk])
    )
    assert find("nobody") == reverse("annotation:workers", args=[project.pk])


def test_a_workers_agreement_says_how_many_answers_it_rests_on(owner_client, project, workers):
    everyone = owner_client.get(reverse("annotation:workers", args=[project.pk])).text
    one = owner_client.get(reverse("annotation:worker", args=[project.pk, workers["A"].pk])).text

    assert '67% <span class="muted small">of 3</span>' in everyone
    assert "Most questions have one answer" not in everyone
    assert "67% <small>2 of 3</small>" in one


def test_a_single_answer_is_counted_and_waits_for_nothing(owner_client, project, scenario):
    assignment = visit(make_asking_study(scenario, options={"votes": "single"}).pool, "A")
    answer_page(assignment, "2")

    everyone = owner_client.get(reverse("annotation:workers", args=[project.pk]))
    one = owner_client.get(reverse("annotation:worker", args=[project.pk, assignment.worker_id]))

    assert "Most questions have one answer" in everyone.text
    assert [row[2] for row in one.context["answers"]] == [("Counted", "")]
