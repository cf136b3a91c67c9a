from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from scriptloom.annotation.models import Upload
from scriptloom.platform.background.runner import run_job
from tests.support.factories import make_project
from tests.support.uploads import FILES, preview_of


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
