"""Limits on how often something is done. They are counted in the database, which all processes share."""

import ipaddress
import math
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import RateLimit


class RateLimitError(RefusedError):
    def __init__(self, renews_at: datetime) -> None:
        minutes = max(math.ceil((renews_at - timezone.now()) / timedelta(minutes=1)), 1)
        self.wait = "a minute" if minutes == 1 else f"{minutes} minutes"
        super().__init__(f"This has been done too often. Try again in {self.wait}.")


def address_of(request: HttpRequest) -> str:
    """The client's address; for IPv6 its network, since one connection has a whole /64."""
    text = str(request.META.get("REMOTE_ADDR", ""))
    if settings.BEHIND_PROXY:
        # Our proxy wrote the last entry. The client may have written the others.
        text = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip() or text
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return text
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)


@transaction.atomic
def count_attempt(subject: str, limit: int, period: timedelta) -> None:
    """Count one more, or raise `RateLimitError`. A period begins with its first count."""
    now = timezone.now()
    counter, _ = RateLimit.objects.select_for_update().get_or_create(
        key=_key(subject), defaults={"renews_at": now}
    )
    if counter.renews_at <= now or not counter.used:
        counter.used, counter.renews_at = 0, now + period
    if counter.used >= limit:
        raise RateLimitError(counter.renews_at)
    counter.used += 1
    counter.save()


def refund_attempt(subject: str) -> None:
    RateLimit.objects.filter(key=_key(subject), used__gt=0).update(used=F("used") - 1)


def drop_expired_counters() -> None:
    RateLimit.objects.filter(renews_at__lte=timezone.now()).delete()


def _key(subject: str) -> str:
    return salted_hmac("scriptloom.allowance", subject, algorithm="sha256").hexdigest()
