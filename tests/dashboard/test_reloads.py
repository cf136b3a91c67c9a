"""A browser never stays on the answer to a POST, which a reload or Back would have to send again."""

from datetime import timedelta
from http.cookies import SimpleCookie

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.payments.erasure import erase_worker
from scriptloom.crowd.workers import recognise_worker
from scriptloom.platform.models import Membership, ResultPage, Role
from tests.support.factories import owner_of
from tests.support.routes import ROUTES, full_project, undone

BROWSER = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}


def browser_of(user):
    client = Client(headers=BROWSER)
    client.force_login(user)
    return client


def forms():
    """An empty form, a wrong one, and one that gets as far as a quote, a preview or a secret."""
    yield {}
    yield {"action": "reject", "name": "x" * 5000, "files": SimpleUploadedFile("esds.csv", b"\0")}
    terms = {"token": "a" * 32, "title": "A", "description": "B", "reward": 2, "minutes": 5, "places": 1}
    yield terms | {"before": 3, "more": 1, "codes": "ABC", "check": "mturk", "name": "N", "role": "reviewer"}


@pytest.mark.slow
def test_every_members_route_answers_a_form_with_a_redirect_that_is_safe_to_reload(db, mturk):
    full = full_project(mturk, "Ours")
    client = browser_of(full.members[Role.OWNER])
    session = client.cookies["sessionid"].value
    faults, kept = [], set()
    for route, arguments in ROUTES.items():
        # Programs and workers have no session, and nor has someone who is signing in or joining.
        if route.startswith("api:") or "token" in arguments or route == "platform:healthz":
            continue
        for data in forms():
            with undone():
                client.cookies = SimpleCookie({"sessionid": session})
                response = client.post(full.url(route), data)
                if response.status_code not in (302, 303, 405) and "text/html" in response["Content-Type"]:
                    faults.append(f"{route} stays on the POST, with {response.status_code}")
                elif ResultPage.objects.exists():
                    kept.add(route)
                    with CaptureQueriesContext(connection) as queries:
                        first, reloaded = (client.get(response.url) for _ in range(2))
                    wrote = [query for query in queries if not query["sql"].startswith("SELECT")]
                    if wrote or first.content != reloaded.content:
                        faults.append(f"{route} changes on a reload")
    assert faults == []
    assert kept >= {"crowd:publish", "crowd:extend_batch", "annotation:upload", "annotation:new_study"}


@pytest.fixture
def owner(project):
    return browser_of(owner_of(project))


@pytest.fixture
def refused(owner, project):
    """The address of a refused form."""
    address = reverse("crowd:money_limit", args=[project.pk])
    return owner.post(f"{address}?a=b", {"limit": "-77", "currency": "USD"}).url


def shows_the_refusal(client, address):
    return 'value="-77"' in client.get(address, follow=True).text


def test_a_refused_form_keeps_what_was_typed_and_can_be_sent_from_its_new_address(owner, refused):
    assert shows_the_refusal(owner, refused)
    again = owner.post(refused, {"limit": "-78", "currency": "USD"}).url
    assert (again.count("a=b"), again.count("result=")) == (1, 1)
    assert ('value="-78"' in owner.get(again).text, shows_the_refusal(owner, refused)) == (True, True)


def test_the_page_is_only_for_its_session_and_goes_with_it(owner, project, refused):
    assert not shows_the_refusal(browser_of(owner_of(project)), refused)
    owner.post(reverse("platform:sign_out"))
    assert not ResultPage.objects.exists()


def test_the_page_is_not_shown_after_a_change_of_role(owner, refused):
    Membership.objects.update(role=Role.REVIEWER)
    assert owner.get(refused).status_code == 403


def test_erasing_an_id_drops_the_pages_that_may_show_it(owner, project, refused):
    erase_worker(recognise_worker(project, "link", "ann"))
    assert not shows_the_refusal(owner, refused)


def test_an_old_page_gives_way_to_a_live_one(owner, project, refused):
    no_page_of_its_own = owner.post(reverse("crowd:decide_submission", args=[project.pk, 999])).url
    ResultPage.objects.update(created_at=timezone.now() - timedelta(hours=2))
    for address in (refused, no_page_of_its_own):
        page = owner.get(address, follow=True)
        assert (page.status_code, "Nothing was sent again" in page.text) == (200, True)


def test_a_program_gets_its_answer_at_once(owner_client, project):
    assert (
        owner_client.post(reverse("crowd:money_limit", args=[project.pk]), {"limit": "x"}).status_code == 200
    )


def test_a_secret_whose_own_page_was_never_fetched_is_shown_but_not_stored(project):
    client = browser_of(owner_of(project))
    client.post(reverse("platform:make_token"), {"name": "Laptop"})
    settings = reverse("platform:settings", args=[project.pk])

    refused = client.post(settings, {"name": ""})

    assert not ResultPage.objects.exists()
    assert "Copy your token now" in refused.text
    assert "no-store" in refused["Cache-Control"]
    assert client.post(settings, {"name": ""}).status_code == 303
