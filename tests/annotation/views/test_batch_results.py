from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from scriptloom.annotation.imports.uploads import start_import
from scriptloom.annotation.models import Answer, Esd, Upload
from tests.support.batch_results import results_file
from tests.support.jobs import run_jobs

WRITTEN = results_file(
    *(
        {"Input.scenario": "making tea", "Answer.step1": first, "Answer.step2": "sip"}
        for first in ("boil", "=heat")
    )
)
ANSWERED = results_file(
    {"Input.source_esd": "3A1", "Input.step": "1", "Input.target": "3A2", "Answer.choice": "1"}
)


def send(client, project, file, **fields):
    data = fields | {"file": SimpleUploadedFile(file.name, file.content)}
    return client.post(reverse("annotation:batch_results", args=[project.pk]), data)


def import_as_suggested(client, project, file, kind):
    form = send(client, project, file, kind=kind).context["form"]
    suggested = {name: field.initial for name, field in form.fields.items()} | {"name": "making tea"}
    assert send(client, project, file, kind=kind, **suggested).status_code == 302
    start_import(Upload.objects.latest("pk"))
    run_jobs()


def test_esds_and_answers_import_by_the_suggested_mapping_and_only_once(owner_client, project):
    for _ in range(2):
        import_as_suggested(owner_client, project, WRITTEN, "esds")
        import_as_suggested(owner_client, project, ANSWERED, "answers")
    assert list(Esd.objects.order_by("name").values_list("name", "steps")) == [
        ("3A1", [[1, "boil"], [2, "sip"]]),
        ("3A2", [[1, "=heat"], [2, "sip"]]),
    ]
    assert list(Answer.objects.values_list("worker__provider", "choice")) == [("mturk", "1")]
    assert not project.ledger.exists()


def test_a_mapping_that_lacks_a_column_stores_nothing(owner_client, project):
    response = send(owner_client, project, WRITTEN, kind="esds", name="", steps="Answer.step*")
    assert "choose the column that holds the scenario" in response.text
    assert not Upload.objects.exists()
