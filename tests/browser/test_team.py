from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.factories import make_project, owner_of


@pytest.mark.slow
def test_owner_invites_a_student_and_helps_with_a_forgotten_password(live_server, page, new_page):
    chief = User.objects.create_superuser("chief")
    project = make_project(owner=chief)
    sign_in(page, live_server.url, chief)
    page.goto(f"{live_server.url}/projects/{project.pk}/settings/members/")
    page.get_by_label("Who is it for?").fill("The new student")
    page.get_by_role("button", name="Make a link").dblclick()
    link = page.locator("#secret").inner_text()
    page.reload()
    assert project.invitations.count() == 1

    student = new_page(viewport={"width": 360, "height": 700})
    student.goto(live_server.url + urlsplit(link).path)
    student.locator("[name=username]").fill("student")
    for name in ("password1", "password2"):
        student.locator(f"[name={name}]").fill("seven tall kettles")
    student.get_by_role("button", name="Make account and join").click()
    student.get_by_role("link", name="student").click()
    student.get_by_label("What is it for?").fill("Notebook")
    student.get_by_role("button", name="Make a token").click()
    expect(student.locator("#secret")).to_contain_text("scriptloom_")

    # The fixture fails if the content security policy blocks any part of the admin.
    for path in (
        "",
        "platform/project/",
        "platform/membership/add/",
        f"auth/user/{chief.pk}/change/",
        "auth/user/",
    ):
        page.goto(f"{live_server.url}/admin/{path}")
    page.get_by_role("row", name="student").get_by_role("checkbox").check()
    page.locator("[name=action]").select_option("give_sign_in_link")
    page.get_by_role("button", name="Go", exact=True).click()
    expect(page.get_by_role("heading")).to_have_text("A sign-in link for student")
    student.get_by_role("button", name="Sign out").click()
    student.goto(live_server.url + urlsplit(page.locator("#secret").inner_text()).path)
    student.get_by_role("button", name="Sign in as student").dblclick()
    expect(student.get_by_text("Please choose a new password.")).to_be_visible()


def test_owner_asks_for_money_and_the_superuser_grants_it(live_server, page, new_page):
    project, chief = make_project(), new_page(viewport={"width": 360, "height": 800})
    sign_in(page, live_server.url, owner_of(project))
    sign_in(chief, live_server.url, User.objects.create_superuser("chief"))
    page.goto(f"{live_server.url}/projects/{project.pk}/money/limit/")
    page.get_by_label("Money limit").fill("250")
    page.get_by_label("what is it for?").fill("A pilot on ten scenarios")
    page.get_by_role("button", name="ask for more").click()
    expect(page.get_by_text("It stays at $0.00")).to_be_visible()

    chief.goto(live_server.url)
    chief.get_by_role("link", name="Grant or refuse").click()
    chief.get_by_role("button", name="Grant $250.00").click()
    expect(chief.get_by_text("No request is waiting.")).to_be_visible()

    page.reload()
    expect(page.locator(".stats")).to_contain_text("$250.00")
