"""Links that sign in once, without a password."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from scriptloom.platform.access import is_superuser

LINK_LIFETIME = timedelta(days=1)
_SALT = "scriptloom.sign-in-link"


@dataclass(frozen=True, slots=True)
class SignInLink:
    user: User
    # Whether its user may then set a password without knowing the old one.
    resets_password: bool


def sign_in_link(user: User, *, reset_by: User | None = None) -> str:
    """It works for a day, until the user next signs in or their password changes.

    `reset_by` is the superuser who gives it to someone with a forgotten password.
    """
    token = signing.dumps([user.pk, _fingerprint(user), reset_by.pk if reset_by else None], salt=_SALT)
    return settings.SITE_URL + reverse("platform:sign_in_by_link", args=[token])


def read_link(token: str) -> SignInLink | None:
    """None unless it still works. Reading does not use it up."""
    try:
        user_id, fingerprint, reset_by = signing.loads(token, salt=_SALT, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not constant_time_compare(_fingerprint(user), fingerprint):
        return None
    if reset_by and not is_superuser(reset_by):
        return None
    return SignInLink(user, resets_password=bool(reset_by))


def use_link(link: SignInLink) -> bool:
    """Of several requests that have read one link, just one gets True."""
    unchanged = User.objects.filter(pk=link.user.pk, last_login=link.user.last_login)
    return bool(unchanged.update(last_login=timezone.now()))


def _fingerprint(user: User) -> str:
    signed_in = user.last_login.timestamp() if user.last_login else None
    return salted_hmac(_SALT, f"{user.password} {signed_in}", algorithm="sha256").hexdigest()[:16]
