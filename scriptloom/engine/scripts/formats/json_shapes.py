"""Checks on the shape of parsed JSON, with messages that name the part at fault."""

from typing import Any, TypeVar

from scriptloom.engine.errors import InputError

Value = TypeVar("Value")

_WORDS: dict[type, str] = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "a whole number",
    bool: "true or false",
}


def checked(value: object, kind: type[Value], what: str) -> Value:
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise InputError(f"{what} must be {_WORDS[kind]}")
    return value


def field(parent: object, key: str, kind: type[Value], default: Value | None = None) -> Value:
    """The value of a key, which must be there unless it has a default."""
    value = checked(parent, dict, f"what holds {key!r}").get(key)
    if value is None:
        value = default
    if value is None:
        raise InputError(f"{key!r} is missing")
    return checked(value, kind, repr(key))


def share(parent: dict[str, Any], key: str) -> float:
    value = parent.get(key, 1.0)
    if not isinstance(value, int | float) or not 0 <= value <= 1.001:
        raise InputError(f"{key!r} must be a number from 0 to 1")
    return float(value)


def items(value: object, count: int, what: str) -> list[Any]:
    if not isinstance(value, list) or len(value) != count:
        raise InputError(f"{what} must be a list of {count}")
    return value
