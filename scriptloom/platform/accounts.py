"""The site's first account, links that sign in without a password, and the limit on wrong passwords."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from scriptloom.platform.allowances import address_of, give_back, take

ATTEMPT_PERIOD = timedelta(minutes=15)
LINK_LIFETIME = timedelta(days=1)
_SALT = "scriptloom.sign-in"


def first_account() -> User:
    """The oldest superuser; on a new site, one with no password."""
    oldest = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    return oldest or User.objects.create_superuser("admin")


def sign_in_link(user: User) -> str:
    """It works for a day, or until the user's password changes."""
    token = signing.dumps([user.pk, user.get_session_auth_hash()[:16]], salt=_SALT)
    return settings.SITE_URL + reverse("platform:sign_in_by_link", args=[token])


def user_of_link(token: str) -> User | None:
    try:
        user_id, password_mark = signing.loads(token, salt=_SALT, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id, is_active=True).first()
    return user if user and constant_time_compare(user.get_session_auth_hash()[:16], password_mark) else None


@contextmanager
def sign_in_attempt(request: HttpRequest, username: str) -> Iterator[None]:
    """Count an attempt before the password is checked, so that parallel ones count too. Success is free."""
    address, name = address_of(request), username.casefold()
    # The wider limits stop guessing across names or addresses; one person's slips do not lock a lab out.
    limits = {
        f"sign-in {address} {name}": settings.SIGN_IN_ATTEMPTS,
        f"sign-in-from {address}": 10 * settings.SIGN_IN_ATTEMPTS,
        f"sign-in-as {name}": 10 * settings.SIGN_IN_ATTEMPTS,
    }
    with transaction.atomic():
        for subject, limit in limits.items():
            take(subject, limit, ATTEMPT_PERIOD)
    yield
    for subject in limits:
        give_back(subject)
