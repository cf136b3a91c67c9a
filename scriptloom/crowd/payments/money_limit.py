"""Changing a project's money limit.

The providers' accounts are the site's, and anyone who can sign in can own a project. So only a superuser
raises a limit. An owner lowers it, or asks for more.
"""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet

from scriptloom.crowd.payments.ledger import lock_money
from scriptloom.platform.access import is_superuser, require_role
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import LimitRequest, Project, Role

State = LimitRequest.State


def waiting_requests() -> QuerySet[LimitRequest]:
    """A request lapses when its sender is no longer an owner."""
    return LimitRequest.objects.filter(
        state=State.WAITING,
        owner__is_active=True,
        project__memberships__user=F("owner"),
        project__memberships__role=Role.OWNER,
    )


def current_request(project: Project) -> LimitRequest | None:
    """The latest request, if it is waiting or was refused."""
    latest = project.limit_requests.select_related("owner", "decided_by").order_by("pk").last()
    if latest and (latest.state == State.REFUSED or waiting_requests().filter(pk=latest.pk).exists()):
        return latest
    return None


@transaction.atomic
def change_limit(
    project: Project, owner: User, limit: int, currency: str, reason: str = ""
) -> LimitRequest | None:
    """Set the limit, or return the request for it if this owner may not. Either replaces a waiting request.

    A limit below what is committed stops new spending, and takes back nothing that was promised.
    """
    locked = lock_money(project.pk)
    require_role(project.pk, owner, Role.OWNER)
    _check_currency(locked, currency)
    terms = {"owner": owner, "limit": limit, "currency": currency, "reason": reason}
    needs_grant = _is_raise(locked, limit, currency) and not is_superuser(owner.pk)
    if needs_grant and (same := waiting_requests().filter(project=project, **terms).first()):
        return same
    locked.limit_requests.filter(state=State.WAITING).update(state=State.WITHDRAWN)
    if needs_grant:
        return locked.limit_requests.create(**terms)
    _set_limit(project, limit, currency)
    return None


@transaction.atomic
def decide_request(asked: LimitRequest, superuser: User, *, grant: bool, reply: str = "") -> None:
    locked = lock_money(asked.project_id)
    if not is_superuser(superuser.pk):
        raise RefusedError("Only the site's administrator can decide on a money limit.")
    if not waiting_requests().filter(pk=asked.pk).exists():
        asked.refresh_from_db()
        if asked.state == State.WAITING:
            raise RefusedError(f"Nothing was changed: {asked.owner} is no longer an owner of that project.")
        raise RefusedError(f"Nothing was changed: that request has already been {asked.state}.")
    if grant:
        _check_currency(locked, asked.currency)
        _set_limit(locked, asked.limit, asked.currency)
    asked.state, asked.decided_by, asked.reply = State.GRANTED if grant else State.REFUSED, superuser, reply
    asked.save(update_fields=["state", "decided_by", "reply"])


@transaction.atomic
def withdraw_request(asked: LimitRequest, owner: User) -> None:
    lock_money(asked.project_id)
    require_role(asked.project_id, owner, Role.OWNER)
    if not LimitRequest.objects.filter(pk=asked.pk, state=State.WAITING).update(state=State.WITHDRAWN):
        asked.refresh_from_db()
        raise RefusedError(f"That request has already been {asked.state}.")


def _is_raise(project: Project, limit: int, currency: str) -> bool:
    # The site knows no exchange rates, so any sum in another currency may be worth more.
    return limit > (project.money_limit if currency == project.currency else 0)


def _check_currency(project: Project, currency: str) -> None:
    if currency != project.currency and project.ledger.exists():
        raise RefusedError("The currency cannot change once money has been committed.")


def _set_limit(project: Project, limit: int, currency: str) -> None:
    project.money_limit, project.currency = limit, currency
    project.save(update_fields=["money_limit", "currency"])
