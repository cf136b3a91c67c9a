from urllib.parse import urlsplit

from django.contrib.auth.models import User
from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.factories import make_project


def test_owner_invites_a_student_and_helps_with_a_forgotten_password(live_server, page, new_page):
    chief = User.objects.create_superuser("chief")
    project = make_project(owner=chief)
    sign_in(page, live_server.url, chief)
    page.goto(f"{live_server.url}/projects/{project.pk}/settings/members/")
    page.get_by_label("Who is it for?").fill("The new student")
    page.get_by_role("button", name="Make a link").click()

    student = new_page(viewport={"width": 360, "height": 700})
    student.goto(live_server.url + urlsplit(page.locator("#secret").inner_text()).path)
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
