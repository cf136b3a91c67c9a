"""How numbers and times read on a page. Every template has these filters."""

from datetime import datetime

from django import template
from django.utils import dateformat, timezone
from django.utils.html import format_html

register = template.Library()

_SYMBOLS = {"USD": "$", "GBP": "£"}
_UNKNOWN = "–"


@register.filter
def money(cents: float | None, currency: str) -> str:
    if cents is None:
        return _UNKNOWN
    sign = "−" if cents < 0 else ""
    return f"{sign}{_SYMBOLS.get(currency, currency + ' ')}{abs(cents) / 100:,.2f}"


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return _UNKNOWN if share is None else f"{share:.{decimals}%}"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return _UNKNOWN
    if seconds < 90:
        return f"{seconds:.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:,.1f} h"


@register.filter
def hours(seconds: float) -> str:
    count = seconds / 3600
    figure = "<0.1" if 0 < count < 0.05 else f"{count:.1f}" if 0 < count < 100 else f"{count:,.0f}"
    return f"{figure}\N{NO-BREAK SPACE}h"


@register.filter
def moment(when: datetime | None) -> str:
    """The day and the time, with the zone's name. `times.js` moves it to the reader's zone."""
    if when is None:
        return _UNKNOWN
    return format_html('<time datetime="{}" data-shows="moment">{}</time>', _iso(when), _with_zone(when))


@register.filter
def day(when: datetime | None) -> str:
    """The day alone. Its tooltip has the time and the zone."""
    if when is None:
        return _UNKNOWN
    markup = '<time datetime="{}" data-shows="day" title="{}">{}</time>'
    return format_html(
        markup, _iso(when), _with_zone(when), dateformat.format(timezone.localtime(when), "j M Y")
    )


def _iso(when: datetime) -> str:
    return when.isoformat(timespec="seconds")


def _with_zone(when: datetime) -> str:
    local = timezone.localtime(when)
    name = local.tzname() or ""
    # Many zones have only an offset for a name, such as +04.
    return f"{dateformat.format(local, 'j M Y, H:i')} {name if name.isalpha() else f'UTC{name}'}"
