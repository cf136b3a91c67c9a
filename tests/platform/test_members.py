import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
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
    link = secret_in(owner_client.post(reverse("dashboard:invite", args=[project.pk]), {"role": "reviewer"}))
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

    owner_client.post(reverse("dashboard:change_role", args=arguments), {"role": "reviewer"})
    assert roles(project)[member.username] == "reviewer"
    owner_client.post(reverse("dashboard:remove_member", args=arguments))
    assert member.username not in roles(project)


def test_superusers_link_lets_a_forgotten_password_be_replaced_once(admin_client, client):
    user = User.objects.create_user("forgetful", password="long since forgotten")
    link = secret_in(admin_client.post(reverse("platform:give_sign_in_link", args=[user.pk])))

    assert client.get(link).url == "/account/"
    client.post("/account/", {"new_password1": PASSWORD, "new_password2": PASSWORD})

    assert Client().login(username="forgetful", password=PASSWORD)
    assert "old_password" in client.get("/account/").text
    assert Client().get(link).url == "/sign-in/"
