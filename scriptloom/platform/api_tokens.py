"""Personal tokens for the API."""

import secrets

from django.contrib.auth.models import User
from django.utils import timezone

from scriptloom.platform.models import ApiToken, digest_of


def create_token(user: User, name: str) -> str:
    """Only its digest is stored, so it can be shown just this once."""
    token = f"scriptloom_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=digest_of(token))
    return token


def user_of_token(token: str) -> User | None:
    rows = ApiToken.objects.filter(digest=digest_of(token), user__is_active=True)
    found = rows.select_related("user").first()
    # Only the day of use is recorded, so that most API reads write nothing and wait for no write lock.
    if found and found.used_on != timezone.localdate():
        rows.update(used_on=timezone.localdate())
    return found.user if found else None
