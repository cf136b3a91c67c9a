from pathlib import Path

from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.platform.background.runner import run_job
from tests.support.browser import sign_in
from tests.support.factories import make_project, owner_of


def choose(page, files):
    sent = [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    page.get_by_label("Files").set_input_files(sent)
    page.get_by_role("button", name="Upload and preview").click()


def test_files_are_corrected_joined_imported_and_exported(page, live_server):
    project = make_project()
    sign_in(page, live_server.url, owner_of(project))
    page.goto(live_server.url + reverse("dashboard:data", args=[project.pk]))
    page.get_by_role("link", name="Upload files").click()

    choose(page, {"tea.csv": b"scenario;esd;step;text\ntea;a;first;Boil"})
    expect(page.get_by_role("alert")).to_contain_text("tea.csv, line 2: step must be a whole number")

    choose(
        page,
        {
            "brewing some tea.txt": b"1. Boil\r\n2. Pour",
            "brewnig some tea.txt": "Sip th\xe9".encode("utf-16"),
        },
    )
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_text("Joined")).to_have_count(2)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    run_job(project.uploads.get().job_id)
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()

    page.get_by_role("link", name="Data").first.click()
    with page.expect_download() as download:
        page.get_by_role("link", name="ESDs: CSV").click()

    assert Path(download.value.path()).read_text("utf-8-sig").splitlines()[1:] == [
        "brewing some tea,1,1,Boil",
        "brewing some tea,1,2,Pour",
        "brewing some tea,brewnig some tea:1,1,Sip thé",
    ]
