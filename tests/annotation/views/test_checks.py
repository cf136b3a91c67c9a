import pytest
from django.urls import reverse

from scriptloom.annotation.alignment.checks import propose_checks
from scriptloom.annotation.models import Question
from scriptloom.engine.scripts import values
from tests.support.factories import make_asking_study


@pytest.fixture
def study(scenario):
    return make_asking_study(
        scenario, [("a", 2, "b"), ("a", 4, "c")], budget=10, terms={"assignment_size": 1}
    )


def test_checks_come_one_at_a_time_and_a_decision_can_be_changed(owner_client, project, study):
    cases = [
        (values.Question("making tea", "a", 1, "b"), "1"),
        (values.Question("making tea", "a", 5, "b"), "5"),
    ]
    propose_checks(study.tracks.get(), cases)
    first, second = Question.objects.filter(state="check").order_by("pk")

    def decide(case, action):
        url = reverse("annotation:decide_check", args=[project.pk, study.pk, case.pk])
        return owner_client.post(url, {"action": action}, follow=True)

    assert decide(first, "withdraw").context["case"] == second
    assert "1 check question is ready" in decide(second, "confirm").text
    assert "2 check questions are ready" in decide(first, "confirm").text


def test_a_dozen_confirmed_checks_are_enough_and_a_refused_one_is_replaced(owner_client, project, study):
    places = [(step, target) for step in range(1, 6) for target in "abc"]
    cases = [(values.Question("making tea", "d", step, target), "1") for step, target in places]
    propose_checks(study.tracks.get(), cases)
    page = owner_client.get(reverse("annotation:checks", args=[project.pk, study.pk]))
    assert page.context["case_count"] == 12

    for action in ["withdraw", *["confirm"] * 12]:
        url = reverse("annotation:decide_check", args=[project.pk, study.pk, page.context["case"].pk])
        page = owner_client.post(url, {"action": action}, follow=True)

    assert "12 check questions are ready" in page.text
    assert owner_client.get(project.get_absolute_url()).context["concerns"] == []
