"""How well stories are tagged, with weights that have not seen the story's scenario.

Run: python benchmarks/tagging.py [--shared FOLDER] [--scripts FILE] [--write] [--speed]. Exits 1 if a
target is missed.
"""

import argparse
import importlib
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scripts.corpus import ROOT, Corpus
from scripts.round_speed import unused_models
from sklearn.linear_model import LogisticRegression

import scriptloom
from scriptloom.engine.files.source import read_path
from scriptloom.engine.scripts.formats import read_scripts, script_to_dict, scripts_to_json
from scriptloom.engine.scripts.stories import tagger as tagging
from scriptloom.engine.scripts.stories.features import Candidates, Phrases, embed_phrases, find_candidates
from scriptloom.engine.scripts.stories.passes import WEIGHTS_FILE, Passes, judge, pass_inputs
from scriptloom.engine.scripts.stories.verbs import find_verbs
from scriptloom.engine.scripts.stories.wordings import Wordings

TARGET_F = 0.58
TARGET_SECONDS = 60
PASSES = 2
# The inverse of the penalty on the regressions' weights.
FREEDOM = 0.05
VERB_PENALTY = 10
SENTENCE_END = re.compile(r"(?<=[.!?]) ")


@dataclass
class Story:
    """`truths` has the gold name of each verb: empty if it is no event, and `None` if it is not judged."""

    marked: dict
    phrases: Phrases
    candidates: Candidates
    truths: np.ndarray


@dataclass
class Sample:
    """A script and its stories. `names` has its events' gold names, and `known` those that are judged."""

    wordings: Wordings
    names: dict[int, str | None]
    known: set[str]
    stories: list[Story]

    @cached_property
    def outcomes(self) -> tuple[np.ndarray, np.ndarray]:
        """For each verb and candidate: whether the scorer judges it, and whether it is right."""
        names = np.array([self.names.get(event.id) for event in self.wordings.events], dtype=object)
        events = np.concatenate([story.candidates.events for story in self.stories])
        truths = np.concatenate([story.truths for story in self.stories])[:, None]
        is_known = np.array([name in self.known for name in names])
        return is_known[events] & np.not_equal(truths, None), names[events] == truths

    @cached_property
    def verb_moments(self) -> tuple[np.ndarray, np.ndarray]:
        """This sample's share of the equations of a regression from a verb's vector to its being an event."""
        truths = np.concatenate([story.truths for story in self.stories])
        judged = np.not_equal(truths, None)
        vectors = np.concatenate([story.candidates.verb_vectors for story in self.stories])[judged]
        vectors = vectors.astype(float) - vectors.mean(axis=0)
        return vectors.T @ vectors, vectors.T @ (truths[judged] != "")


def sample_of(script, stories, gold, scorer) -> Sample:
    in_stories = {mention["event"] for story in stories for mention in story["events"]}
    known = {name for name in gold.values() if name and name in in_stories}
    wordings, found = Wordings(script), []
    for story, phrases in zip(
        stories, embed_phrases(find_verbs(one["text"] for one in stories)), strict=True
    ):
        marked = {one["span"][0]: one["event"] if one["event"] in known else None for one in story["events"]}
        truths = np.array([marked.get(verb.head[0], "") for verb in phrases.verbs], dtype=object)
        found.append(Story(story, phrases, find_candidates(phrases, wordings), truths))
    return Sample(wordings, scorer.counterparts(script_to_dict(script), gold), known, found)


def fit_verb_prior(samples: list[Sample]) -> np.ndarray:
    spread, moments = map(sum, zip(*(sample.verb_moments for sample in samples), strict=True))
    return np.linalg.solve(spread + VERB_PENALTY * np.eye(len(spread)), moments)


def fit(samples: list[Sample]) -> Passes:
    """Each pass learns from the chances that the one before gives these same samples."""
    # The passes must learn how far to trust a prior that has not seen the scenario.
    priors = [fit_verb_prior([other for other in samples if other is not one]) for one in samples]
    rows = [
        (story.candidates, sample.wordings, prior)
        for sample, prior in zip(samples, priors, strict=True)
        for story in sample.stories
    ]
    judged, right = map(np.concatenate, zip(*(sample.outcomes for sample in samples), strict=True))
    chances, weights = [candidates.guesses for candidates, *_ in rows], []
    for _ in range(PASSES):
        inputs = [pass_inputs(row[0], before, *row[1:]) for row, before in zip(rows, chances, strict=True)]
        weights.append(fit_regression(np.concatenate(inputs)[judged], right[judged]))
        chances = [judge(row[0], one, weights[-1]) for row, one in zip(rows, inputs, strict=True)]
    return Passes(fit_verb_prior(samples), np.array(weights))


def fit_regression(inputs: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The scaling is folded into the weights, of which the last is the intercept."""
    features = inputs[:, :-1].astype(float)
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    model = LogisticRegression(C=FREEDOM, solver="newton-cholesky").fit((features - mean) / spread, right)
    weights = model.coef_[0] / spread
    return np.append(weights, model.intercept_ - mean @ weights)


def count_next(tagger: tagging.Tagger, tagged: list[list[int]]) -> Counter:
    """Hide each story's last tagged event, with any mentions of it just before, and guess it."""
    main = sorted((one for one in tagger.wordings.events if not one.rare), key=lambda one: -one.share)
    tagged = [events for events in tagged if len(set(events)) > 1]
    counts = Counter()
    for events in tagged:
        hidden, seen = events[-1], events[:-1]
        while seen[-1] == hidden:
            seen.pop()
        rankings = {
            "next": [one.event for one in tagger.expectations.next_events(seen)],
            "the commonest event": [one.id for one in main],
            "the commonest not yet mentioned": [one.id for one in main if one.id not in seen],
        }
        for name, ranking in rankings.items():
            counts.update({(name, top): int(hidden in ranking[:top]) for top in (1, 3)})
        counts["stories"] += 1
    return counts


def report_tags(samples: list[Sample], taggers: list[tagging.Tagger], scorer) -> float:
    total, guesses = Counter(), Counter()
    for sample, tagger in zip(samples, taggers, strict=True):
        counts, sequences = Counter(), []
        for story in sample.stories:
            tags = tagger.tag(1, story.marked["text"], story.phrases).tags
            counts += scorer.judge(story.marked, list(map(asdict, tags)), sample.names, sample.known)
            sequences.append([tag.event for tag in tags])
        print(f"{sample.wordings.script.scenario:36} F {scorer.figures(counts)[2]:.3f}")
        total += counts
        guesses.update(count_next(tagger, sequences))
    print("Scenario left out: precision {:.3f}  recall {:.3f}  F {:.3f}".format(*scorer.figures(total)))
    stories = guesses.pop("stories")
    print(f"The hidden last event of {stories} stories:")
    for (name, top), count in guesses.items():
        print(f"  {name:32} in the top {top}  {count / stories:.1%}")
    return scorer.figures(total)[2]


def report_choice(scripts, stories: list[dict], unrelated: list[str]) -> None:
    def chosen(texts, among):
        return [story.scenario for story in tagging.tag_with_best_script(texts, among)]

    print(f"Without a named scenario, of {len(stories)} stories:")
    openings = [" ".join(SENTENCE_END.split(story["text"])[:3]) for story in stories]
    for part, texts in (("whole", [story["text"] for story in stories]), ("three sentences", openings)):
        found = chosen(texts, scripts)
        own = sum(name == story["scenario"] for name, story in zip(found, stories, strict=True))
        print(f"  {part}: own script {own}, none {found.count(None)}")
    refused = 0
    for script in scripts:
        texts = [story["text"] for story in stories if story["scenario"] == script.scenario]
        refused += chosen(texts, [other for other in scripts if other is not script]).count(None)
    print(f"  with their own script taken away: none {refused}")
    print(f"  of {len(unrelated)} stories on any topic: none {chosen(unrelated, scripts).count(None)}")


def report_speed(scripts, stories: list[dict], unrelated: list[str]) -> float:
    """The whole command, on 1,000 different stories of five sentences, with a script chosen for each."""
    sentences = [SENTENCE_END.split(story["text"]) for story in stories]
    pieces = [
        " ".join(one[start : start + 5]) for start in (0, 5) for one in sentences if len(one) >= start + 5
    ]
    texts = [*unrelated, *pieces][:1000]
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "stories.txt"), Path(folder, "scripts.json")
        for file, content in zip(files, ("\n".join(texts), scripts_to_json(scripts)), strict=True):
            file.write_text(content, encoding="utf-8")
        environment = os.environ | {"SCRIPTLOOM_MODELS": str(unused_models(Path(folder, "models")))}
        command = [sys.executable, "-m", "scriptloom", "tag", *files]
        started = time.monotonic()
        subprocess.run(command, env=environment, check=True, capture_output=True)
        seconds = time.monotonic() - started
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{len(texts):,} short stories: {seconds:.0f} s, and {used.ru_utime + used.ru_stime:.0f} s of CPU")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--scripts", type=Path, help="DeScript's ten scripts, to save inducing them")
    parser.add_argument("--write", action="store_true", help="fit the shipped weights on all ten")
    parser.add_argument("--speed", action="store_true", help="measure speed in place of quality")
    args = parser.parse_args()
    corpus, scorer = Corpus(args.shared.resolve()), importlib.import_module("score_tags")
    if args.scripts:
        scripts = read_scripts(read_path(args.scripts))
    else:
        answers = [answer for name in corpus.gold for answer in corpus.real_answers(name)]
        scripts = scriptloom.induce([corpus.scenario(name, None) for name in corpus.gold], answers=answers)
    stories = [json.loads(line) for line in scorer.STORIES.read_bytes().splitlines()]
    unrelated = scorer.STORIES.with_name("storycloze.txt").read_text("utf-8").splitlines()
    if args.speed:
        sys.exit(report_speed(scripts, stories, unrelated) > TARGET_SECONDS)
    samples = []
    for script in scripts:
        own = [story for story in stories if story["scenario"] == script.scenario]
        samples.append(sample_of(script, own, corpus.gold[script.scenario], scorer))
    if args.write:
        weights = {
            name: array.astype(float).round(4).tolist() for name, array in asdict(fit(samples)).items()
        }
        WEIGHTS_FILE.write_text(json.dumps(weights) + "\n", encoding="utf-8")
    taggers = [
        tagging.Tagger(one.wordings.script, fit([other for other in samples if other is not one]))
        for one in samples
    ]
    f_score = report_tags(samples, taggers, scorer)
    report_choice(scripts, stories, unrelated)
    sys.exit(f_score < TARGET_F)


if __name__ == "__main__":
    main()
