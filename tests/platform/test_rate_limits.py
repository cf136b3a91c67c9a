import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from scriptloom.crowd.pools import link_batch
from scriptloom.platform.models import RateLimit
from scriptloom.platform.rate_limits import address_of
from tests.support.factories import make_asking_study

RIGHT = "seven tall kettles"


@pytest.fixture
def chief(db, settings):
    settings.SIGN_IN_ATTEMPTS = 2
    return User.objects.create_superuser("chief", password=RIGHT)


def attempt(password, url="/sign-in/", name="chief", address="192.0.2.1"):
    return Client().post(url, {"username": name, "password": password}, REMOTE_ADDR=address)


@pytest.mark.parametrize(("url", "status"), [("/sign-in/", 429), ("/admin/login/", 200)])
def test_wrong_passwords_shut_out_even_the_right_one_until_the_period_ends(chief, url, status):
    attempt("wrong", "/sign-in/")
    attempt("wrong", "/admin/login/")

    refused = attempt(RIGHT, url)

    assert refused.status_code == status
    assert "Too many wrong passwords. Try again in 15 minutes" in refused.text
    assert attempt(RIGHT, url, address="192.0.2.2").status_code == 302
    RateLimit.objects.update(renews_at=timezone.now())
    assert attempt(RIGHT, url).status_code == 302


def test_ipv6_visitor_is_limited_across_their_own_network_and_shuts_out_no_other(chief):
    for address in ("2001:db8:0:1::1", "2001:db8:0:1:ffff::2"):
        attempt("wrong", address=address)

    assert attempt(RIGHT, address="2001:db8:0:1:abcd::3").status_code == 429
    assert attempt(RIGHT, address="2001:db8:0:2::1").status_code == 302


def test_right_passwords_are_not_counted(chief):
    assert [attempt(RIGHT).status_code for _ in range(3)] == [302] * 3


@pytest.mark.parametrize("varied", ["name", "address"])
def test_guessing_across_names_or_addresses_is_limited_too(chief, varied):
    statuses = [attempt("wrong", **{varied: f"192.0.2.{n}"}).status_code for n in range(21)]

    assert statuses == [200] * 20 + [429]


@pytest.mark.parametrize(
    ("behind_proxy", "forwarded", "expected"),
    [
        (False, "192.0.2.9", "127.0.0.1"),
        (True, "192.0.2.9, 192.0.2.7", "192.0.2.7"),
        (True, "", "127.0.0.1"),
        (True, "2001:db8::1:2:3:4", "2001:db8::/64"),
        (True, "::ffff:192.0.2.7", "192.0.2.7"),
    ],
)
def test_address_is_the_one_that_the_client_cannot_choose(rf, settings, behind_proxy, forwarded, expected):
    settings.BEHIND_PROXY = behind_proxy

    assert address_of(rf.get("/", headers={"X-Forwarded-For": forwarded})) == expected


def test_only_new_workers_from_a_crowded_address_are_turned_away(client, scenario, settings):
    settings.NEW_WORKERS_PER_HOUR = 2
    link = link_batch(make_asking_study(scenario).pool).worker_link
    assert [client.get(link, {"worker": name}).status_code for name in "aab"] == [302] * 3

    refused = client.get(link, {"worker": "c"})

    assert refused.status_code == 429
    assert "Too many new workers have come from your network" in refused.text
    assert scenario.project.workers.count() == 2
    assert client.get(link, {"worker": "a"}).status_code == 302
    assert client.get(link, {"worker": "c"}, REMOTE_ADDR="192.0.2.2").status_code == 302
