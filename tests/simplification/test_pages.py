import io
import json

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from scriptloom.platform.models import Role
from scriptloom.review.models import Review
from scriptloom.simplification.exports import simplified_text
from scriptloom.simplification.reviews import accept, next_split, reopen
from tests.support.documents import ADA, FERRY, SINGERS, held, make_document, split_in
from tests.support.factories import make_member
from tests.support.jobs import run_jobs

PLAN = {"reviews_wanted": 1, "sample_share": 20}


def url(name, document, *more):
    is_review = name in ("review", "adjudicate", "undo", "preview", "missed")
    own_id = document.panel_id if is_review else document.pk
    return reverse(f"simplification:{name}", args=[document.project_id, own_id, *more])


def word_file(text):
    content, file = io.BytesIO(), docx.Document()
    file.add_paragraph(text)
    file.save(content)
    return content.getvalue()


def test_pasted_text_and_files_of_each_kind_become_documents(project, owner_client):
    uploads = [
        SimpleUploadedFile("a.txt", "Zoë’s café.".encode("cp1252")),
        SimpleUploadedFile("b.MD", "# Zoë\r\n".encode("utf-16")),
        SimpleUploadedFile("c.docx", word_file(FERRY)),
    ]
    form = {"text": "One.\r\nTwo.", "uploads": uploads, **PLAN}

    owner_client.post(reverse("simplification:add", args=[project.pk]), form)
    run_jobs()

    assert {each.title: simplified_text(each) for each in project.documents.all()} == {
        "One.": "One.\nTwo.",
        "a.txt": "Zoë’s café.",
        "b.MD": "# Zoë\r\n",
        "c.docx": f"{FERRY}\n",
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF", "a.pdf: only .txt, .md and .docx"),
        ("a.docx", b"PK", "a.docx: "),
        ("a.txt", b"", "no text"),
    ],
)
def test_a_bad_file_is_named_and_the_pasted_text_is_kept(project, owner_client, name, content, cause):
    form = {"text": ADA, "uploads": [SimpleUploadedFile(name, content)], **PLAN}

    page = owner_client.post(reverse("simplification:add", args=[project.pk]), form).text

    assert cause in page
    assert ADA in page
    assert project.documents.count() == 0


def test_a_reviewer_reaches_only_what_was_handed_to_them(client, document, reviewer):
    client.force_login(reviewer)
    theirs, other = held(document, "who lives", reviewer), split_in(document, "which leaves")
    paths = [url("preview", document, split.pk) + "?antecedent=0&end=23" for split in (theirs, other)]
    paths += [url("missed", document, number) for number in (1, 2)]
    paths += [url(name, document) for name in ("adjudicate", "document", "simplified", "reviews")]

    assert [client.get(path).status_code for path in paths] == [200, 404, 200, 404, 403, 403, 403, 403]
    client.post(url("review", document), {"split": other.pk, "end": 30, "antecedent": 4})
    assert Review.objects.count() == 0


def test_a_reviewer_sees_nothing_of_anothers_verdict(project, owner_client, reviewer):
    document = make_document(project, ADA, reviews_wanted=2)
    accept(next_split(document, reviewer), reviewer, text="Ada warbles.")

    page = owner_client.get(url("review", document)).text

    assert "Ada lives in Leeds." in page
    assert "warbles" not in page


def test_a_double_click_stores_one_verdict(owner_client, document):
    split = owner_client.get(url("review", document)).context["split"]
    form = {"split": split.pk, "antecedent": split.clause.antecedent[0], "end": split.clause.span[1]}

    pages = [owner_client.post(url("review", document), form, follow=True) for _ in range(2)]

    assert [review.verdict["verdict"] for review in Review.objects.all()] == ["accepted"]
    assert [list(page.context["messages"]) for page in pages] == [[], []]


def test_markup_in_a_document_stays_text(project, owner_client):
    document = make_document(project, "Ada, who wrote <img src=x> here, sings.", title='<img src=x>"\n.md')
    split = document.splits.get()
    paths = [url(name, document) for name in ("document", "review")] + [url("missed", document, 1)]
    paths.append(url("preview", document, split.pk) + f"?antecedent=0&end={split.clause.span[1]}")

    pages = [owner_client.get(path).text for path in paths]

    assert [("&lt;" in page, "<img src=x" in page) for page in pages] == [(True, False)] * 4
    disposition = owner_client.get(url("simplified", document))["Content-Disposition"]
    assert disposition == 'attachment; filename="img-srcx-simplified.md"'


def test_reviews_download_as_json_lines(owner_client, document, reviewer):
    accept(held(document, "who lives", reviewer), reviewer)
    [line] = owner_client.get(url("reviews", document) + "?each=verdict").text.splitlines()
    assert (json.loads(line)["text"], json.loads(line)["reviewer"]) == (ADA, reviewer.username)


def test_pages_make_the_same_queries_at_any_size(project, owner_client, reviewer):
    def queries(text):
        document = make_document(project, text)
        for _ in range(document.splits.count() - 1):
            accept(next_split(document, reviewer), reviewer)
        listing = reverse("simplification:documents", args=[project.pk])
        with CaptureQueriesContext(connection) as captured:
            for path in (listing, url("document", document), url("review", document)):
                assert owner_client.get(path).status_code == 200
        return len(captured)

    assert queries(f"{ADA} {FERRY}") == queries(SINGERS)


def test_researcher_who_was_made_a_reviewer_cannot_undo_their_ruling(client, project, document, reviewer):
    accept(split := next_split(document, reviewer), reviewer)
    judge = make_member(project)
    reopen(split, judge)
    ruling = accept(split, judge, ruling=True)
    judge.memberships.update(role=Role.REVIEWER)
    client.force_login(judge)

    page = client.post(url("undo", document), {"review": ruling.pk}, follow=True)

    assert Review.objects.filter(pk=ruling.pk).exists()
    assert "you are not one now" in page.text


def test_the_page_says_that_downloads_lack_the_splits_that_wait(project, owner_client, reviewer):
    document = make_document(project, ADA)
    assert "wait for a verdict are left out" in owner_client.get(url("document", document)).text

    accept(next_split(document, reviewer), reviewer)

    assert "wait for a verdict are left out" not in owner_client.get(url("document", document)).text
