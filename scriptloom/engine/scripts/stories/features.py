"""What speaks for a verb's being a mention of an event. Nothing here is peculiar to one scenario."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np
from scipy.special import softmax

from scriptloom.engine.language.embeddings import embed
from scriptloom.engine.scripts.steps.table import Floats, Ints
from scriptloom.engine.scripts.steps.vectors import sentence_vectors, unit, verb_vectors
from scriptloom.engine.scripts.stories.verbs import Verb
from scriptloom.engine.scripts.stories.wordings import Wordings

CANDIDATES = 4
# Cosines are divided by this before the steps vote, so that only the nearest few count.
TEMPERATURE = 0.06
# Keeps divisions by a count away from zero.
SMOOTHING = 0.5
# One story has too few phrases to fill the model's batches.
STORIES_PER_BATCH = 100

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Phrases:
    """A story's verbs, with a vector for each one's wording, for the verb alone and for its clause."""

    verbs: Sequence[Verb]
    vectors: Floats
    verb_vectors: Floats
    clause_vectors: Floats


@dataclass(frozen=True, slots=True)
class Candidates:
    """For each verb, its likeliest events as indices into `Wordings.events`, and their features.

    `guesses` are rough chances of all events, by the wordings alone.
    """

    events: Ints
    features: Floats
    verb_vectors: Floats
    guesses: Floats


def in_batches(stories: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(stories)
    while batch := list(islice(remaining, STORIES_PER_BATCH)):
        yield batch


def embed_phrases(stories: Iterable[Sequence[Verb]]) -> Iterator[Phrases]:
    for batch in in_batches(stories):
        texts = [verb.wording for verbs in batch for verb in verbs]
        vectors = (_by_story(one, batch) for one in (sentence_vectors(texts), verb_vectors(texts)))
        yield from map(Phrases, batch, *vectors, embed_clauses(batch))


def embed_clauses(stories: Sequence[Sequence[Verb]]) -> list[Floats]:
    return _by_story(embed([verb.clause for verbs in stories for verb in verbs]), stories)


def _by_story(vectors: Floats, stories: Sequence[Sequence[Verb]]) -> list[Floats]:
    return np.split(vectors, np.cumsum([len(verbs) for verbs in stories[:-1]], dtype=np.intp))


def find_candidates(story: Phrases, script: Wordings) -> Candidates:
    """The story has at least one verb."""
    verbs = story.verbs
    cosines, clause_cosines = story.vectors @ script.vectors.T, story.clause_vectors @ script.plain_vectors.T
    verb_cosines = story.verb_vectors @ script.verb_vectors.T
    votes = _votes(cosines, script)
    to_centroid = story.vectors @ script.centroids.T
    with_verb = np.array([script.steps_with([verb.lemma]) for verb in verbs])
    with_noun = np.array([script.steps_with(verb.nouns) for verb in verbs])
    with_neighbours = story.vectors.copy()
    with_neighbours[1:] += story.vectors[:-1] / 2
    with_neighbours[:-1] += story.vectors[1:] / 2
    closeness = [
        *(np.maximum.reduceat(one, script.starts, axis=1) for one in (cosines, clause_cosines)),
        *(one @ script.classifier for one in (story.vectors, story.clause_vectors)),
        to_centroid,
        story.clause_vectors @ script.plain_centroids.T,
        unit(with_neighbours) @ script.centroids.T,
        # Without what all of the script's steps have in common.
        unit(story.vectors - script.mean) @ unit(script.centroids - script.mean).T,
        np.array([script.word_evidence(verb.wording.split()) for verb in verbs]),
        np.array([script.word_evidence(verb.clause.split()) for verb in verbs]),
        np.array([script.word_evidence(verb.sentence_words) for verb in verbs]),
    ]
    columns = [
        *closeness,
        *(one - one.max(axis=1, keepdims=True) for one in closeness),
        # Whether another verb of the story says it better.
        to_centroid - to_centroid.max(axis=0),
        votes,
        np.log(votes + 1e-4),
        _votes(clause_cosines, script),
        np.maximum.reduceat(verb_cosines, script.starts, axis=1),
        np.add.reduceat(verb_cosines, script.starts, axis=1) / script.sizes,
        *_word_features(with_verb, script),
        *_word_features(with_noun, script),
        np.sqrt(script.sizes / script.sizes.max()),
        np.array([event.rare for event in script.events]),
        # "I went shopping" names the whole scenario, and none of its events.
        (story.vectors @ script.name_vector)[:, None],
        *_verb_features(verbs).T[:, :, None],
    ]
    promise = votes + _among_events(with_verb) / 4
    events = np.argsort(-promise, axis=1, kind="stable")[:, :CANDIDATES]
    guesses = votes * np.clip(2 * cosines.max(axis=1, keepdims=True) - 1, 0, 1)
    return Candidates(events, of_candidates(columns, events, len(script.events)), story.verb_vectors, guesses)


def of_candidates(columns: Sequence[Floats], events: Ints, event_count: int) -> Floats:
    """Features of verbs and all events, as one array by verb, candidate and feature."""
    table = np.empty((len(events), event_count), dtype=np.float32)
    chosen = np.empty((*events.shape, len(columns)), dtype=np.float32)
    rows = np.arange(len(events))[:, None]
    for index, column in enumerate(columns):
        table[:] = column
        chosen[:, :, index] = table[rows, events]
    return chosen


def _votes(cosines: Floats, script: Wordings) -> Floats:
    votes: Floats = np.add.reduceat(softmax(cosines / TEMPERATURE, axis=1), script.starts, axis=1)
    return votes


def _among_events(counts: Floats) -> Floats:
    shares: Floats = counts / (counts.sum(axis=1, keepdims=True) + SMOOTHING)
    return shares


def _word_features(counts: Floats, script: Wordings) -> list[Floats]:
    in_script = counts.sum(axis=1, keepdims=True) / script.sizes.sum()
    return [np.sqrt(counts / script.sizes), _among_events(counts), np.sqrt(in_script)]


def _verb_features(verbs: Sequence[Verb]) -> Floats:
    """Its grammar, and its part in the story. In a story of the past, the present tense is a comment."""
    past_share = np.mean([verb.in_past for verb in verbs])
    lasts = {verb.lemma: row for row, verb in enumerate(verbs)}
    firsts = {verb.lemma: row for row, verb in reversed(list(enumerate(verbs)))}
    return np.array(
        [
            (
                *verb.grammar,
                *(verb.sentence == number for number in (0, 1, verbs[-1].sentence)),
                verb.in_past,
                verb.in_past * past_share,
                (not verb.in_past) * past_share,
                firsts[verb.lemma] < row,
                lasts[verb.lemma] > row,
                np.log(len(verb.wording.split()) or 1),
            )
            for row, verb in enumerate(verbs)
        ]
    )
