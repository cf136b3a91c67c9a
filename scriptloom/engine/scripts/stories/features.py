"""What speaks for a verb's being a mention of an event. Nothing here is peculiar to one scenario."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from scriptloom.engine.language.embeddings import embed
from scriptloom.engine.scripts.steps.table import Floats
from scriptloom.engine.scripts.steps.vectors import sentence_vectors, unit, verb_vectors, wording
from scriptloom.engine.scripts.stories.match import stem
from scriptloom.engine.scripts.stories.verbs import Verb
from scriptloom.engine.scripts.values import Script

CANDIDATES = 5
# Cosines are divided by this before the steps vote, so that only the nearest few count.
TEMPERATURE = 0.06
# How much a verb's say on the order falls with each verb that lies between.
DECAY = 0.75
# Keeps divisions by a count or a weight away from zero.
SMOOTHING = 0.5


@dataclass(frozen=True, slots=True)
class Candidates:
    """For each verb, its likeliest events as indices into `Wordings.events`, and their features."""

    events: NDArray[np.intp]
    features: Floats
    verb_vectors: Floats


class Wordings:
    """A script, made ready for comparing verbs with its steps. It needs an event that is not outside."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.events = [event for event in script.events if event.descriptions and not event.outside]
        steps = [step for event in self.events for step in event.descriptions]
        texts = [step.text for step in steps]
        self.sizes = np.array([len(event.descriptions) for event in self.events])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.vectors, self.verb_vectors = sentence_vectors(texts), verb_vectors(texts)
        self.centroids = unit(np.add.reduceat(self.vectors, self.starts))
        self.mean = self.vectors.mean(axis=0, keepdims=True)
        # A ridge regression from a step's vector to its event learns what tells the events apart.
        members = np.repeat(np.eye(len(self.events)), self.sizes, axis=0)
        spread = self.vectors.T @ self.vectors + np.eye(self.vectors.shape[1])
        self.classifier = np.linalg.solve(spread, self.vectors.T @ members)
        self.topic_vector = unit(unit(self.mean) + embed([script.scenario]))[0]

        self._steps_with: dict[str, Floats] = defaultdict(lambda: np.zeros(len(self.events)))
        for text, event in zip(texts, np.repeat(range(len(self.events)), self.sizes), strict=True):
            for word in set(map(stem, wording(text).split())):
                self._steps_with[word][event] += 1

        numbers = defaultdict(list)
        for step in steps:
            numbers[step.esd].append(step.step)
        places = [(sorted(numbers[one.esd]).index(one.step) + 0.5) / len(numbers[one.esd]) for one in steps]
        self.places = np.add.reduceat(places, self.starts) / self.sizes
        self.order = self._order()

    def steps_with(self, words: Sequence[str]) -> Floats:
        """For each event, how many of its steps have the word that it has most often."""
        counts = [self._steps_with[word] for word in map(stem, words) if word in self._steps_with]
        most: Floats = np.max([np.zeros(len(self.events)), *counts], axis=0)
        return most

    def _order(self) -> Floats:
        """From 1 where the row's event always comes before the column's, to -1 where it always follows."""
        index = {event.id: row for row, event in enumerate(self.events)}
        counts = np.zeros((len(index), len(index)))
        for first, second, count in self.script.order_counts:
            if first in index and second in index:
                counts[index[first], index[second]] = count
        by_place = np.tanh(4 * (self.places[None, :] - self.places[:, None]))
        order: Floats = (counts - counts.T + by_place) / (counts + counts.T + 1)
        return order


def find_candidates(verbs: Sequence[Verb], script: Wordings) -> Candidates:
    """`verbs` are those of one story, and there is at least one."""
    texts = [verb.wording for verb in verbs]
    vectors = sentence_vectors(texts)
    cosines = vectors @ script.vectors.T
    heads = verb_vectors(texts)
    verb_cosines = heads @ script.verb_vectors.T
    nearest = np.maximum.reduceat(cosines, script.starts, axis=1)
    to_centroid = vectors @ script.centroids.T
    votes = np.add.reduceat(softmax(cosines / TEMPERATURE, axis=1), script.starts, axis=1)
    with_verb = np.array([script.steps_with([verb.lemma]) for verb in verbs])
    with_noun = np.array([script.steps_with(verb.nouns) for verb in verbs])
    best = nearest.max(axis=1, keepdims=True)
    with_neighbours = vectors.copy()
    with_neighbours[1:] += vectors[:-1] / 2
    with_neighbours[:-1] += vectors[1:] / 2
    closeness = [
        nearest,
        to_centroid,
        vectors @ script.classifier,
        unit(with_neighbours) @ script.centroids.T,
        # Without what all of the script's steps have in common.
        unit(vectors - script.mean) @ unit(script.centroids - script.mean).T,
    ]

    columns = [
        *closeness,
        *(one - one.max(axis=1, keepdims=True) for one in closeness),
        # Whether another verb of the story says it better.
        to_centroid - to_centroid.max(axis=0),
        votes,
        np.log(votes + 1e-4),
        np.maximum.reduceat(verb_cosines, script.starts, axis=1),
        np.add.reduceat(verb_cosines, script.starts, axis=1) / script.sizes,
        *_word_features(with_verb, script),
        *_word_features(with_noun, script),
        np.sqrt(script.sizes / script.sizes.max()),
        np.array([event.rare for event in script.events]),
        *_order_features(votes * np.clip(2 * best - 1, 0, 1), script),
        *np.array([verb.grammar for verb in verbs]).T[:, :, None],
    ]
    promise = votes + _among_events(with_verb) / 4
    events = np.argsort(-promise, axis=1, kind="stable")[:, :CANDIDATES]
    chosen = [np.take_along_axis(np.broadcast_to(one, votes.shape), events, axis=1) for one in columns]
    return Candidates(events, np.stack(chosen, axis=-1).astype(np.float32), heads)


def _among_events(counts: Floats) -> Floats:
    shares: Floats = counts / (counts.sum(axis=1, keepdims=True) + SMOOTHING)
    return shares


def _word_features(counts: Floats, script: Wordings) -> list[Floats]:
    in_script = counts.sum(axis=1, keepdims=True) / script.sizes.sum()
    return [np.sqrt(counts / script.sizes), _among_events(counts), np.sqrt(in_script)]


def _order_features(guesses: Floats, script: Wordings) -> list[Floats]:
    """How well each event would fit between the other verbs. `guesses` says which events those may be."""
    rows = np.arange(len(guesses))
    strength = guesses.sum(axis=1, keepdims=True)
    place = (np.cumsum(strength, axis=0) - strength / 2) / (strength.sum() + 1e-6)
    features = [place, script.places, np.abs(place - script.places), (rows / len(rows))[:, None]]
    for direction, order in ((1, script.order), (-1, script.order.T)):
        for decay in (DECAY, 1):
            others = _running_sums(guesses[::direction], decay)[::direction]
            weight = others.sum(axis=1, keepdims=True) + SMOOTHING
            features += [others @ order / weight, np.tanh(others)]
        near = _running_sums(guesses[::direction], DECAY)[::direction]
        distances = np.abs(script.places[:, None] - script.places)
        features.append(near @ distances / (near.sum(axis=1, keepdims=True) + SMOOTHING))
    return features


def _running_sums(rows: Floats, decay: float) -> Floats:
    """For each row, the sum of those before it, the nearer ones counting more."""
    sums = np.zeros_like(rows)
    for row in range(1, len(rows)):
        sums[row] = rows[row - 1] + decay * sums[row - 1]
    return sums
