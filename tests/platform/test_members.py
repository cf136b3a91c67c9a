import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from scriptloom.platform.errors import RefusedError
from scriptloom.platform.members import accept_invitation, change_role, invite, remove_member
from scriptloom.platform.models import Invitation, Role
from tests.support.factories import make_member, make_user, owner_of

PASSWORD = "seven tall kettles"
NEWCOMER = {"username": "student", "password1": PASSWORD, "password2": PASSWORD}


def secret_in(response):
    return re.search('id="secret">(.*?)<', response.text)[1]


def invited(project, role=Role.REVIEWER):
    return urlsplit(invite(project, owner_of(project), role)).path


def roles(project):
    return dict(project.memberships.values_list("user__username", "role"))


def test_newcomer_makes_an_account_by_a_link_that_works_once(owner_client, project):
    url = reverse("platform:invite", args=[project.pk])
    link = secret_in(owner_client.post(url, {"role": "reviewer"}, follow=True))
    assert Client().get(link).status_code == 200
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())

    response = Client().post(link, NEWCOMER, follow=True)

    assert response.request["PATH_INFO"] == reverse("review:waiting", args=[project.pk])
    assert roles(project)["student"] == "reviewer"
    assert Client().login(username="student", password=PASSWORD)
    assert Client().post(link, NEWCOMER | {"username": "another"}).status_code == 404


def test_existing_user_joins_only_by_confirming(client, project):
    link = invited(project, Role.RESEARCHER)
    client.force_login(make_user("colleague"))

    assert "Join as colleague" in client.get(link).text
    assert "colleague" not in roles(project)
    client.post(link)
    assert roles(project)["colleague"] == "researcher"


def test_member_who_opens_a_link_keeps_their_role_and_does_not_use_it_up(owner_client, project):
    owner_client.post(invited(project))

    assert (list(roles(project).values()), project.invitations.count()) == (["owner"], 1)


def test_weak_password_does_not_use_up_the_link(client, project):
    response = client.post(invited(project), NEWCOMER | {"password1": "short", "password2": "short"})

    assert "too short" in response.text
    assert project.invitations.count() == 1


def test_expired_link_does_not_work(client, project):
    link = invited(project)
    project.invitations.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert client.post(link, NEWCOMER).status_code == 404


def test_loser_of_a_race_for_a_link_gets_no_account(project):
    invited(project)
    first, second = Invitation.objects.get(), Invitation.objects.get()
    accept_invitation(first, User(username="quick"))

    with pytest.raises(RefusedError, match="just been used"):
        accept_invitation(second, User(username="slow"))
    assert not User.objects.filter(username="slow").exists()


@pytest.mark.parametrize("step_down", [remove_member, lambda member: change_role(member, Role.RESEARCHER)])
def test_owner_steps_down_only_if_another_is_left_and_their_links_lapse(project, step_down):
    membership = project.memberships.get()
    invited(project, Role.OWNER)
    with pytest.raises(RefusedError, match="needs an owner"):
        step_down(membership)

    successor = make_member(project, Role.OWNER)
    step_down(membership)

    assert [name for name, role in roles(project).items() if role == "owner"] == [successor.username]
    assert not project.invitations.exists()


def test_owner_changes_a_role_and_removes_the_member(owner_client, project):
    member = make_member(project)
    arguments = [project.pk, member.memberships.get().pk]

    owner_client.post(reverse("platform:change_role", args=arguments), {"role": "reviewer"})
    assert roles(project)[member.username] == "reviewer"
    owner_client.post(reverse("platform:remove_member", args=arguments))
    assert member.username not in roles(project)


def test_invitation_works_only_while_its_sender_is_an_owner(client, project):
    link = invited(project, Role.OWNER)
    project.memberships.update(role=Role.RESEARCHER)

    assert client.post(link, NEWCOMER).status_code == 404


@pytest.mark.parametrize("route", ["platform:invite", "platform:make_token", "platform:give_sign_in_link"])
def test_secret_is_shown_once_on_a_page_that_can_be_reloaded(owner_client, project, route):
    User.objects.update(is_superuser=True)
    arguments = {"platform:invite": [project.pk], "platform:give_sign_in_link": [owner_of(project).pk]}

    sent = owner_client.post(reverse(route, args=arguments.get(route)), {"role": "reviewer", "name": "Notes"})
    stored = str(Session.objects.get().get_decoded())
    shown, reloaded = owner_client.get(sent.url), owner_client.get(sent.url)

    assert "no-store" in shown["Cache-Control"]
    assert secret_in(shown) not in reloaded.text + stored


def test_browser_is_sent_back_to_a_refused_form_with_the_reason_and_the_name(project):
    browser = Client(headers={"Accept": "text/html"})
    typed = {"username": "zoë", "password": "wrong", "password1": "short", "password2": "short"}

    for address, reason in [
        ("/sign-in/?next=%2Faccount%2F", "a correct username"),
        (invited(project), "too short"),
    ]:
        page = browser.post(address, typed, follow=True)

        assert page.redirect_chain == [(address, 302)]
        assert (reason in page.text, 'value="zoë"' in page.text) == (True, True)
