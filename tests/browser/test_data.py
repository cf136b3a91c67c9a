from pathlib import Path

import pytest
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


FORM = (
    "Timestamp,Email address,Your id,List the steps of making tea\n"
    '5/1/2024,ann@example.org,ann,"1. Boil the water\n2. Add a tea bag\n3. Drink it"\n'
    '5/2/2024,bo@example.org,bo,"Heat some water\nDrop in the bag\nN/A"\n'
)


@pytest.mark.slow
def test_a_forms_export_is_imported_replaced_corrected_and_undone(page, live_server):
    project = make_project()
    sign_in(page, live_server.url, owner_of(project))

    def click(name, role="button"):
        page.get_by_role(role, name=name).first.click()

    def finish(heading):
        expect(page.get_by_text("Waiting for its turn")).to_be_visible()
        run_job(project.uploads.latest("pk").job_id)
        expect(page.get_by_role("heading", name=heading)).to_be_visible()

    page.goto(live_server.url + reverse("annotation:upload", args=[project.pk]))
    choose(page, {"form.csv": FORM.encode()})
    expect(page.get_by_label("Your id holds")).to_have_value("author")
    click("Use these columns")
    expect(page.get_by_text("took a typed number or bullet off 3 steps")).to_be_visible()
    click("Import")
    finish("Imported")

    click("Upload more", "link")
    choose(page, {"form.csv": FORM.replace("Add a tea bag", "Find a cup").encode()})
    page.get_by_label("Replace the stored one").check()
    page.get_by_text("Compare them").click()
    click("Import")
    finish("Imported")
    scenario = project.scenarios.get(name="making tea")
    assert scenario.esds.get(name="ann").texts[1] == "Find a cup"

    click("Imports", "link")
    click("Undo", "link")
    expect(page.get_by_text("Brings back 1 ESD that it replaced.")).to_be_visible()
    click("Undo the import")
    finish("Undone")

    page.goto(live_server.url + reverse("clustering:esds", args=[project.pk, scenario.pk]))
    click("ESD ann", "link")
    click("Correct typing errors", "link")
    page.get_by_label("Step 3").fill("Drink the tea")
    click("Save")
    expect(page.get_by_text("First written as: Drink it")).to_be_visible()
    assert scenario.esds.get(name="ann").texts == ["Boil the water", "Add a tea bag", "Drink the tea"]

    project.scenarios.create(name="other")
    page.goto(live_server.url + reverse("clustering:esds", args=[project.pk, scenario.pk]))
    click("Rename, join or delete", "link")
    page.get_by_label("Name", exact=True).fill("brewing tea")
    click("Rename")
    expect(page.get_by_role("heading", name="Brewing tea")).to_be_visible()
