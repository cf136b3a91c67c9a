"""Whole cents, which we keep, to and from the decimal strings that providers want."""

from decimal import Decimal


def to_major(cents: int) -> str:
    return f"{Decimal(cents) / 100:.2f}"


def to_cents(major: str | Decimal) -> int:
    return round(Decimal(major) * 100)
