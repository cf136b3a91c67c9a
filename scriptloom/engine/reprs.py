"""Short reprs for values that may hold a whole corpus."""

from dataclasses import fields
from typing import Any

from scriptloom.engine.files.records import quoted


def short_repr(value: Any, *shown: str, **counted: int) -> str:
    """Such as `<Esd id='a' steps=7>`. The angle brackets say that it is no code that rebuilds the value."""
    parts = [f"{name}={_brief(getattr(value, name))}" for name in shown]
    parts += (f"{name}={count}" for name, count in counted.items())
    return f"<{' '.join([type(value).__name__, *parts])}>"


def lengths(value: Any) -> dict[str, int]:
    """The length of each of a dataclass's tuples that is not empty."""
    items = {field.name: getattr(value, field.name) for field in fields(value)}
    return {name: len(item) for name, item in items.items() if item and isinstance(item, tuple)}


def _brief(item: object) -> str:
    if isinstance(item, str):
        return quoted(item)
    return f"{item:.3f}" if isinstance(item, float) else repr(item)
