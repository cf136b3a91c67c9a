from django.urls import reverse
from playwright.sync_api import expect

from scriptloom.review.models import Case
from scriptloom.simplification.exports import simplified_text
from scriptloom.simplification.reviews import accept, next_split, refuse
from tests.support.browser import sign_in
from tests.support.documents import ADA, FERRY, make_document, make_reviewer
from tests.support.factories import owner_of

ROOF = "We saw the roof of the shed, which leaks, and left."
DOG = "The dog, which barks, is old. We met in the barn, where the owls nest."


def in_reading_order(document):
    for rank, split in enumerate(document.splits.order_by("pk")):
        Case.objects.filter(split=split).update(rank=rank)
    return document


def open_work(page, live_server, project, user):
    sign_in(page, live_server.url, user)
    page.goto(live_server.url + reverse("review:waiting", args=[project.pk]))


def send(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_document_is_reviewed_by_keyboard_alone(transactional_db, live_server, project, page):
    document = in_reading_order(make_document(project, "\n\n".join([ADA, ROOF, FERRY, DOG])))
    open_work(page, live_server, project, make_reviewer(project))
    rewrite = page.locator("#rewrite")
    expect(page.get_by_role("link", name="Review Notes")).to_be_focused()
    send(page, "Enter")

    expect(rewrite).to_have_text("Ada sings. Ada lives in Leeds.")
    send(page, "2")
    send(page, "u")
    send(page, "Enter")

    # Past the first candidate lies the whole clause, and past the last there is nothing.
    for key in ["ArrowUp"] * 5:
        page.keyboard.press(key)
    expect(page.locator("#about")).to_have_text("all that comes before it")
    for key in ["ArrowDown"] * 5 + ["ArrowUp"] + ["ArrowRight"] * 3:
        page.keyboard.press(key)
    expect(rewrite).to_contain_text("leaks, and left.")
    page.keyboard.press("ArrowLeft")
    send(page, "Enter")

    send(page, "1")

    page.keyboard.press("e")
    expect(page.get_by_label("Your wording")).to_be_focused()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("The dog is old. It barks 1 time.")
    send(page, "Enter")
    expect(page.get_by_role("heading", name="No split is waiting")).to_be_visible()
    send(page, "u")
    expect(page.get_by_label("Your wording")).to_have_value("The dog is old. It barks 1 time.")
    page.keyboard.press("Escape")
    expect(rewrite).to_have_text("The dog is old. The dog barks.")

    send(page, "m")
    expect(page.get_by_role("button", name="where")).to_be_focused()
    send(page, "Enter")
    expect(page.locator("#about")).to_have_text("the barn")
    send(page, "Enter")
    send(page, "Enter")

    expect(page.get_by_text("You reviewed 5 splits")).to_be_visible()
    assert simplified_text(document).split("\n\n") == [
        "Ada sings. Ada lives in Leeds.",
        "We saw the roof of the shed and left. The roof of the shed leaks.",
        FERRY,
        "The dog is old. The dog barks. We met in the barn. There the owls nest.",
    ]


def test_an_adjudicator_clicks_a_word_or_agrees_with_a_reviewer(transactional_db, live_server, project, page):
    document = make_document(project, ROOF, reviews_wanted=2)
    first, second = make_reviewer(project), make_reviewer(project)
    refuse(next_split(document, first), first, "unclear")
    accept(next_split(document, second), second, text="We left. The shed leaks.")
    open_work(page, live_server, project, owner_of(project))
    page.get_by_role("link", name="Adjudicate").click()

    page.locator(".word", has_text="shed").click()
    expect(page.locator("#rewrite")).to_contain_text("The shed leaks")
    send(page, "y")
    send(page, "d")

    expect(page.locator("ins")).to_have_text("We left. The shed leaks.")
