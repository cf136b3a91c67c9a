"""The site's first account, and the limit on wrong passwords."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest

from scriptloom.platform.rate_limits import address_of, count_attempt, refund_attempt

ATTEMPT_PERIOD = timedelta(minutes=15)


def first_account() -> User:
    """The oldest superuser; on a new site, one with no password."""
    oldest = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    return oldest or User.objects.create_superuser("admin")


@contextmanager
def sign_in_attempt(request: HttpRequest, username: str) -> Iterator[None]:
    """Count an attempt before its password is checked, so that parallel ones count. A success is refunded."""
    address, name = address_of(request), username.casefold()
    # The limits for a name alone and an address alone stop guessing from many addresses or at many names.
    # They are higher, so that one person's typing errors do not lock out a lab that shares an address.
    limits = {
        f"sign-in {address} {name}": settings.SIGN_IN_ATTEMPTS,
        f"sign-in-from {address}": 10 * settings.SIGN_IN_ATTEMPTS,
        f"sign-in-as {name}": 10 * settings.SIGN_IN_ATTEMPTS,
    }
    with transaction.atomic():
        for subject, limit in limits.items():
            count_attempt(subject, limit, ATTEMPT_PERIOD)
    yield
    for subject in limits:
        refund_attempt(subject)
