"""Telling when two names are one activity in other words."""

import re

_SMALL_WORDS = {"a", "an", "the", "some", "my", "your", "his", "her", "our", "their", "one's"}
_WORD = re.compile(r"[\w']+")
_ENDING = re.compile(r"(?<=\w\w)(ing|es|e|s)$")
_DOUBLED = re.compile(r"(\w)\1$")


def name_key(name: str) -> str:
    """The same for “Baking a cake” and “bake cakes”."""
    words = [word for word in _WORD.findall(name.casefold().replace("_", " ")) if word not in _SMALL_WORDS]
    return " ".join(_DOUBLED.sub(r"\1", _ENDING.sub("", word)) for word in words) or name.casefold()
