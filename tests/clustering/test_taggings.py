"""Tagging on the site and through the API. The examples are model-written."""

import pytest
from django.test import Client
from django.urls import reverse

from scriptloom.clustering.corrections import rename_event
from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.models import Tagging
from scriptloom.clustering.taggings import KEPT_FOR, request_tags
from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.models import Job
from tests.support.factories import make_scenario, owner_of
from tests.support.jobs import run_jobs
from tests.support.runs import key, make_run

STORY = "I filled the kettle. <b>Then</b> I poured the water into a cup."


@pytest.fixture
def tea(project):
    scenario = make_scenario(project)
    make_run(scenario)
    return scenario


def page_of(scenario):
    return reverse("clustering:stories", args=[scenario.project_id, scenario.pk])


def test_tags_are_made_once_and_again_after_a_correction(owner_client, tea):
    url = owner_client.post(page_of(tea), {"text": STORY}).url
    assert "Finding the story’s events" in owner_client.get(url).text
    run_jobs()
    jobs = Job.objects.count()

    assert owner_client.post(page_of(tea), {"text": STORY}).url == url
    assert Job.objects.count() == jobs
    page = owner_client.get(url).text
    assert ">filled the kettle <small>" in page
    assert 'data-mark="tags"' in page
    assert "<b>Then" not in page

    rename_event(tea, owner_of(tea.project), key("a1"), "Top up")
    page = owner_client.get(url).text
    assert "The script has changed" in page
    assert "data-mark" not in page

    owner_client.post(page_of(tea), {"text": STORY})
    run_jobs()
    assert "filled the kettle <small>Top up" in owner_client.get(url).text


@pytest.mark.parametrize(
    ("text", "message"), [(" ", "Give the text"), ("a" * 100_001, "at most")], ids=str.isspace
)
def test_an_unusable_story_is_refused(owner_client, tea, text, message):
    assert message in owner_client.post(page_of(tea), {"text": text}, follow=True).text
    assert not Tagging.objects.exists()


def test_a_story_with_no_event_is_not_told_what_follows(owner_client, tea):
    url = owner_client.post(page_of(tea), {"text": "The senator lost the election."}).url
    run_jobs()

    page = owner_client.get(url).text

    assert "How the script usually begins" in page
    assert "Likely to follow" not in page
    assert "Dark events" not in page


def test_a_tag_says_when_it_is_doubtful_and_when_its_event_is_not_drawn(owner_client, tea):
    tagging = request_tags(tea, STORY)
    run_jobs()
    tagging.refresh_from_db()
    rarest = min(shown_script(tea).events, key=lambda event: event.share)
    tagging.result["tags"][0] |= {"event": rarest.id, "confidence": 0.31}
    tagging.result["tags"][1] |= {"confidence": 0.5}
    tagging.save()

    core, whole = (
        owner_client.get(tagging.get_absolute_url(), {"detail": detail}).text for detail in ("core", "all")
    )

    assert "31% sure" in core
    assert "50% sure" not in core
    assert f"Not drawn at this detail: “{rarest.label}”." in core
    assert "Not drawn" not in whole


def test_old_stories_are_forgotten(tea):
    old = request_tags(tea, STORY)
    Tagging.objects.update(requested_at=old.requested_at - KEPT_FOR)

    new = request_tags(tea, "I drank it.")

    assert list(Tagging.objects.all()) == [new]


def test_the_api_tags_a_story_once_there_is_a_script(project):
    scenario = make_scenario(project)
    api = Client(headers={"Authorization": f"Bearer {create_token(owner_of(project), 'tests')}"})
    url = f"/api/projects/{project.pk}/scenarios/{scenario.pk}/taggings"
    assert api.post(url, {"text": STORY}).status_code == 415
    refused = api.post(url, {"text": STORY}, "application/json")
    assert (refused.status_code, "no script yet" in refused.json()["detail"]) == (400, True)
    make_run(scenario)

    started = api.post(url, {"text": STORY}, "application/json")
    run_jobs()

    assert (started.status_code, started.json()["result"]) == (202, None)
    done = api.get(f"{url}/{started.json()['id']}").json()
    assert [STORY[slice(*tag["verb"])] for tag in done["result"]["tags"]] == ["filled", "poured"]
    assert (done["error"], done["outdated"]) == ("", False)
