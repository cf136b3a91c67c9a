import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from scriptloom.annotation.imports import uploads
from scriptloom.annotation.models import Upload
from scriptloom.platform.background.runner import run_job
from tests.support.factories import make_project
from tests.support.jobs import run_jobs
from tests.support.uploads import FILES, import_files, preview_of


def send(client, project, files):
    sent = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return client.post(reverse("annotation:upload", args=[project.pk]), {"files": sent})


def test_files_are_previewed_renamed_and_imported(owner_client, project):
    url = send(owner_client, project, {"tea.txt": "Café".encode("cp1252")}).url
    assert "<li>Café</li>" in owner_client.get(url).text

    owner_client.post(url, {"name-0": "making tea", "import": ""})
    run_job(Upload.objects.get().job_id)

    assert project.scenarios.get().get_absolute_url() in owner_client.get(url).text
    assert project.scenarios.get().name == "making tea"


def test_a_bad_upload_is_refused_with_file_line_and_cause(owner_client, project):
    response = send(owner_client, project, {"good.txt": b"Boil", "<b>.csv": b""})

    assert response.status_code == 400
    assert "&lt;b&gt;.csv, line 1: the file is empty" in response.text
    assert not Upload.objects.exists()


def test_a_refused_name_stays_in_its_field(owner_client, project):
    response = owner_client.post(
        preview_of(project, FILES).get_absolute_url(), {"name-0": "x" * 201, "import": ""}
    )

    assert f'value="{"x" * 201}"' in response.text
    assert Upload.objects.get().state == "preview"


def test_discarding_removes_the_upload(owner_client, project):
    owner_client.post(preview_of(project, FILES).get_absolute_url(), {"discard": ""})

    assert not Upload.objects.exists()


def test_another_projects_upload_does_not_exist(owner_client, project):
    upload = preview_of(make_project(), FILES)

    assert owner_client.get(reverse("annotation:preview", args=[project.pk, upload.pk])).status_code == 404


SURVEY = b"Timestamp,Email address,Code,Q1,Q2\n5/1/2024,ann@example.org,ann,Boil water,Sip it\n"
CHOICE = {
    "columns": "",
    "role-0-2": "author",
    "role-0-3": "steps",
    "role-0-4": "steps",
    "scenario-0-3": "tea",
}


@pytest.mark.parametrize("large", [False, True])
def test_columns_are_chosen_once_and_personal_ones_are_never_stored(
    owner_client, project, monkeypatch, large
):
    monkeypatch.setattr(uploads, "LARGE_UPLOAD_BYTES", 0 if large else 10_000)
    url = send(owner_client, project, {"form.csv": SURVEY}).url
    assert Upload.objects.get().state == ("reading" if large else "preview")
    run_jobs()
    upload = Upload.objects.get()
    assert b"example.org" not in bytes(upload.files.get().content) + str(upload.preview).encode()
    assert "Which columns hold what?" in owner_client.get(url).text
    assert owner_client.post(url, {"import": ""}).status_code == 400

    owner_client.post(url, CHOICE | {upload.open_tables[0]["signature"]: ""})
    run_jobs()
    owner_client.post(url, {"import": ""})
    run_job(Upload.objects.get().job_id)
    import_files(project, {"next.csv": SURVEY.replace(b"ann", b"bo").replace(b"Code", b"CODE")})

    esds = project.scenarios.get(name="tea").esds.order_by("name")
    assert [(esd.name, esd.texts) for esd in esds] == [
        (name, ["Boil water", "Sip it"]) for name in ("ann", "bo")
    ]


def test_a_large_upload_that_cannot_be_used_says_why_and_keeps_no_file(owner_client, project, monkeypatch):
    monkeypatch.setattr(uploads, "LARGE_UPLOAD_BYTES", 0)
    url = send(owner_client, project, {"a.csv": b"scenario,esd,step,text\ntea,a,x,Boil"}).url

    run_jobs()

    assert "a.csv, line 2: step must be a whole number" in owner_client.get(url).text
    assert not Upload.objects.get().files.exists()
