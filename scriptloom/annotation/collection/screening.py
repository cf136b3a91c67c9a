"""Measures of how a written ESD looks, on plain text."""

import re
from collections import Counter
from collections.abc import Sequence

COPIED_SHARE = 0.8
OFF_TOPIC_BELOW = 0.25
# The scenario's name weighs as much as this many ESDs, so that a few bad early ones do not set the topic.
NAME_WEIGHT = 3
MOST_PEERS = 10


def _words(step: str) -> str:
    return " ".join(re.findall(r"\w+", step.casefold())) or step


def copied_share(steps: Sequence[str], other: Sequence[str]) -> float:
    """The share of the different steps that the other list has too, case and punctuation aside."""
    own = set(map(_words, steps))
    return len(own & set(map(_words, other))) / len(own)


def repeated_step(steps: Sequence[str]) -> str | None:
    """People do rinse or wait twice, so one repeat counts only where it follows its twin at once."""
    words = list(map(_words, steps))
    counts = Counter(words)
    repeats = len(words) - len(counts)
    for index, step in enumerate(steps):
        follows_twin = index > 0 and words[index] == words[index - 1]
        if follows_twin or (repeats > 1 and counts[words[index]] > 1):
            return step
    return None


def topic_likeness(steps: Sequence[str], scenario: str, peers: Sequence[Sequence[str]]) -> float:
    """The cosine with the scenario's name and its other ESDs. This loads the sentence model."""
    from scriptloom.engine.language.embedding import embed

    vectors = embed([", ".join(steps), scenario, *(", ".join(peer) for peer in peers[:MOST_PEERS])])
    topic = NAME_WEIGHT * vectors[1] + vectors[2:].sum(axis=0)
    return float(vectors[0] @ topic / (topic @ topic) ** 0.5)
