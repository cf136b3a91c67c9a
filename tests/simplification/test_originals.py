import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.previews import preview
from scriptloom.simplification.reviews import accept, reopen
from tests.engine.files.office import pandoc, run, word_body
from tests.support.documents import ADA, FERRY, held, split_in
from tests.support.factories import owner_of
from tests.support.jobs import run_jobs

WORDING = "Ada sings. Her home is Leeds."


@pytest.fixture
def upload(project, owner_client):
    def upload(name, content):
        form = {"uploads": SimpleUploadedFile(name, content), "reviews_wanted": 1, "sample_share": 20}
        owner_client.post(reverse("simplification:add", args=[project.pk]), form)
        run_jobs()
        return project.documents.get()

    return upload


def downloaded(client, document, **query):
    return client.get(reverse("simplification:simplified", args=[document.project_id, document.pk]), query)


def test_a_word_file_comes_back_with_its_reviews(upload, owner_client, client, project, reviewer):
    ada = run("Ada, who lives in ") + run("Leeds", "<w:b/>") + run(", sings.")
    document = upload("Notes.docx", word_body(f"<w:p>{run(FERRY)}</w:p><w:p>{ada}</w:p>"))
    accept(held(document, "who lives", reviewer), reviewer, text=WORDING)

    tracked = downloaded(owner_client, document, format="docx")
    by_api = client.get(
        f"/api/projects/{project.pk}/documents/{document.pk}/docx?changes=accepted",
        headers={"Authorization": f"Bearer {create_token(owner_of(project), 'tests')}"},
    )

    assert tracked["Content-Disposition"] == 'attachment; filename="notes-tracked-changes.docx"'
    assert pandoc(tracked.content, "reject") == f"{FERRY}\n\nAda, who lives in **Leeds**, sings."
    after = f"{FERRY}\n\nAda sings. Her home is **Leeds**."
    assert pandoc(tracked.content, "accept") == pandoc(by_api.content, "reject") == after
    assert downloaded(owner_client, document).text == f"{FERRY}\n\n{WORDING}\n"


def test_markdown_comes_back_with_only_its_prose_changed(upload, owner_client, reviewer):
    around = f"---\ntitle: {FERRY}\n---\n# {FERRY}\n\n- {{}}\n"
    document = upload("a.md", around.format(ADA.replace("Leeds", "_Leeds_")).encode())
    accept(held(document, "who lives", reviewer), reviewer, text=WORDING)

    assert downloaded(owner_client, document).text == around.format("Ada sings. Her home is _Leeds_.")
    heading = split_in(document, "which leaves")
    assert (heading.status, heading.clause.reason) == ("held back", "the sentence is a heading")


def test_a_wording_that_the_file_cannot_take_is_refused_at_once(upload, reviewer):
    document = upload("a.md", b"Intro.\n\nAda, who lives in [Leeds](a), sings.")

    with pytest.raises(RefusedError, match="cannot take that wording: the split would cut a link"):
        accept(held(document, "who lives", reviewer), reviewer, text="Ada sings. She lives up north.")


def test_a_split_that_the_file_cannot_take_is_in_no_figure_and_no_download(upload, owner_client, project):
    source, owner = f"Intro.\n\n# {FERRY}\n", owner_of(project)
    document = upload("a.md", source.encode())
    split = split_in(document, "which leaves")
    reopen(split, owner)
    assert preview(split, split.clause.decision).exported == FERRY

    accept(split, owner)

    page = owner_client.get(document.get_absolute_url())
    assert downloaded(owner_client, document).text == source
    assert page.context["figures"].sentences_after == document.sentence_count
    assert page.context["left_out"] == [(FERRY, "the sentence is a heading")]
    assert "<ins>" not in page.text


def test_a_document_without_a_word_file_says_so(document, owner_client):
    assert downloaded(owner_client, document, format="docx").url == document.get_absolute_url()
    assert "No Word file is stored" in owner_client.get(document.get_absolute_url()).text


def test_the_page_can_show_just_the_changed_sentences(document, owner_client, reviewer):
    accept(held(document, "who lives", reviewer), reviewer, text="Ada sings. Ada lives in Leeds.")

    page = owner_client.get(document.get_absolute_url(), {"show": "changes"}).text

    assert "Ada<del>, who</del> lives in Leeds<del>, sings</del>." in page
    assert "Ada<ins> sings. Ada</ins> lives in Leeds." in page
    assert FERRY not in page
