"""Measures of how a written ESD looks, on plain text."""

import re
from collections import Counter
from collections.abc import Sequence

COPIED_SHARE = 0.8
# The least cosine with the topic, given 0, 1, 2, or more other ESDs. A bare name is less like an ESD than
# other ESDs are. The ends are near the first percentile of SMILE's ESDs.
ON_TOPIC = (0.20, 0.28, 0.36, 0.44)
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
    """People do rinse or wait twice, so one repeat counts only where it follows its duplicate at once."""
    words = list(map(_words, steps))
    counts = Counter(words)
    repeats = len(words) - len(counts)
    for index, step in enumerate(steps):
        follows_duplicate = index > 0 and words[index] == words[index - 1]
        if follows_duplicate or (repeats > 1 and counts[words[index]] > 1):
            return step
    return None


def is_off_topic(steps: Sequence[str], scenario: str, peers: Sequence[Sequence[str]]) -> bool:
    """Whether it reads unlike the scenario's name and its other ESDs. This loads the sentence model."""
    from scriptloom.engine.language.embeddings import embed

    vectors = embed([", ".join(steps), scenario, *(", ".join(peer) for peer in peers[:MOST_PEERS])])
    topic = NAME_WEIGHT * vectors[1] + vectors[2:].sum(axis=0)
    cosine = float(vectors[0] @ topic / (topic @ topic) ** 0.5)
    return cosine < ON_TOPIC[min(len(peers), len(ON_TOPIC) - 1)]
