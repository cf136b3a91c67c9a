"""Marking the events of scripts in stories. Importing this loads gensim."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import count

import numpy as np

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.records import quoted
from scriptloom.engine.scripts.blas import one_blas_thread
from scriptloom.engine.scripts.corrections.corrected_script import scenario_of
from scriptloom.engine.scripts.steps.table import Floats
from scriptloom.engine.scripts.steps.vectors import unit
from scriptloom.engine.scripts.stories.expectations import Expectations
from scriptloom.engine.scripts.stories.features import (
    Phrases,
    embed_clauses,
    embed_phrases,
    find_candidates,
    in_batches,
)
from scriptloom.engine.scripts.stories.match import match_stories
from scriptloom.engine.scripts.stories.passes import Passes, shipped_passes
from scriptloom.engine.scripts.stories.values import Match, Tag, TaggedStory
from scriptloom.engine.scripts.stories.verbs import Verb, find_verbs
from scriptloom.engine.scripts.stories.wordings import Wordings
from scriptloom.engine.scripts.values import Script

LEAST_CONFIDENCE = 0.25
# One doubtful tag must not imply half of the script.
SURE = 0.5
# Without a named scenario, this many scripts with the story's words are tried.
SHORTLIST = 2
# A script's fit is the score of `match` plus these shares of three other measures.
TOPIC_WEIGHT, EVENTS_WEIGHT, LENGTH_WEIGHT = 0.6, 0.15, -0.15
LEAST_FIT = 0.42
# Every measure grows with a story's length, up to about this many verbs.
FULL_LENGTH = 40


class Tagger:
    """Tags stories with one script."""

    @one_blas_thread()
    def __init__(self, script: Script, passes: Passes | None = None) -> None:
        if not has_events(script):
            raise InputError(f"the script of {quoted(script.scenario)} has no events to tag with")
        self.wordings = Wordings(script)
        self.expectations = Expectations(script)
        self._passes = passes or shipped_passes()

    def tag(self, number: int, text: str, phrases: Phrases) -> TaggedStory:
        found = self._mentions(phrases) if phrases.verbs else []
        done = [tag for verb, tag in found if not (verb.negated or verb.intended)]
        sure = [tag.event for tag in done if tag.confidence >= SURE]
        implied = self.expectations.implied(sure, {tag.event for _, tag in found})
        following = self.expectations.next_events([tag.event for tag in done])
        return TaggedStory(
            number,
            self.wordings.script.scenario,
            text,
            # "I did not pay" is no mention of paying, and keeps paying from being implied.
            tags=tuple(tag for verb, tag in found if not verb.negated),
            implied=implied,
            next=tuple(one for one in following if all(one.event != other.event for other in implied)),
        )

    @one_blas_thread()
    def _mentions(self, phrases: Phrases) -> list[tuple[Verb, Tag]]:
        found = []
        chances = self._passes.chances(find_candidates(phrases, self.wordings), self.wordings)
        for verb, chance in zip(phrases.verbs, chances, strict=True):
            if chance.max() >= LEAST_CONFIDENCE:
                event = self.wordings.events[chance.argmax()]
                confidence = round(float(chance.max()), 3)
                found.append((verb, Tag(event.id, event.label, verb.head, verb.span, confidence)))
        return found

    def topic_fit(self, clause_vectors: Floats) -> float:
        """How much a story's clauses are about this script, for a story of its length."""
        topic = unit(clause_vectors.sum(axis=0, keepdims=True))[0] @ self.wordings.topic_vector
        return float(TOPIC_WEIGHT * topic + LENGTH_WEIGHT * np.log(min(len(clause_vectors), FULL_LENGTH)))


def _events_fit(story: TaggedStory) -> float:
    surest = {tag.event: tag.confidence for tag in sorted(story.tags, key=lambda tag: tag.confidence)}
    return float(EVENTS_WEIGHT * np.log1p(sum(surest.values())))


def has_events(script: Script) -> bool:
    return any(event.descriptions and not event.outside for event in script.events)


def tag_stories(stories: Sequence[str], script: Script) -> Iterator[TaggedStory]:
    tagger = Tagger(script)
    rows = zip(stories, embed_phrases(find_verbs(stories)), strict=True)
    for number, (text, phrases) in enumerate(rows, start=1):
        yield tagger.tag(number, text, phrases)


def tag_with_best_script(stories: Sequence[str], scripts: Sequence[Script]) -> Iterator[TaggedStory]:
    """Each story gets the script that fits it best, or none. The scripts' names must differ."""
    by_name = {script.scenario: script for script in scripts if has_events(script)}
    shortlists = match_stories(stories, [scenario_of(script) for script in by_name.values()], top=SHORTLIST)
    tagger_of = cache(lambda name: Tagger(by_name[name]))
    for batch in in_batches(zip(count(1), stories, find_verbs(stories), shortlists)):
        numbers, texts, verbs, matches = zip(*batch, strict=True)
        trials = list(map(partial(_trials, tagger_of), matches, embed_clauses(verbs)))
        # Embedding takes most of the time, so a story that no script can fit gets no more of it.
        phrases = embed_phrases(own if tried else () for own, tried in zip(verbs, trials, strict=True))
        yield from map(_best_tagging, numbers, texts, phrases, trials)


def _trials(
    tagger_of: Callable[[str], Tagger], matches: Sequence[Match], clause_vectors: Floats
) -> list[tuple[Tagger, float]]:
    """The taggers that may fit a story, each with its fit before any event is found."""
    verb_count = len(clause_vectors)
    taggers = [(tagger_of(one.scenario), one.score) for one in matches if one.score and verb_count]
    fits = [(tagger, score + tagger.topic_fit(clause_vectors)) for tagger, score in taggers]
    return [(tagger, fit) for tagger, fit in fits if _highest_fit(fit, verb_count) > LEAST_FIT]


def _highest_fit(fit: float, verb_count: int) -> float:
    """The fit if every verb were a sure event."""
    return float(fit + EVENTS_WEIGHT * np.log1p(verb_count))


def _best_tagging(
    number: int, text: str, phrases: Phrases, trials: Sequence[tuple[Tagger, float]]
) -> TaggedStory:
    best, best_fit = TaggedStory(number, None, text), LEAST_FIT
    for tagger, untagged_fit in trials:
        if _highest_fit(untagged_fit, len(phrases.verbs)) > best_fit:
            tagged = tagger.tag(number, text, phrases)
            fit = untagged_fit + _events_fit(tagged)
            if tagged.tags and fit > best_fit:
                best, best_fit = tagged, fit
    return best
