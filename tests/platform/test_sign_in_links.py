import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from scriptloom.platform import sign_in_links
from scriptloom.platform.sign_in_links import read_link, sign_in_link, use_link

PASSWORD = "seven tall kettles"


@pytest.fixture
def user(db):
    return User.objects.create_user("forgetful", password="long since forgotten")


def signs_in(link):
    client = Client()
    client.post(link)
    return get_user(client).is_authenticated


def test_link_survives_being_opened_and_then_works_once(client, user):
    link = sign_in_link(user)

    assert client.head(link).status_code == 200
    assert "Sign in as forgetful" in client.get(link).text
    assert not get_user(client).is_authenticated
    assert [signs_in(link), signs_in(link)] == [True, False]
    user.refresh_from_db()
    again = sign_in_link(user)
    assert [signs_in(again), signs_in(again)] == [True, False]


def test_one_of_two_requests_at_once_gets_in(user):
    token = sign_in_link(user).split("/")[-2]
    first, second = read_link(token), read_link(token)

    assert [use_link(first), use_link(second)] == [True, False]


def test_address_cannot_turn_a_link_into_a_password_reset(client, user):
    client.post(sign_in_link(user) + "?forgotten=1", {"forgotten": "1"})

    assert "old_password" in client.get("/account/").text


def test_going_back_to_a_used_link_keeps_the_user_signed_in(client, user):
    client.post(link := sign_in_link(user))

    assert "You are still signed in as forgetful" in client.get(link, follow=True).text


def test_superusers_link_lets_a_forgotten_password_be_replaced_once(admin_client, client, user):
    page = admin_client.post(reverse("platform:give_sign_in_link", args=[user.pk]), follow=True)
    link = re.search('id="secret">(.*?)<', page.text)[1]

    assert client.post(link).url == "/account/"
    assert not signs_in(link)
    client.post("/account/", {"new_password1": PASSWORD, "new_password2": PASSWORD})

    assert Client().login(username="forgetful", password=PASSWORD)
    assert "old_password" in client.get("/account/").text


@pytest.mark.parametrize("cause", ["age", "new password", "deactivated", "giver demoted"])
def test_link_lapses(user, admin_user, monkeypatch, cause):
    link = sign_in_link(user, reset_by=admin_user)
    if cause == "age":
        monkeypatch.setattr(sign_in_links, "LINK_LIFETIME", timedelta(0))
    elif cause == "new password":
        User.objects.update(password="another")
    elif cause == "deactivated":
        User.objects.filter(pk=user.pk).update(is_active=False)
    else:
        User.objects.update(is_superuser=False)

    assert not signs_in(link)
