import re
from pathlib import Path

import pytest
from django.urls import reverse

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.models import Study, Track
from tests.support.factories import TEA, make_asking_study, make_project, make_scenario, vote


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
    url = reverse("annotation:new_study", args=[project.pk])
    data = defaults(client.get(url), "scenarios", "method", "rules", "terms")
    return client.post(url, data | changes)


def test_untouched_form_starts_a_study_with_the_defaults_and_leads_to_the_checks(
    owner_client, project, scenario
):
    response = set_up(owner_client, project)

    study, fresh = Study.objects.get(), Study()
    assert response.url == reverse("annotation:checks", args=[project.pk, study.pk])
    assert list(study.tracks.values_list("scenario", "budget", "state")) == [(scenario.pk, 160, "clustering")]
    for name in ["options", "round_size", "check_share", "accuracy_bar", "idle_seconds", "straggler_seconds"]:
        assert getattr(study, name) == getattr(fresh, name)


def test_the_page_quotes_the_figures_of_the_benchmark(owner_client, project, scenario):
    page = owner_client.get(reverse("annotation:new_study", args=[project.pk])).text
    manual = (Path(__file__).parents[3] / "docs" / "benchmarks.md").read_text(encoding="utf-8")

    rows = re.findall(r"<td>((?:Up to )?\d+), \w+ workers.*?>(0\.\d+)<.*?>(0\.\d+)<", page)

    assert len(rows) == 4
    for paid, agreed, single in rows:
        assert re.search(rf"^\| {paid} \| {agreed} [^|]*\| {single} ", manual, re.MULTILINE)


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
    url = reverse("annotation:study_terms", args=[project.pk, study.pk])
    data = defaults(owner_client.get(url), "rules", "terms")

    owner_client.post(url, data | {"title": "Renamed", "accuracy_bar": 70, "lease_minutes": 3})

    study = Study.objects.get()
    assert (study.pool.title, study.accuracy_bar, study.pool.lease_seconds) == ("Renamed", 0.7, 180)


@pytest.mark.parametrize(("votes", "warned"), [("agreed", True), ("single", False)])
def test_three_of_four_after_single_answers_says_that_it_leaves_them_unused(
    owner_client, project, scenario, votes, warned
):
    earlier = make_asking_study(scenario, options={"votes": "single"})
    vote(earlier, "2")
    earlier.tracks.update(state="finished")

    page = owner_client.get(set_up(owner_client, project, votes=votes).url).text

    assert ("no use of the 1 single answer that" in page) == warned


@pytest.mark.parametrize(
    ("ending", "level", "told"),
    [("little gain", 0.001, True), ("little gain", "", False), ("spent", 0.001, False)],
)
def test_a_new_level_says_that_it_restarts_nothing(owner_client, project, study, ending, level, told):
    study.tracks.update(state="finished", ending=ending)
    url = reverse("annotation:study_terms", args=[project.pk, study.pk])
    data = defaults(owner_client.get(url), "rules", "terms")

    page = owner_client.post(url, data | {"least_gain": level}, follow=True).text

    assert ("stays finished until" in page, study.tracks.get().state) == (told, "finished")
    assert ("Go on with the rest" in page) == (ending == "little gain")


def test_with_every_scenario_in_a_study_the_page_says_how_to_free_one(owner_client, project, study):
    assert (
        "stop that study first" in owner_client.get(reverse("annotation:new_study", args=[project.pk])).text
    )


@pytest.mark.parametrize(
    ("options", "least_gain", "is_little"),
    [({}, None, False), ({"votes": "single"}, None, True), ({"votes": "single"}, 0.01, False)],
)
def test_what_counts_as_a_little_gain_depends_on_how_answers_are_bought(options, least_gain, is_little):
    study = Study(options=options, least_gain=least_gain)

    assert Track(study=study, expected_gain=0.006, expected_answers=40).buys_little == is_little
