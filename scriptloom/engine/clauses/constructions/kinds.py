"""The kinds of split, by name."""

from collections.abc import Iterable

from scriptloom.engine.clauses.values import KINDS, Kind
from scriptloom.engine.errors import InputError

LABELS: dict[Kind, str] = {
    "relative": "Relative clauses",
    "coordination": "Coordinated clauses",
    "verb-phrase": "Coordinated verb phrases",
    "apposition": "Appositives",
    "where-when": "Where and when clauses",
    "concession": "Although, though and whereas",
    "semicolon": "Semicolons",
}


def read_kinds(names: str | Iterable[str]) -> tuple[Kind, ...]:
    """From "all", names with commas between them, or several names."""
    asked = [str(name).strip().lower() for name in (names.split(",") if isinstance(names, str) else names)]
    unknown = [name for name in asked if name not in (*KINDS, "all")]
    if unknown or not asked:
        wrong = repr(unknown[0]) if unknown else "an empty list"
        raise InputError(f"the kinds to split must be all, or some of {', '.join(KINDS)}; not {wrong}")
    return tuple(kind for kind in KINDS if kind in asked or "all" in asked)
