from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.models import Answer
from scriptloom.clustering.job_requests import request_run
from scriptloom.crowd.models import Assignment, Batch, Worker
from scriptloom.platform.models import Job, Project, Role
from tests.support.factories import make_asking_study, make_member, make_scenario, vote

LISTS = [
    "dashboard:project",
    "clustering:studies",
    "annotation:new_study",
    "annotation:workers",
    "platform:jobs",
]


def concerns(client, project):
    return [concern.text for concern in client.get(project.get_absolute_url()).context["concerns"]]


def delete(client, project, name):
    return client.post(
        reverse("dashboard:delete_project", args=[project.pk]), {"name": name}, follow=True
    ).text


def test_new_project_opens_on_its_first_step(owner_client):
    response = owner_client.post(reverse("dashboard:home"), {"name": "Baking"}, follow=True)

    assert response.context["project"].name == "Baking"
    assert "Add descriptions" in response.text


def test_reviewer_is_sent_to_their_reviews(client, project):
    client.force_login(make_member(project, Role.REVIEWER))

    assert client.get(project.get_absolute_url()).url == reverse("review:waiting", args=[project.pk])


def test_scenarios_are_searched_and_paged_with_those_under_way_first(owner_client, project):
    for number in range(30):
        make_scenario(project, f"Errand {number:02}", {})
    make_asking_study(make_scenario(project, "making tea"))

    def names(**query):
        page = owner_client.get(project.get_absolute_url(), query).context["page"]
        return [row.scenario.name for row in page]

    assert names()[:2] == ["making tea", "Errand 00"]
    assert names(q=" errand", page=2) == [f"Errand {number}" for number in range(25, 30)]


def test_list_pages_make_the_same_number_of_queries_at_any_size(owner_client, project):
    def grow(names):
        for name in names:
            scenario = make_scenario(project, name)
            create_collection(project, name, {scenario: 9})
            request_run(scenario)
            study = make_asking_study(scenario)
            vote(study, "1", "2", "3")
        urls = [reverse(name, args=[project.pk]) for name in LISTS]
        counts = {}
        for name, url in zip([*LISTS, "study", "home"], [*urls, study.get_absolute_url(), "/"], strict=True):
            with CaptureQueriesContext(connection) as queries:
                assert owner_client.get(url).status_code == 200
            counts[name] = len(queries)
        return counts

    assert grow("a") == grow("bcde")


def test_unsettled_questions_and_stopped_workers_need_attention(owner_client, project, scenario):
    assert concerns(owner_client, project) == []

    vote(make_asking_study(scenario), "1", "2", "3")
    Worker.objects.filter(pk=Worker.objects.earliest("pk").pk).update(exclusion="checks")

    assert concerns(owner_client, project) == [
        "1 worker stopped by check questions in the last week",
        "1 unsettled question in “making tea”",
    ]


def test_failed_job_shows_its_cause_until_it_is_retried(owner_client, project, scenario):
    request_run(scenario)
    Job.objects.update(state="failed", error="The model is missing.", finished_at=timezone.now())
    assert concerns(owner_client, project) == ["1 job failed"]
    assert "The model is missing." in owner_client.get(reverse("platform:jobs", args=[project.pk])).text

    owner_client.post(reverse("platform:retry_job", args=[project.pk, Job.objects.get().pk]))

    assert (Job.objects.get().state, concerns(owner_client, project)) == ("waiting", [])


def test_waiting_job_blames_a_missing_process_only_if_its_queue_is_idle(owner_client, project, scenario):
    request_run(scenario)
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=20))
    assert concerns(owner_client, project) == [
        "Jobs are waiting, but no background process seems to be running"
    ]

    Job.objects.create(project=project, name="clustering.rescore", state="running", alive_at=timezone.now())
    assert concerns(owner_client, project) == ["1 job waiting for a long time"]


def test_refreshing_page_leaves_messages_for_the_next_one(owner_client, project):
    owner_client.post(reverse("platform:settings", args=[project.pk]), {"name": "Renamed"})
    owner_client.get(project.get_absolute_url(), headers={"X-Live": "1"})

    assert "The name is saved." in owner_client.get(project.get_absolute_url()).text
    assert Project.objects.get().name == "Renamed"


@pytest.mark.parametrize("route", ["platform:settings", "dashboard:delete_project"])
def test_only_owners_rename_or_delete(client, project, route):
    client.force_login(make_member(project))

    assert client.post(reverse(route, args=[project.pk]), {"name": project.name}).status_code == 403


def test_project_is_deleted_only_by_name_and_when_nobody_can_lose_by_it(owner_client, project, scenario):
    study = make_asking_study(scenario)
    vote(study, "2")
    paid = Batch.objects.create(pool=study.pool, provider="prolific", due_at=timezone.now())

    assert "Nothing was deleted" in delete(owner_client, project, "Kitchen")
    assert "A paid batch is still live" in delete(owner_client, project, project.name)
    paid.delete()
    assert "in the middle of a visit" in delete(owner_client, project, project.name)
    Assignment.objects.update(state="finished")
    assert "not marked as paid" in delete(owner_client, project, project.name)
    Assignment.objects.update(paid_at=timezone.now())
    assert "is deleted" in delete(owner_client, project, project.name)
    assert (Project.objects.count(), Answer.objects.count()) == (0, 0)
