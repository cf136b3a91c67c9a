"""The small network that judges candidates. `benchmarks/tagging.py --write` fits its weights."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from scriptloom.engine.scripts.steps.table import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, slots=True)
class Network:
    """One hidden layer of rectified units."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def chances(self, features: Floats) -> Floats:
        """For features of shape (verbs, candidates, n). A verb's chances add up to at most 1."""
        units = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        each = expit(units @ self.output + self.output_bias)
        chances: Floats = each / np.maximum(each.sum(axis=1, keepdims=True), 1)
        return chances


@cache
def shipped_network() -> Network:
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return Network(**{name: np.array(values) for name, values in stored.items()})
