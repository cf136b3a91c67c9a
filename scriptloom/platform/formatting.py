"""How numbers read on a page. Every template has these filters."""

from django import template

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
