import pytest
from django.urls import reverse

from scriptloom.annotation.models import Study
from scriptloom.clustering.models import Rehearsal
from scriptloom.crowd.models import Batch
from tests.support.factories import make_asking_study, make_project, make_scenario, owner_of, vote


@pytest.fixture
def study(scenario):
    return make_asking_study(
        scenario, [("a", 2, "b"), ("a", 4, "c")], budget=10, terms={"assignment_size": 1}
    )


def steer(client, study, **data):
    track = study.tracks.get()
    response = client.post(
        reverse("clustering:steer_track", args=[study.pool.project_id, track.pk]), data, follow=True
    )
    track.refresh_from_db()
    return track, [str(message) for message in response.context["messages"]]


def test_page_shows_how_far_the_round_is(owner_client, study):
    vote(study, "2", "2", "2", "3")

    page = owner_client.get(study.get_absolute_url()).text

    assert "1 of 10 questions" in page
    assert "This round: 1 of 2 closed, 2 answers wanted" in page


def test_study_pauses_resumes_and_stops_for_good(owner_client, project, study):
    states = []
    for action in ["pause", "resume", "stop", "resume"]:
        owner_client.post(reverse("clustering:steer_study", args=[project.pk, study.pk]), {"action": action})
        states.append(Study.objects.get().pool.state)

    assert states == ["paused", "open", "closed", "closed"]


def test_a_stale_page_cannot_close_a_later_round(owner_client, study):
    track, said = steer(owner_client, study, action="close", round=0)
    assert (track.state, said) == (
        "asking",
        ["That round had closed already, so the next one was left open."],
    )

    track, _ = steer(owner_client, study, action="close", round=1)
    assert (track.state, track.closing) == ("clustering", "researcher")


@pytest.mark.parametrize(("questions", "budget"), [("5", 15), ("-5", 10), ("many", 10), ("9" * 30, 10)])
def test_budget_grows_only_by_a_sensible_number(owner_client, study, questions, budget):
    track, _ = steer(owner_client, study, action="extend", questions=questions)

    assert track.budget == budget


@pytest.mark.parametrize(("method", "stops"), [("adaptive", True), ("paper", False)])
def test_adding_budget_says_what_is_left_and_whether_a_level_may_end_it(owner_client, study, method, stops):
    Study.objects.update(least_gain=0.01, options={"method": method})

    _, [said] = steer(owner_client, study, action="extend", questions=5)

    assert "has 13 questions for further rounds" in said
    assert ("may stop early" in said) == stops
    assert ("stops below a gain" in owner_client.get(study.get_absolute_url()).text) == stops


def test_simulated_workers_are_offered_and_called_only_in_a_rehearsal(client, study):
    rehearsed = make_asking_study(make_scenario(make_project(rehearsal=True), gold=True))
    data = {"errors_percent": 10, "clickers_percent": 30, "to_the_end": "on", "next": "//elsewhere.invalid/"}

    for each, offered in [(study, False), (rehearsed, True)]:
        client.force_login(owner_of(each.pool.project))
        assert ("Finish the round" in client.get(each.get_absolute_url()).text) == offered
        response = client.post(reverse("clustering:rehearse", args=[each.pool.project_id, each.pk]), data)
        assert response.url == each.get_absolute_url()

    stored = Rehearsal.objects.values_list("study", "error_rate", "clicker_share", "to_the_end")
    assert list(stored) == [(rehearsed.pk, 0.1, 0.3, True)]


def test_simulated_workers_are_no_paid_batch(owner_client, project, study):
    Batch.objects.create(pool=study.pool, provider="simulated")

    for url in [study.get_absolute_url(), reverse("crowd:money", args=[project.pk])]:
        assert list(owner_client.get(url).context["batches"]) == []
