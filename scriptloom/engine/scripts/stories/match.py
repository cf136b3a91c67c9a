"""Which scenarios a story is about, by tf-idf over their ESDs. Importing this loads gensim."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import TfidfModel
from gensim.parsing.porter import PorterStemmer
from gensim.parsing.preprocessing import STOPWORDS
from gensim.similarities import SparseMatrixSimilarity

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.values import Scenario

WORD = re.compile(r"[^\W\d_]{2,}")
# gensim's stop words include some that tell everyday activities apart.
IGNORED_WORDS = STOPWORDS - {"bill", "call", "computer", "cry", "empty", "fill", "fire"}
DECIMALS = 4


@dataclass(frozen=True, slots=True)
class Match:
    """`score` is the cosine of the story and the scenario, from 0 (no word in common) to 1."""

    scenario: str
    score: float


def match_stories(
    stories: Sequence[str], scenarios: Sequence[Scenario], *, top: int = 10
) -> list[tuple[Match, ...]]:
    """For each story, its `top` closest scenarios, the best first. Equal scores go by name."""
    if top < 1:
        raise InputError(f"the number of scenarios for each story must be at least 1, not {top}")
    scenarios = sorted(scenarios, key=lambda scenario: scenario.name)
    documents = [_stems(_text_of(scenario)) for scenario in scenarios]
    words = Dictionary(documents, prune_at=None)
    if not words:
        return [tuple(Match(scenario.name, 0.0) for scenario in scenarios[:top]) for _ in stories]
    # The square root keeps a word that every ESD repeats from drowning the rest.
    weights = TfidfModel(dictionary=words, wlocal=np.sqrt, wglobal=_rarity)
    vectors = [weights[words.doc2bow(document)] for document in documents]
    index = SparseMatrixSimilarity(vectors, num_features=len(words), dtype=np.float64)

    matches = []
    for story in stories:
        scores = np.round(np.ravel(index[weights[words.doc2bow(_stems(story))]]), DECIMALS)
        best = np.argsort(-scores, kind="stable")[:top]
        matches.append(tuple(Match(scenarios[row].name, float(scores[row])) for row in best))
    return matches


def _text_of(scenario: Scenario) -> str:
    return " ".join([scenario.name, *(step.text for esd in scenario.esds for step in esd.steps)])


def _rarity(scenarios_with_word: int, scenario_count: int) -> float:
    # Without the + 1, every word of a project with one scenario would weigh log(1) = 0, and nothing would
    # match.
    return math.log((scenario_count + 1) / scenarios_with_word)


def _stems(text: str) -> list[str]:
    words = WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return [stem(word) for word in words if word not in IGNORED_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    stem: str = PorterStemmer().stem(word)
    return stem
