"""How well stories are tagged, with weights that have not seen the story's scenario.

Run: python benchmarks/tagging.py [--shared FOLDER] [--scripts FILE] [--write]. Exits 1 below the target.
"""

import argparse
import importlib
import json
import sys
import warnings
from collections import Counter
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

import numpy as np
from scripts.corpus import ROOT, Corpus
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPClassifier

import scriptloom
from scriptloom.engine.files.source import read_path
from scriptloom.engine.scripts.formats import read_scripts, script_to_dict
from scriptloom.engine.scripts.stories import tagger as tagging
from scriptloom.engine.scripts.stories.features import Candidates, Wordings, find_candidates
from scriptloom.engine.scripts.stories.network import WEIGHTS_FILE, Network, inputs
from scriptloom.engine.scripts.stories.verbs import Verb, find_verbs

TARGET_F = 0.58
UNITS = 16
SEEDS = 3
EPOCHS = 15
PENALTY = 1.5
VERB_PENALTY = 10


@dataclass
class Sample:
    """A script and its stories. `names` has its events' gold names, and `known` those that are judged."""

    script: scriptloom.Script
    names: dict[int, str | None]
    known: set[str]
    stories: list[tuple[dict, list[Verb]]]
    # Of the verbs that the scorer judges: their candidates, and for each its gold name.
    candidates: Candidates
    guesses: np.ndarray
    # The gold name of each of those verbs; empty if it is no event.
    truths: np.ndarray


def sample_of(script, stories, gold, scorer) -> Sample:
    names = scorer.counterparts(script_to_dict(script), gold)
    in_stories = {mention["event"] for story in stories for mention in story["events"]}
    known = {name for name in gold.values() if name and name in in_stories}
    parsed = list(zip(stories, find_verbs([story["text"] for story in stories]), strict=True))
    wordings, found, truths = Wordings(script), [], []
    for story, verbs in parsed:
        found.append(astuple(find_candidates(verbs, wordings)))
        marked = {mention["span"][0]: mention["event"] for mention in story["events"]}
        truths += [marked.get(verb.head[0], "") for verb in verbs]
    judged = np.array([truth == "" or truth in known for truth in truths])
    candidates = Candidates(*(np.concatenate(arrays)[judged] for arrays in zip(*found, strict=True)))
    guesses = np.array([names.get(event.id) for event in wordings.events])[candidates.events]
    return Sample(script, names, known, parsed, candidates, guesses, np.array(truths)[judged])


def fit_verb_prior(samples: list[Sample]) -> np.ndarray:
    vectors = np.concatenate([sample.candidates.verb_vectors for sample in samples])
    is_event = np.concatenate([sample.truths != "" for sample in samples])
    return Ridge(VERB_PENALTY).fit(vectors, is_event).coef_


def fit(samples: list[Sample]) -> Network:
    """The mean of a few networks is one wider network. The scaling is folded into its first layer."""
    features, right = [], []
    for sample in samples:
        # The network must learn how far to trust a prior that has not seen the scenario.
        prior = fit_verb_prior([other for other in samples if other is not sample])
        judged = np.isin(sample.guesses, list(sample.known))
        features.append(inputs(sample.candidates, prior)[judged])
        right.append((sample.guesses == sample.truths[:, None])[judged])
    features, right = np.concatenate(features), np.concatenate(right)
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    options = {"alpha": PENALTY, "batch_size": 512, "learning_rate_init": 0.005, "max_iter": EPOCHS}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = [
            MLPClassifier((UNITS,), random_state=seed, **options).fit((features - mean) / spread, right)
            for seed in range(SEEDS)
        ]
    hidden = np.hstack([one.coefs_[0] for one in fitted]) / spread[:, None]
    return Network(
        fit_verb_prior(samples),
        hidden,
        np.concatenate([one.intercepts_[0] for one in fitted]) - mean @ hidden,
        np.concatenate([one.coefs_[1][:, 0] for one in fitted]) / SEEDS,
        np.mean([one.intercepts_[1] for one in fitted], axis=0),
    )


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
        for story, verbs in sample.stories:
            tags = tagger.tag(1, story["text"], verbs).tags
            counts += scorer.judge(story, list(map(asdict, tags)), sample.names, sample.known)
            sequences.append([tag.event for tag in tags])
        print(f"{sample.script.scenario:36} F {scorer.figures(counts)[2]:.3f}")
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

    found = chosen([story["text"] for story in stories], scripts)
    own = sum(name == story["scenario"] for name, story in zip(found, stories, strict=True))
    print(f"Without a named scenario, of {len(stories)} stories: own script {own}, none {found.count(None)}")
    refused = 0
    for script in scripts:
        texts = [story["text"] for story in stories if story["scenario"] == script.scenario]
        refused += chosen(texts, [other for other in scripts if other is not script]).count(None)
    print(f"  with their own script taken away: none {refused}")
    print(f"  of {len(unrelated)} stories on any topic: none {chosen(unrelated, scripts).count(None)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--scripts", type=Path, help="DeScript's ten scripts, to save inducing them")
    parser.add_argument("--write", action="store_true", help="fit the shipped weights on all ten")
    args = parser.parse_args()
    corpus, scorer = Corpus(args.shared.resolve()), importlib.import_module("score_tags")
    if args.scripts:
        scripts = read_scripts(read_path(args.scripts))
    else:
        answers = [answer for name in corpus.gold for answer in corpus.real_answers(name)]
        scripts = scriptloom.induce([corpus.scenario(name, None) for name in corpus.gold], answers=answers)
    stories = [json.loads(line) for line in scorer.STORIES.read_bytes().splitlines()]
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
        tagging.Tagger(one.script, fit([other for other in samples if other is not one])) for one in samples
    ]
    f_score = report_tags(samples, taggers, scorer)
    report_choice(
        scripts, stories, scorer.STORIES.with_name("storycloze.txt").read_text("utf-8").splitlines()
    )
    sys.exit(f_score < TARGET_F)


if __name__ == "__main__":
    main()
