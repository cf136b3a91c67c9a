"""The site's first account, and the link that signs it in before it has a password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.urls import reverse
from django.utils.crypto import constant_time_compare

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
