import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from scriptloom.crowd.models import Worker
from scriptloom.crowd.workers import exclude_worker
from tests.support.factories import make_asking_study, make_project, make_scenario, vote
from tests.support.uploads import FILES, preview_of


def test_an_empty_data_page_leads_to_the_upload(owner_client, project):
    page = owner_client.get(reverse("dashboard:data", args=[project.pk])).text

    assert "No data yet" in page
    assert reverse("annotation:upload", args=[project.pk]) in page


def test_the_data_page_and_the_report_make_as_many_queries_at_any_size(owner_client, project, scenario):
    study = make_asking_study(scenario)
    urls = (
        reverse("dashboard:data", args=[project.pk]),
        reverse("dashboard:report", args=[project.pk, study.pk]),
    )

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert [owner_client.get(url).status_code for url in urls] == [200, 200]
        return len(captured)

    few = queries()
    vote(study, "1", "2", "3")
    for name in "xyz":
        make_asking_study(make_scenario(project, name, gold=True))
        study.tracks.create(scenario=make_scenario(project, name * 2), budget=1)
        preview_of(project, FILES)

    assert queries() == few


def test_a_download_is_an_attachment_with_a_harmless_name(owner_client, project):
    scenario = make_scenario(project, '../Thé "x"; a=b')

    response = owner_client.get(
        reverse("dashboard:export", args=[project.pk, "esds.csv"]), {"scenario": scenario.pk}
    )

    assert response["Content-Disposition"] == "attachment; filename*=utf-8''th%C3%A9-x-ab-esds.csv"


@pytest.mark.parametrize(("name", "chosen"), [("esds.csv", None), ("esds.csv", "x"), ("passwords.csv", "")])
def test_a_foreign_scenario_or_an_unknown_export_does_not_exist(owner_client, project, name, chosen):
    chosen = make_scenario(make_project()).pk if chosen is None else chosen

    assert (
        owner_client.get(
            reverse("dashboard:export", args=[project.pk, name]), {"scenario": chosen}
        ).status_code
        == 404
    )


def test_the_count_of_answers_is_that_of_the_votes_in_the_download(owner_client, project, scenario):
    vote(make_asking_study(scenario), "2", "2", "2")
    exclude_worker(Worker.objects.earliest("pk"), Worker.Exclusion.RESEARCHER)

    page = owner_client.get(reverse("dashboard:data", args=[project.pk])).text

    assert 'Answers <span class="badge">2</span>' in page
    assert "The log has all 3," in page
