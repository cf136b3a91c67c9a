"""The small network that judges candidates. `benchmarks/tagging.py --write` fits its weights."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from scriptloom.engine.scripts.steps.table import Floats
from scriptloom.engine.scripts.stories.features import Candidates

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, slots=True)
class Network:
    """One hidden layer. `verb_prior` says from a verb's vector how often it is an event."""

    verb_prior: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def chances(self, candidates: Candidates) -> Floats:
        """For each verb and candidate. They may add up to over 1, as events can be alike."""
        units = np.maximum(inputs(candidates, self.verb_prior) @ self.hidden + self.hidden_bias, 0)
        chances: Floats = expit(units @ self.output + self.output_bias)
        return chances


def inputs(candidates: Candidates, verb_prior: Floats) -> Floats:
    priors = np.broadcast_to((candidates.verb_vectors @ verb_prior)[:, None], candidates.events.shape)
    return np.dstack([candidates.features, priors])


@cache
def shipped_network() -> Network:
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return Network(**{name: np.array(values) for name, values in stored.items()})
