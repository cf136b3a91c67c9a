"""The fitted numbers of a method, as plain data."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from scriptloom.engine.clauses.values import METHODS, Method
from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import read_path
from scriptloom.engine.files.text import decode

FORMAT = 1
_TABLES = ("antecedent", "end", "confidence")
_LARGEST = 1e6


@dataclass(frozen=True, slots=True)
class Weights:
    """Each table gives the weight of a feature by its name. A feature that it lacks counts for nothing."""

    method: Method
    antecedent: Mapping[str, float] = field(default_factory=dict)
    end: Mapping[str, float] = field(default_factory=dict)
    confidence: Mapping[str, float] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        tables = {
            table: {name: round(weight, 3) for name, weight in sorted(getattr(self, table).items())}
            for table in _TABLES
        }
        return {"format": FORMAT, "method": self.method, **tables}

    @classmethod
    def from_json(cls, value: Any, *, file: str | None = None) -> Self:
        if not isinstance(value, dict) or value.get("method") not in METHODS:
            raise InputError("these are not weights for relative clauses: they name no method", file=file)
        if "format" not in value:
            raise InputError(
                "these are not weights for relative clauses; `scriptloom refit` writes those", file=file
            )
        if value["format"] != FORMAT:
            raise InputError(f"the weights have format {value['format']}, not {FORMAT}", file=file)
        for table in _TABLES:
            if not isinstance(value.get(table), dict) or not all(map(_is_weight, value[table].values())):
                raise InputError(f'"{table}" must give a number for each feature', file=file)
        return cls(value["method"], *(value[table] for table in _TABLES))


def read_weights(path: str | Path) -> Weights:
    file = read_path(path)
    return _parse(decode(file), file=file.name)


def _parse(text: str, *, file: str) -> Weights:
    try:
        return Weights.from_json(json.loads(text), file=file)
    except RecursionError:
        raise InputError("the JSON is nested too deeply", file=file) from None
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", file=file, line=error.lineno) from error


@cache
def shipped_weights(method: Method) -> Weights:
    name = f"data/{method}.json"
    return _parse(files(__package__).joinpath(name).read_text(encoding="utf-8"), file=name)


def _is_weight(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value) and abs(value) < _LARGEST
