"""Fitted logistic regressions, and the JSON file that holds those of one method."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.steps.table import Floats

BIAS = "bias"
MAX_BYTES = 1_000_000
MAX_WEIGHT = 1e6
CELLS_IN_A_BLOCK = 40_000

Features = Mapping[str, Floats]
# A weight for each feature, and the bias.
Regression = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Weights:
    """`vectors` names the word vectors that the `paper` method was fitted with."""

    method: str
    regressions: Mapping[str, Regression]
    fitted_on: Sequence[str] = ()
    vectors: str | None = None

    def to_json(self) -> str:
        fields = {"method": self.method, "fitted_on": self.fitted_on, "vectors": self.vectors}
        return json.dumps({**fields, "regressions": self.regressions}, indent=1) + "\n"


def read_weights(path: Path | None, method: str, expected: Mapping[str, Sequence[str]]) -> Weights:
    """The file's weights, or the shipped ones. `expected` lists the features of each regression."""
    path = path or Path(__file__).parent / method / "weights.json"

    def refusal(cause: str) -> InputError:
        return InputError(f"{cause}; write one with `scriptloom fit --method {method}`", file=str(path))

    try:
        with path.open("rb") as file:
            stored = json.loads(file.read(MAX_BYTES))
        weights = Weights(**stored)
        found = {name: set(regression) for name, regression in weights.regressions.items()}
        numbers = [number for regression in weights.regressions.values() for number in regression.values()]
    except OSError as error:
        raise InputError(f"cannot read the weights: {error.strerror}", file=str(path)) from None
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise refusal("this is not a file of weights") from None
    if weights.method != method:
        raise refusal(f"these weights are for the {weights.method} method, not for {method}")
    if found != {name: {*features, BIAS} for name, features in expected.items()}:
        raise refusal("these weights are for other features than this version uses")
    if not all(isinstance(number, int | float) and abs(number) < MAX_WEIGHT for number in numbers):
        raise refusal("a weight is not a number of a usable size")
    return weights


def log_odds(regression: Regression, features: Features) -> Floats:
    bias = np.full(next(iter(features.values())).shape, regression[BIAS], dtype=np.float32)
    return add_log_odds(bias, regression, features)


def add_log_odds(odds: Floats, regression: Regression, features: Features) -> Floats:
    """The log odds that other features of the regression gave, with those of these."""
    total = odds.copy()
    # A few rows at a time, so that their sums stay in the processor's cache.
    blocks = total.size // CELLS_IN_A_BLOCK + 1
    height = len(total) // blocks + 1
    for start in range(0, len(total), height):
        rows = slice(start, start + height)
        part, term = total[rows], np.empty_like(total[rows])
        for name, values in features.items():
            part += np.multiply(regression[name], values[rows], out=term)
    return total


def predict(regression: Regression, features: Features) -> Floats:
    chances: Floats = expit(log_odds(regression, features))
    return chances


def to_log_odds(chances: Floats) -> Floats:
    bounded = np.clip(chances, math.exp(-9), 1 - math.exp(-9))
    bounded /= 1 - bounded
    return np.log(bounded, out=bounded)
