import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from scriptloom.clustering.corrections import rename_event
from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.background.runner import run_job
from scriptloom.platform.models import ApiToken
from scriptloom.simplification.exports import split_record, splits_of
from tests.support.documents import TEXT, make_document
from tests.support.factories import answer_page, make_asking_study, make_scenario, owner_of, visit, vote
from tests.support.runs import key, make_run
from tests.support.uploads import FILES


def bearer(token):
    return Client(headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def api(project):
    return bearer(create_token(owner_of(project), "tests"))


@pytest.fixture
def url(project):
    return f"/api/projects/{project.pk}"


def sent(files=FILES):
    return {"files": [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]}


def test_token_from_the_account_page_works_until_it_is_revoked(owner_client, project):
    token = re.search(
        'id="secret">(.*?)<', owner_client.post("/account/tokens/", {"name": "R"}, follow=True).text
    )[1]

    [item] = bearer(token).get("/api/projects").json()["items"]

    assert (item["id"], item["name"], item["role"]) == (project.pk, project.name, "owner")
    assert token not in str(ApiToken.objects.values().get()) + owner_client.get("/account/").text
    owner_client.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert bearer(token).get("/api/projects").status_code == 401


def test_neither_a_cookie_nor_a_deactivated_users_token_counts(api, owner_client, project):
    assert owner_client.get("/api/projects").status_code == 401
    owner = owner_of(project)
    owner.is_active = False
    owner.save()
    assert api.get("/api/projects").status_code == 401


def test_description_is_public(client):
    assert "/api/projects/{project_id}/answers" in client.get("/api/openapi.json").json()["paths"]


def test_esds_are_paged_and_filtered(api, url, scenario):
    make_scenario(scenario.project, "other")

    page = api.get(f"{url}/esds", {"scenario_id": scenario.pk, "limit": 2, "offset": 1}).json()

    assert (page["count"], [esd["name"] for esd in page["items"]]) == (4, ["b", "c"])
    assert page["items"][0]["steps"][1] == {"step": 2, "text": "boil water"}
    assert api.get(f"{url}/scenarios/{scenario.pk}").json()["esd_count"] == 4
    assert api.get(f"{url}/esds", {"limit": 1001}).status_code == 422


def test_answers_name_workers_by_pseudonym_only(api, url, scenario):
    study = make_asking_study(scenario)
    assignment = visit(study.pool, "REAL-ID")
    answer_page(assignment, "2")

    response = api.get(f"{url}/answers", {"study_id": study.pk})

    [answer] = response.json()["items"]
    names = ("study_id", "source_esd", "source_step", "target_esd", "worker", "answer", "state")
    assert [answer[name] for name in names] == [study.pk, "a", 2, "b", str(assignment.worker), "2", "counted"]
    assert "REAL-ID" not in response.text
    assert api.get(f"{url}/studies/{study.pk}").json()["scenarios"] == [
        {"id": scenario.pk, "budget": 1, "round": 1, "state": "asking"}
    ]


def test_lists_make_the_same_queries_at_any_size(api, url, project):
    counts = []
    api.get(url)
    for name in ("one", "two"):
        vote(make_asking_study(make_scenario(project, name)), "2", "2")
        with CaptureQueriesContext(connection) as queries:
            for part in ("scenarios", "esds", "studies", "answers", "jobs"):
                assert api.get(f"{url}/{part}").status_code == 200
        counts.append(len(queries))

    assert counts[0] == counts[1]


def test_script_is_the_corrected_one_as_it_is_exported(api, url, scenario, owner_client):
    address = f"{url}/scenarios/{scenario.pk}/script"
    assert api.get(address).json() == {"detail": "This scenario has no script yet."}
    make_run(scenario)
    rename_event(scenario, owner_of(scenario.project), key("a2"), "Heat")

    script = api.get(address).json()

    assert "Heat" in [event["label"] for event in script["events"]]
    assert [script] == owner_client.get(f"/projects/{scenario.project_id}/data/scripts.json").json()[
        "scripts"
    ]


def test_splits_are_those_of_the_export(api, url, project):
    document = make_document(project)

    splits = api.get(f"{url}/documents/{document.pk}/splits").json()

    assert splits["count"] >= 3
    assert splits["items"] == [split_record(split) for split in splits_of(document)]
    assert api.get(f"{url}/documents/{document.pk}").json()["simplified"] == TEXT


def test_import_runs_as_a_job(api, url):
    response = api.post(f"{url}/imports", sent())
    started = response.json()
    assert (response.status_code, started["state"]) == (201, "importing")

    run_job(started["job_id"])

    assert api.get(f"{url}/jobs/{started['job_id']}").json()["state"] == "done"
    assert api.get(f"{url}/imports/{started['id']}").json()["state"] == "done"
    assert api.get(f"{url}/answers").json()["count"] == 4


@pytest.mark.parametrize(("body", "name"), [("", "tea"), ({"names": {"tea": "making tea"}}, "making tea")])
def test_previewed_import_waits_and_can_be_renamed(api, url, project, body, name):
    waiting = api.post(f"{url}/imports?preview=true", sent()).json()
    assert (waiting["job_id"], waiting["preview"]["new"]["esds"]) == (None, 2)

    run_job(api.post(f"{url}/imports/{waiting['id']}/start", body, "application/json").json()["job_id"])

    assert project.scenarios.get().name == name


@pytest.mark.parametrize("names", [r'{"tea": "\u0000"}', r'{"\ud800": "a"}', "9" * 5000])
def test_names_that_are_not_text_are_refused_and_the_preview_can_be_dropped(api, url, project, names):
    address = f"{url}/imports/{api.post(f'{url}/imports?preview=true', sent()).json()['id']}"

    assert api.post(f"{address}/start", f'{{"names": {names}}}', "application/json").status_code in (400, 422)
    assert api.delete(address).status_code == 204
    assert not project.uploads.exists()


def test_bad_file_is_refused_with_its_line(api, url, project):
    response = api.post(f"{url}/imports", sent({"bad.csv": "scenario,esd,step,text\ntea,a,first,Boil\n"}))

    assert response.status_code == 400
    assert response.json()["detail"].startswith("bad.csv, line 2: ")
    assert not project.uploads.exists()


def test_an_import_takes_its_columns_as_options_and_can_be_undone(api, url, project):
    form = {"tea.csv": "Who,Q1,Q2\nann,Boil water,Sip it\n"}

    refusal = api.post(f"{url}/imports", sent(form))
    made = api.post(f"{url}/imports?step_columns=Q*&author_column=Who", sent(form)).json()
    run_job(made["job_id"])

    assert (refusal.status_code, "The columns are 'Who', 'Q1', 'Q2'" in refusal.json()["detail"]) == (
        400,
        True,
    )
    assert project.scenarios.get().esds.get(name="ann").texts == ["Boil water", "Sip it"]
    assert api.get(f"{url}/imports/{made['id']}/undo").json()["effects"][0] == "Deletes 1 ESD."

    run_job(api.post(f"{url}/imports/{made['id']}/undo").json()["job_id"])

    assert [item["state"] for item in api.get(f"{url}/imports").json()["items"]] == ["undone"]
    assert not project.scenarios.exists()
