"""Two logistic regressions judge the candidates, the second in the light of the first one's chances.

`benchmarks/tagging.py --write` fits their weights.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from scriptloom.engine.scripts.steps.table import Floats
from scriptloom.engine.scripts.stories.context import context_features
from scriptloom.engine.scripts.stories.features import Candidates, of_candidates
from scriptloom.engine.scripts.stories.wordings import Wordings

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, slots=True)
class Passes:
    """`verb_prior` says from a verb's vector how often it is an event. `weights` has a row for each pass."""

    verb_prior: Floats
    weights: Floats

    def chances(self, candidates: Candidates, script: Wordings) -> Floats:
        """For each verb and event; 0 unless it is a candidate. A row may add up to over 1."""
        chances = candidates.guesses
        for weights in self.weights:
            chances = judge(candidates, pass_inputs(candidates, chances, script, self.verb_prior), weights)
        return chances


def pass_inputs(candidates: Candidates, chances: Floats, script: Wordings, verb_prior: Floats) -> Floats:
    """By verb, candidate and feature. The last feature is 1, for the intercept."""
    priors = (candidates.verb_vectors @ verb_prior)[:, None]
    columns = [*context_features(chances, script), priors, np.ones(1)]
    return np.dstack([candidates.features, of_candidates(columns, candidates.events, len(script.events))])


def judge(candidates: Candidates, inputs: Floats, weights: Floats) -> Floats:
    chances = np.zeros(candidates.guesses.shape)
    np.put_along_axis(chances, candidates.events, expit(inputs @ weights), axis=1)
    return chances


@cache
def shipped_passes() -> Passes:
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return Passes(**{name: np.array(values) for name, values in stored.items()})
