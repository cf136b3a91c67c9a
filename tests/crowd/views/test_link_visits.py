import pytest
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.assignments import expire_assignments, finish_assignment
from scriptloom.crowd.models import Assignment
from tests.support.factories import (
    answer_page,
    make_asking_study,
    make_member,
    make_project,
    make_scenario,
    visit,
)


@pytest.fixture
def visits(scenario):
    """One that was finished, one that was cut off after an answer, and one in which nothing was done."""
    pool = make_asking_study(scenario).pool
    finished, cut_off, idle = (visit(pool, name) for name in ("ann@example.org", "bo", "cy"))
    for assignment in (finished, cut_off):
        answer_page(assignment, "2")
    finish_assignment(finished)
    Assignment.objects.filter(state="working").update(deadline=timezone.now())
    expire_assignments()
    return finished, cut_off, idle


@pytest.fixture
def url(project):
    return reverse("crowd:link_visits", args=[project.pk])


def test_those_who_finished_or_were_cut_off_are_listed_until_they_are_paid(owner_client, url, visits):
    finished, cut_off, _ = visits
    page = owner_client.get(url)
    assert [(row, row.cut_off) for row in page.context["visits"]] == [(cut_off, True), (finished, False)]
    assert "ann@example.org" in page.text

    first, second = (owner_client.post(f"{url}paid/", {"chosen": finished.pk}, follow=True) for _ in range(2))

    assert list(first.context["visits"]) == [cut_off]
    assert "1 had been marked as paid already" in second.text


def test_codes_are_told_from_unearned_foreign_and_shared_ones(owner_client, url, visits):
    finished, _, idle = visits
    foreign = visit(make_asking_study(make_scenario(make_project())).pool, "ann@example.org")
    finish_assignment(foreign)

    codes = f" {finished.code.lower()},\r\n{idle.code}; {foreign.code}\t{finished.code}"
    check = owner_client.post(url, {"codes": codes}, follow=True).context["check"]

    assert list(check.visits) == [finished]
    assert (check.unknown, check.repeated) == ([idle.code, foreign.code], [finished.code])


def test_only_an_owner_sees_ids_and_marks_visits(client, project, url, visits):
    client.force_login(make_member(project))

    page, marking = client.get(url), client.post(f"{url}paid/", {"chosen": visits[0].pk})

    assert (visits[0].code in page.text, "ann@example.org" in page.text) == (True, False)
    assert marking.status_code == 403
