import pytest

from scriptloom.coverage.annotations import next_story
from scriptloom.coverage.models import Story
from scriptloom.coverage.samples import create_sample, draw, start_sample
from scriptloom.coverage.scenario_choices import entries_of, leave_out, lookalikes, merge, put_back
from scriptloom.dashboard.project_deletion import delete_project
from scriptloom.platform.errors import RefusedError
from tests.support.factories import make_project, make_scenario, owner_of
from tests.support.stories import CAR_STORY, TEA_STORY, make_sample, make_scenarios, say, started


def listed(sample):
    sample.refresh_from_db()
    return [entry.names for entry in entries_of(sample) if not entry.left_out]


def test_a_seed_fixes_the_draw_and_a_larger_sample_extends_it():
    assert draw(10, 3, seed=0) == [3, 7, 5]
    assert draw(10, 3, seed=1) == [9, 8, 0]
    assert draw(10, 99, seed=0)[:3] == [3, 7, 5]
    assert sorted(draw(10, 99, seed=0)) == list(range(10))


def test_stories_keep_their_numbers_and_come_in_the_order_drawn(project, scenario):
    sample = make_sample(project, [f"story {number}" for number in range(1, 11)], size=3)

    stories = [say(sample, owner_of(project)) for _ in range(3)]

    assert [(story.number, story.text) for story in stories] == [(n, f"story {n}") for n in (4, 8, 6)]
    assert next_story(sample, owner_of(project)) is None


def test_the_closest_scenario_is_suggested_first(project):
    tea, car = make_scenarios(project)

    sample = make_sample(project, [TEA_STORY, CAR_STORY])

    suggestions = [story.suggestions for story in sample.stories.order_by("number")]
    assert suggestions == [[tea.pk, car.pk], [car.pk, tea.pk]]


def test_merged_scenarios_pool_their_esds_and_those_left_out_are_not_offered(project):
    tea, car = make_scenarios(project)
    brew = make_scenario(project, "brewing", {"a": ["warm the samovar"]})
    bath = make_scenario(project, "bathing", {"a": ["run the tap"]})
    sample = create_sample(project, "Diaries", ["The samovar stood by the car, a samovar of brass."])
    merge(sample, [brew.pk, tea.pk])
    leave_out(sample, [car.pk])

    sample = started(sample)

    assert sample.names == {bath.pk: "bathing", tea.pk: "making tea"}
    assert sample.stories.get().suggestions == [tea.pk, bath.pk]
    assert listed(create_sample(project, "Next", ["A story."])) == [["bathing"], ["making tea", "brewing"]]
    with pytest.raises(RefusedError, match="scenarios are fixed"):
        put_back(sample, [car.pk])


def test_merges_grow_and_come_apart(project):
    tea, car = make_scenarios(project)
    duplicate = make_scenario(project, "make the tea", {})
    sample = create_sample(project, "Diaries", [TEA_STORY])
    assert [[entry.ids for entry in group] for group in lookalikes(entries_of(sample))] == [
        [[duplicate.pk], [tea.pk]]
    ]

    merge(sample, [duplicate.pk, tea.pk])
    merge(sample, [tea.pk, car.pk])
    assert listed(sample) == [["making tea", "washing a car", "make the tea"]]

    put_back(sample, [tea.pk])
    assert listed(sample) == [["make the tea"], ["making tea"], ["washing a car"]]


def test_another_projects_scenario_cannot_be_merged_in(project, scenario):
    sample = create_sample(project, "Diaries", [TEA_STORY])

    with pytest.raises(RefusedError, match="at least two"):
        merge(sample, [scenario.pk, make_scenario(make_project()).pk])


def test_annotation_cannot_start_without_a_scenario(project):
    with pytest.raises(RefusedError, match="at least one scenario"):
        start_sample(create_sample(project, "Diaries", [TEA_STORY]))


def test_a_project_with_annotated_stories_can_be_deleted(project, scenario):
    say(make_sample(project), owner_of(project), [scenario])

    delete_project(project, typed_name=project.name)

    assert not Story.objects.exists()
