"""A script, made ready for comparing a story's verbs with its steps."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from scriptloom.engine.language.embeddings import embed
from scriptloom.engine.scripts.steps.table import Floats
from scriptloom.engine.scripts.steps.vectors import sentence_vectors, unit, verb_vectors, wording
from scriptloom.engine.scripts.stories.match import stem
from scriptloom.engine.scripts.stories.sequence import EventChain
from scriptloom.engine.scripts.values import Script

# Added to counts of steps, so that a rare word or a small event proves little.
WORD_SMOOTHING = 3


class Wordings:
    """The script needs an event that is not outside. Steps run event by event, from each of `starts`."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.events = [event for event in script.events if event.descriptions and not event.outside]
        self.sizes = np.array([len(event.descriptions) for event in self.events])
        self.starts = np.cumsum(self.sizes) - self.sizes
        steps = [step for event in self.events for step in event.descriptions]
        event_of = [row for row, event in enumerate(self.events) for _ in event.descriptions]
        texts = [step.text for step in steps]

        self.vectors, self.verb_vectors = sentence_vectors(texts), verb_vectors(texts)
        self.plain_vectors = embed([wording(text) for text in texts])
        self.centroids = unit(np.add.reduceat(self.vectors, self.starts))
        self.plain_centroids = unit(np.add.reduceat(self.plain_vectors, self.starts))
        self.mean = self.vectors.mean(axis=0, keepdims=True)
        self.name_vector = embed([script.scenario])[0]
        self.topic_vector = unit(unit(self.mean) + self.name_vector)[0]
        # A ridge regression from a step's vector to its event learns what tells the events apart.
        spread = self.vectors.T @ self.vectors + np.eye(self.vectors.shape[1])
        self.classifier = np.linalg.solve(spread, np.add.reduceat(self.vectors, self.starts).T)

        self._steps_with: dict[str, Floats] = defaultdict(lambda: np.zeros(len(self.events)))
        for text, event in zip(texts, event_of, strict=True):
            for word in set(map(stem, wording(text).split())):
                self._steps_with[word][event] += 1
        scale = len(steps) / (self.sizes + WORD_SMOOTHING)
        self._evidence = {
            word: np.log1p(scale * counts / (counts.sum() + WORD_SMOOTHING))
            for word, counts in self._steps_with.items()
        }

        sequences = defaultdict(list)
        for key, event in sorted(zip((step.key for step in steps), event_of, strict=True)):
            sequences[key.esd].append(event)
        self.chain = EventChain(sequences.values(), len(self.events))
        self.places = np.zeros(len(self.events))
        for sequence in sequences.values():
            np.add.at(self.places, sequence, (np.arange(len(sequence)) + 0.5) / len(sequence))
        self.places /= self.sizes
        self.order = self._order()

    def steps_with(self, words: Iterable[str]) -> Floats:
        """For each event, how many of its steps have the word that it has most often."""
        counts = [self._steps_with[word] for word in map(stem, words) if word in self._steps_with]
        most: Floats = np.max([np.zeros(len(self.events)), *counts], axis=0)
        return most

    def word_evidence(self, words: Iterable[str]) -> Floats:
        """For each event, how much more often than the rest of the script it has these words."""
        known = sorted(self._evidence.keys() & set(map(stem, words)))
        return sum((self._evidence[word] for word in known), np.zeros(len(self.events)))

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
