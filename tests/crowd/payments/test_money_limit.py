import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from scriptloom.crowd.payments.ledger import money_left, totals
from scriptloom.crowd.payments.money_limit import change_limit, decide_request, waiting_requests
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.members import change_role
from scriptloom.platform.models import Project, Role
from tests.support.factories import make_member, owner_of
from tests.support.payments import make_batch

BANNER = "asks for a higher money limit"


def limit_of(project):
    return Project.objects.values_list("money_limit", "currency").get(pk=project.pk)


@pytest.fixture
def ask(owner_client, project):
    url = reverse("crowd:money_limit", args=[project.pk])
    return lambda limit, currency="USD": owner_client.post(
        url, {"limit": limit, "currency": currency}, follow=True
    )


@pytest.fixture
def decide(admin_client):
    return lambda asked, decision, reply="": admin_client.post(
        reverse("crowd:decide_limit_request", args=[asked.pk]),
        {"decision": decision, "reply": reply},
        follow=True,
    )


def test_making_the_superuser_an_owner_lets_nobody_else_raise_the_limit(ask, project, admin_user):
    project.memberships.create(user=admin_user, role=Role.OWNER)

    assert "It stays at $0.00" in ask("5000").text
    assert limit_of(project) == (0, "USD")


def test_superuser_who_is_an_owner_raises_it_at_once(project, admin_user):
    project.memberships.create(user=admin_user, role=Role.OWNER)

    assert change_limit(project, admin_user, 100, "GBP") is None
    assert limit_of(project) == (100, "GBP")


def test_superuser_who_is_no_member_sees_a_request_and_grants_it_once(ask, decide, project, admin_client):
    assert BANNER not in ask("50").text
    ask("50")
    asked = project.limit_requests.get()
    assert BANNER in admin_client.get("/").text

    assert "granted a limit of $50.00" in decide(asked, "grant").text
    assert limit_of(project) == (5000, "USD")
    assert BANNER not in admin_client.get("/").text
    ask("20")
    assert "already been granted" in decide(asked, "grant").text
    assert limit_of(project) == (2000, "USD")


def test_owner_reads_why_a_request_was_refused(ask, decide, project, owner_client):
    ask("50")
    decide(project.limit_requests.get(), "refuse", "Not before March")

    assert "Not before March" in owner_client.get(reverse("crowd:money", args=[project.pk])).text
    assert limit_of(project) == (0, "USD")


@pytest.mark.parametrize("meanwhile", ["asks for more", "saves the old limit", "withdraws", "steps down"])
def test_request_that_no_longer_stands_is_not_granted(ask, decide, project, owner_client, meanwhile):
    ask("50")
    read = project.limit_requests.get()
    if meanwhile == "withdraws":
        owner_client.post(reverse("crowd:withdraw_limit_request", args=[project.pk, read.pk]))
    elif meanwhile == "steps down":
        make_member(project, Role.OWNER)
        change_role(read.owner.memberships.get(), Role.RESEARCHER)
    else:
        ask("5000" if meanwhile == "asks for more" else "0")

    assert "Nothing was changed" in decide(read, "grant").text
    assert limit_of(project) == (0, "USD")


def test_another_currency_counts_as_a_raise(ask, project):
    Project.objects.update(money_limit=10_000)
    ask("99", "GBP")

    assert limit_of(project) == (10_000, "USD")
    assert waiting_requests().get().currency == "GBP"


def test_former_superuser_cannot_grant(project, admin_user):
    asked = change_limit(project, owner_of(project), 100, "USD")
    User.objects.update(is_superuser=False)

    with pytest.raises(RefusedError, match="administrator"):
        decide_request(asked, admin_user, grant=True)


def test_limit_below_what_is_committed_stops_new_spending_only(ask, project, paid_pool, prolific):
    make_batch(paid_pool, prolific)

    assert "$6.00 that is already committed still stands" in ask("1").text
    project.refresh_from_db()
    assert (project.money_limit, money_left(project), totals(project.ledger.all()).committed) == (100, 0, 600)
    with pytest.raises(RefusedError, match="currency cannot change"):
        change_limit(project, owner_of(project), 0, "GBP")


def test_new_project_admin_and_api_cannot_set_a_limit(owner_client, admin_client, project):
    fields = {"name": "Rich", "money_limit": 500}
    owner_client.post("/", fields)

    assert admin_client.post(f"/admin/platform/project/{project.pk}/change/", fields).status_code == 403
    for method in ("POST", "PUT", "PATCH"):
        assert admin_client.generic(method, f"/api/projects/{project.pk}").status_code == 405
    assert list(Project.objects.values_list("money_limit", flat=True)) == [0, 0]
