"""Taking some ESDs' words out of texts that quote them."""

import re
from collections.abc import Iterable
from typing import Any

ERASED = "[erased]"
# What tells apart two events with one label.
_NUMBERING = re.compile(r" \(\d+\)$")
_QUOTATION = re.compile(r"(?<=“)[^”]+(?=”)")


class Redaction:
    """Words that an ESD which stays has too are that ESD's as much, and are left."""

    def __init__(self, leaving: Iterable[str], staying: Iterable[str]) -> None:
        self._leaving = "\n".join(["", *leaving, ""]).casefold()
        self._staying = "\n".join(["", *staying, ""]).casefold()

    def covers(self, text: str) -> bool:
        """A whole step, or several words of one, as in an event's shortened label."""
        text = _NUMBERING.sub("", text.casefold())
        sought = text if " " in text else f"\n{text}\n"
        return bool(text) and sought in self._leaving and sought not in self._staying

    def apply(self, value: Any) -> Any:
        """A text, or JSON, without the strings and quotations that are such a step."""
        match value:
            case str() if self.covers(value):
                return ERASED
            case str():
                return _QUOTATION.sub(lambda quoted: ERASED if self.covers(quoted[0]) else quoted[0], value)
            case list():
                return [self.apply(item) for item in value]
            case dict():
                return {key: item if key == "kind" else self.apply(item) for key, item in value.items()}
        return value
