import pytest
from django.urls import reverse

from scriptloom.annotation.alignment.checks import propose_checks
from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.models import Question, Study
from scriptloom.clustering.models import Rehearsal
from scriptloom.crowd.models import Batch
from scriptloom.engine.scripts import values
from tests.support.factories import TEA, make_asking_study, make_project, make_scenario, owner_of, vote


@pytest.fixture
def study(scenario):
    return make_asking_study(
        scenario, [("a", 2, "b"), ("a", 4, "c")], budget=10, terms={"assignment_size": 1}
    )


def defaults(response, *forms):
    """What a browser sends for these forms when nothing is touched."""
    fields = [field for name in forms for field in response.context[name]]
    return {field.name: field.value() for field in fields if field.value() is not None}


def set_up(client, project, **changes):
    url = reverse("dashboard:new_study", args=[project.pk])
    data = defaults(client.get(url), "scenarios", "method", "rules", "terms")
    return client.post(url, data | changes)


def steer(client, study, **data):
    track = study.tracks.get()
    response = client.post(
        reverse("dashboard:steer_track", args=[study.pool.project_id, track.pk]), data, follow=True
    )
    track.refresh_from_db()
    return track, [str(message) for message in response.context["messages"]]


def test_untouched_form_starts_a_study_with_the_defaults_and_leads_to_the_checks(
    owner_client, project, scenario
):
    response = set_up(owner_client, project)

    study, fresh = Study.objects.get(), Study()
    assert response.url == reverse("dashboard:checks", args=[project.pk, study.pk])
    assert list(study.tracks.values_list("scenario", "budget", "state")) == [(scenario.pk, 160, "clustering")]
    for name in ["options", "round_size", "check_share", "accuracy_bar", "idle_seconds", "straggler_seconds"]:
        assert getattr(study, name) == getattr(fresh, name)


def test_options_reach_the_study_in_its_own_units(owner_client, project, scenario):
    chosen = {"method": "paper", "clustering": "spectral", "outlier_share": 0, "seed": 7}
    set_up(
        owner_client,
        project,
        **chosen,
        check_share=0,
        idle_minutes=5,
        stop_when_still="on",
        assignment_size=12,
    )

    study = Study.objects.get()
    assert study.options == chosen
    assert (study.check_share, study.idle_seconds, study.stop_when_still) == (0, 300, True)
    assert study.pool.assignment_size == 12


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"scenarios": []}, "Choose at least one scenario."),
        ({"budget": 0}, "greater than or equal to 1"),
        ({"clustering": "spectral"}, "belongs to the paper method"),
        ({"check_share": 90}, "less than or equal to 50"),
    ],
)
def test_bad_set_up_names_the_cause_and_keeps_what_was_typed(owner_client, project, scenario, change, words):
    response = set_up(owner_client, project, title="My own title", **change)

    assert words in response.text
    assert 'value="My own title"' in response.text
    assert not Study.objects.exists()


def test_only_free_scenarios_of_this_project_with_two_esds_can_be_chosen(owner_client, project, study):
    make_scenario(project, "free")
    single = make_scenario(project, "single", {"a": TEA["a"]})

    for barred in [study.tracks.get().scenario, single, make_scenario(make_project())]:
        assert "cannot be chosen" in set_up(owner_client, project, scenarios=[barred.pk]).text
    assert Study.objects.count() == 1


def test_study_waits_only_for_the_scenarios_that_are_being_collected(owner_client, project, scenario):
    empty = make_scenario(project, "to be collected", {})
    create_collection(project, "More", {empty: 5})

    assert "needs at least 2 ESDs" in set_up(owner_client, project, scenarios=[empty.pk], wait="").text
    set_up(owner_client, project, scenarios=[scenario.pk, empty.pk])

    tracks = Study.objects.get().tracks.values_list("scenario", "state")
    assert dict(tracks) == {scenario.pk: "clustering", empty.pk: "waiting"}


def test_terms_can_be_edited_later(owner_client, project, study):
    url = reverse("dashboard:study_terms", args=[project.pk, study.pk])
    data = defaults(owner_client.get(url), "rules", "terms")

    owner_client.post(url, data | {"title": "Renamed", "accuracy_bar": 70, "lease_minutes": 3})

    study = Study.objects.get()
    assert (study.pool.title, study.accuracy_bar, study.pool.lease_seconds) == ("Renamed", 0.7, 180)


def test_page_shows_how_far_the_round_is(owner_client, study):
    vote(study, "2", "2", "2", "3")

    page = owner_client.get(study.get_absolute_url()).text

    assert "1 of 10 questions" in page
    assert "This round: 1 of 2 closed, 2 answers wanted" in page


def test_study_pauses_resumes_and_stops_for_good(owner_client, project, study):
    states = []
    for action in ["pause", "resume", "stop", "resume"]:
        owner_client.post(reverse("dashboard:steer_study", args=[project.pk, study.pk]), {"action": action})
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


def test_checks_come_one_at_a_time_and_a_decision_can_be_changed(owner_client, project, study):
    cases = [
        (values.Question("making tea", "a", 1, "b"), "1"),
        (values.Question("making tea", "a", 5, "b"), "5"),
    ]
    propose_checks(study.tracks.get(), cases)
    first, second = Question.objects.filter(state="check").order_by("pk")

    def decide(case, action):
        url = reverse("dashboard:decide_check", args=[project.pk, study.pk, case.pk])
        return owner_client.post(url, {"action": action}, follow=True)

    assert decide(first, "withdraw").context["case"] == second
    assert "1 check question is ready" in decide(second, "confirm").text
    assert "2 check questions are ready" in decide(first, "confirm").text


def test_a_dozen_confirmed_checks_are_enough_and_a_refused_one_is_replaced(owner_client, project, study):
    places = [(step, target) for step in range(1, 6) for target in "abc"]
    cases = [(values.Question("making tea", "d", step, target), "1") for step, target in places]
    propose_checks(study.tracks.get(), cases)
    page = owner_client.get(reverse("dashboard:checks", args=[project.pk, study.pk]))
    assert page.context["case_count"] == 12

    for action in ["withdraw", *["confirm"] * 12]:
        url = reverse("dashboard:decide_check", args=[project.pk, study.pk, page.context["case"].pk])
        page = owner_client.post(url, {"action": action}, follow=True)

    assert "12 check questions are ready" in page.text
    assert owner_client.get(project.get_absolute_url()).context["concerns"] == []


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
