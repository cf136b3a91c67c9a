"""Drafts on the server, and forms that no reload sends again."""

import pytest
from django.urls import reverse

from scriptloom.crowd.drafts import MAX_DRAFT_CHARACTERS, MAX_DRAFTS
from scriptloom.crowd.models import Assignment
from tests.support.factories import make_asking_study, visit


@pytest.fixture
def assignment(scenario):
    return visit(make_asking_study(scenario).pool, "W")


def autosave(client, assignment, name="note", revision=1, **fields):
    url = reverse("crowd:autosave", args=[assignment.token])
    return client.post(url, {"autosave": name, "revision": revision} | fields).status_code


def drafts():
    return Assignment.objects.get().drafts


def test_a_draft_that_arrives_late_does_not_replace_a_newer_one(client, assignment):
    autosave(client, assignment, revision=2, text="new", ticks=["a", "b"])
    autosave(client, assignment, revision=1, text="old")

    assert drafts() == {"note": {"revision": 2, "fields": {"text": ["new"], "ticks": ["a", "b"]}}}


def test_only_the_latest_drafts_are_kept(client, assignment):
    for number in range(MAX_DRAFTS + 1):
        autosave(client, assignment, f"form-{number}", number)

    assert sorted(drafts()) == [f"form-{number + 1}" for number in range(MAX_DRAFTS)]


@pytest.mark.parametrize(
    "bad", [{"name": ""}, {"revision": "x"}, {"revision": "9" * 16}, {"text": "x" * MAX_DRAFT_CHARACTERS}]
)
def test_a_bad_draft_is_refused(client, assignment, bad):
    assert (autosave(client, assignment, **bad), drafts()) == (400, {})


def test_a_draft_stays_text_in_the_page(client, assignment):
    autosave(client, assignment, text="</script><b>")

    page = client.get(reverse("annotation:align", args=[assignment.token])).text

    assert r"\u003C/script\u003E\u003Cb\u003E" in page


@pytest.mark.parametrize(
    ("page", "data", "state"),
    [
        ("consent/", {"version": "0"}, {"consent": None}),
        ("instructions/", {}, {}),
        ("practice/1/", {"answer": "1"}, {}),
        ("practice/1/", {}, {}),
        ("align/", {"answer-1": "99"}, {}),
        ("finish/", {}, {"state": "expired"}),
        ("finish/", {"comment": "Fine"}, {"done": 30}),
        ("align/", {}, {"token": "another"}),
    ],
)
def test_every_form_ends_in_a_redirect(client, assignment, page, data, state):
    Assignment.objects.update(**state)
    url = reverse("crowd:visit", args=[assignment.token]) + page

    plain, scripted = client.post(url, data), client.post(url, data, headers={"X-Send": "1"})

    assert (plain.status_code, scripted.status_code) == (302, 204)
    assert scripted["X-Location"] == plain["Location"]
