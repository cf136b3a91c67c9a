import pytest

from scriptloom.crowd.models import Pool
from scriptloom.platform.background.queue import retry
from scriptloom.platform.errors import RefusedError
from scriptloom.review.waiting_work import work_for
from scriptloom.simplification import analysis
from scriptloom.simplification.documents import (
    NewDocument,
    Plan,
    add_all,
    add_document,
    delete_document,
    documents_of,
)
from scriptloom.simplification.exports import simplified_text
from scriptloom.simplification.models import Document, Draft, Paragraph
from scriptloom.simplification.reviews import accept, next_split
from tests.support.documents import ADA, FERRY, SINGERS, TEXT, make_document
from tests.support.jobs import run_jobs


def test_only_splits_that_the_rules_allow_wait_for_review(document):
    splits = document.splits.order_by("pk")

    assert [split.status for split in splits] == ["waiting", "held back", "waiting"]
    assert (document.sentence_count, document.word_count, Draft.objects.count()) == (4, 27, 0)


@pytest.mark.parametrize(
    "text",
    [
        f"\n\n  # Title\r\n\r\n- {ADA}\r\n- “Café” 🎉\r\n\r\n```\r\n{FERRY}\r\n```\r\n\r\n\r\n",
        "A line of some length ends here.\n" * 60,
        "No break at all. " * 300,
        "...",
    ],
    ids=["markdown", "lines", "one line", "no words"],
)
def test_unreviewed_text_comes_back_as_it_was(project, text):
    document = make_document(project, text)

    assert simplified_text(document) == text
    assert max(len(each.text) for each in document.paragraphs.all()) < 2_100


def test_a_crash_shows_nothing_and_a_retry_stores_everything_once(project, reviewer, monkeypatch):
    monkeypatch.setattr(analysis, "STEP", 5)
    document = add_document(project, "Singers", SINGERS)
    plan_reviews = analysis.plan_reviews
    with monkeypatch.context() as crashing:
        crashing.setattr(analysis, "plan_reviews", lambda each: (plan_reviews(each), 1 / 0))
        run_jobs(may_fail=True)
    document.refresh_from_db()
    assert (next_split(document, reviewer), work_for(reviewer.memberships.get())) == (None, [])

    retry(document.job)
    run_jobs()

    assert [rows.count() for rows in (document.paragraphs, document.splits, document.panel.cases)] == [12] * 3


@pytest.mark.parametrize(
    ("text", "plan", "cause"),
    [
        (" \n", Plan(), "has no text"),
        ("a\x00b", Plan(), "not text"),
        ("a" * 10_000_001, Plan(), "more than 10,000,000 characters"),
        ("a\n\n" * 100_001, Plan(), "more than 100,000 paragraphs"),
        (ADA, Plan(reviews_wanted=4), "1 to 3 reviews"),
        (ADA, Plan(pass_above=90), "from 0 to 1"),
        (ADA, Plan(sample_share=0), "above 0"),
    ],
    ids=["empty", "binary", "long", "paragraphs", "reviews", "confidence", "share"],
)
def test_bad_input_adds_nothing(project, text, plan, cause):
    with pytest.raises(RefusedError, match=cause):
        add_all(project, [NewDocument("Good", FERRY), NewDocument("Bad", text)], plan)
    assert (Document.objects.count(), Pool.objects.count(), project.jobs.count()) == (0, 0, 0)


def test_adding_twice_adds_once(project):
    assert add_document(project, "", f"# Our  choir\n{ADA}").title == "Our choir"
    with pytest.raises(RefusedError, match="already here"):
        add_document(project, "", f"# Our  choir\n{ADA}")


def test_deleted_document_is_hidden_at_once_and_then_cleared_away(project, document, reviewer):
    accept(next_split(document, reviewer), reviewer)

    delete_document(document)
    assert (list(documents_of(project)), work_for(reviewer.memberships.get())) == ([], [])
    run_jobs()

    assert [model.objects.count() for model in (Document, Paragraph, Pool)] == [0, 0, 0]


def test_document_can_be_deleted_before_it_is_analysed(project):
    delete_document(add_document(project, "Notes", TEXT))
    run_jobs()
    assert Document.objects.count() == 0


def test_project_with_reviews_can_be_deleted(project, document, reviewer):
    accept(next_split(document, reviewer), reviewer)
    project.delete()
    assert Paragraph.objects.count() == 0
