"""Which scenarios a story is about, by tf-idf over their ESDs. Importing this loads gensim."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import TfidfModel
from gensim.parsing.porter import PorterStemmer
from gensim.parsing.preprocessing import STOPWORDS
from gensim.similarities import SparseMatrixSimilarity

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.stories.values import Match
from scriptloom.engine.scripts.values import Scenario

WORD = re.compile(r"[^\W\d_]{2,}")
# gensim's stop words include some that tell everyday activities apart.
IGNORED_WORDS = STOPWORDS - {"bill", "call", "computer", "cry", "empty", "fill", "fire"}
DECIMALS = 4


def match_stories(
    stories: Sequence[str], scenarios: Sequence[Scenario], *, top: int = 10
) -> list[tuple[Match, ...]]:
    """For each story, its `top` closest scenarios, the best first. Equal scores go by name."""
    if top < 1:
        raise InputError(f"the number of scenarios for each story must be at least 1, not {top}")
    scenarios = sorted(scenarios, key=lambda scenario: scenario.name)
    documents = [_stems(_text_of(scenario)) for scenario in scenarios]
    words = Dictionary(documents, prune_at=None)
    numbered = enumerate(stories, start=1)
    if not words:
        return [_ranked(number, scenarios, np.zeros(len(scenarios)), top) for number, _ in numbered]
    # The square root keeps a word that every ESD repeats from drowning the rest.
    weights = TfidfModel(dictionary=words, wlocal=np.sqrt, wglobal=_rarity)
    vectors = [weights[words.doc2bow(document)] for document in documents]
    index = SparseMatrixSimilarity(vectors, num_features=len(words), dtype=np.float64)

    matches = []
    for number, story in numbered:
        scores = np.round(np.ravel(index[weights[words.doc2bow(_stems(story))]]), DECIMALS)
        matches.append(_ranked(number, scenarios, scores, top))
    return matches


def _ranked(story: int, scenarios: Sequence[Scenario], scores: np.ndarray, top: int) -> tuple[Match, ...]:
    best = enumerate(np.argsort(-scores, kind="stable")[:top], start=1)
    return tuple(Match(story, rank, scenarios[row].name, float(scores[row])) for rank, row in best)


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
