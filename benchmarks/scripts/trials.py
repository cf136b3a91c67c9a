"""Every trial of one scenario, with weights fitted on the other nine."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

from benchmarks.scripts.alignment import align
from benchmarks.scripts.corpus import Corpus
from benchmarks.scripts.measures import confidence_outcomes, measure
from benchmarks.scripts.studies import anonymous, collect_answers, induce, random_answers, with_clickers
from scriptloom.engine.scripts.answers.tallies import tally_answers
from scriptloom.engine.scripts.events.adaptive.evidence import weigh_evidence
from scriptloom.engine.scripts.events.adaptive.fit import fit_adaptive
from scriptloom.engine.scripts.events.adaptive.method import Adaptive
from scriptloom.engine.scripts.events.large_scenarios import extend_grouping
from scriptloom.engine.scripts.events.method import Knowledge
from scriptloom.engine.scripts.events.paper.features import FEATURES, pair_features
from scriptloom.engine.scripts.events.paper.links import apply_links
from scriptloom.engine.scripts.events.paper.method import SIMILARITY, Paper
from scriptloom.engine.scripts.events.paper.word_vectors import SPACY
from scriptloom.engine.scripts.events.training_data import (
    Example,
    Sample,
    fit_regression,
    gather_examples,
    sample_pairs,
)
from scriptloom.engine.scripts.events.weights import Weights
from scriptloom.engine.scripts.induction import script_of
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import Answer, Script

PARTS = ("adaptive_curve", "paper_curve", "adaptive_ablations", "paper_ablations")
SEEDS = (0, 1, 2)
BUDGETS = (40, 80, 160)
FULL = BUDGETS[-1]
PAPER_FEATURES = ("centroid", "alignment", "vocabulary", "position")
CLICKED_SHARE = 0.25
STABLE_CASES = 20


class IntransitivePaper(Paper):
    def linked_distances(self, knowledge: Knowledge):
        return apply_links(self.distances, self.links(knowledge), transitive=False)


class Trials:
    """Each of `PARTS` is a method that fills `results`: a trial's name, and its measures for each seed.

    The curves fit the weights and leave them in `folder` for the later parts.
    """

    def __init__(self, corpus: Corpus, name: str, folder: Path) -> None:
        self.corpus, self.name, self.folder = corpus, name, folder
        self.table = corpus.table(name)
        self.results: dict[str, list] = defaultdict(list)
        self.adaptive = Settings(weights=self._path("adaptive"))
        self.paper = Settings(method="paper", weights=self._path("paper"))

    def adaptive_curve(self) -> None:
        others = [example for example in _examples(self.corpus) if example.table.name != self.name]
        self._save("adaptive", fit_adaptive(others))
        method = Adaptive(self.table, self.adaptive)
        self._confidence(method, self._curve("adaptive", method))
        self._studies("adaptive perfect", method, perfect=True)
        for seed, budget in product(SEEDS, BUDGETS):
            answers = random_answers(self.table, self.corpus.crowd(self.name, seed), budget, seed)
            self._induce(f"random {budget}", method, answers)
        self._real_crowd()

    def paper_curve(self) -> None:
        self._save("paper", self._paper_weights())
        method = Paper(self.table, self.paper)
        full = self._curve("paper", method)
        self._studies("paper perfect", method, perfect=True)
        everyone = Paper(self.corpus.table(self.name, None), self.paper)
        self._induce("paper real", everyone, self.corpus.real_answers(self.name))
        intransitive = IntransitivePaper(self.table, self.paper)
        intransitive.distances, intransitive.granularity = method.distances, method.granularity
        same_answers = {
            "paper majority": _with(method, votes="all"),
            "paper intransitive": intransitive,
            "paper spectral": _with(method, clustering="spectral"),
            "paper 50 ESDs": Paper(self.corpus.table(self.name, 50), self.paper),
            "paper 100 ESDs": everyone,
        }
        for (trial, variant), answers in product(same_answers.items(), full):
            self._induce(trial, variant, answers)

    def adaptive_ablations(self) -> None:
        method = Adaptive(self.table, self.adaptive)
        shipped = Adaptive(self.table, Settings())
        self._induce("shipped 0", shipped, [])
        self._studies(f"shipped {FULL}", shipped)
        self._studies("adaptive all votes", _with(method, votes="all"))
        self._studies("adaptive outliers", _with(method, outlier_share=1))
        self._studies("adaptive free", _with(method, outlier_share=0))
        for seed in SEEDS:
            crowd = with_clickers(self.corpus.crowd(self.name, seed), self.table, CLICKED_SHARE, seed)
            answers = collect_answers(method, crowd, FULL)
            self._induce("adaptive clickers", method, answers)
            self._induce("adaptive clickers anonymous", method, anonymous(answers))

    def paper_ablations(self) -> None:
        method = Paper(self.table, self.paper)
        for feature in PAPER_FEATURES:
            weights = self._save(f"paper without {feature}", self._paper_weights(without=feature))
            ablated = Paper(self.table, replace(self.paper, weights=weights))
            ablated.features = method.features
            self._studies(f"paper without {feature}", ablated)
            if feature == "position":
                self._induce("paper without position 0", ablated, [])
                self._record("alignment", script_of(self.table, align(self.table, ablated.distances)), [])
        self._studies("paper outliers", _with(method, outlier_share=1))
        self._studies("paper stable", _with(method, outlier_share=0))

    def _confidence(self, method: Adaptive, full: list[list[Answer]]) -> None:
        (example,) = (example for example in _examples(self.corpus) if example.table.name == self.name)
        self.results["confidence 0"] = confidence_outcomes(induce(method, []), example)
        for answers in full:
            self.results[f"confidence {FULL}"] += confidence_outcomes(induce(method, answers), example)
        self.results["stable cases"] = [
            bool(example.events[source] == example.events[match] >= 0)
            for source, match in method.stable_cases(STABLE_CASES)
        ]

    def _real_crowd(self) -> None:
        table, answers = self.corpus.table(self.name, None), self.corpus.real_answers(self.name)
        method = Adaptive(table, self.adaptive)
        self._induce("adaptive real", method, answers)
        self._induce("adaptive real all votes", _with(method, votes="all"), answers)
        self._induce("adaptive real none", method, [])
        shipped = Adaptive(table, Settings())
        self._induce("shipped real", shipped, answers)

        core = table.select(range(0, len(table.esds), 2))
        grouping = Adaptive(core, self.adaptive).group(Knowledge(tally_answers(core, answers)))
        evidence = weigh_evidence(table, Knowledge(tally_answers(table, answers)), "agreed")
        extended = extend_grouping(table, core, grouping, evidence.pairs)
        self._record("adaptive real core", script_of(table, extended), answers)

    def _paper_weights(self, without: str | None = None) -> Weights:
        kept = [feature for feature in FEATURES if feature.partition("_")[0] != without]
        others = {name: sample for name, sample in _paper_samples(self.corpus).items() if name != self.name}
        samples = [s._replace(features={name: s.features[name] for name in kept}) for s in others.values()]
        regression = {**dict.fromkeys(FEATURES, 0), **fit_regression(samples)}
        return Weights("paper", {SIMILARITY: regression}, list(others), SPACY)

    def _curve(self, trial: str, method) -> list[list[Answer]]:
        """Each budget is a study of its own. Returns the answers of the largest, for each seed."""
        self._induce(f"{trial} 0", method, [])
        return [self._studies(f"{trial} {budget}", method, budget) for budget in BUDGETS][-1]

    def _studies(
        self, trial: str, method, budget: int = FULL, *, perfect: bool = False
    ) -> list[list[Answer]]:
        # A crowd that never errs answers alike whatever its seed.
        crowds = [
            self.corpus.crowd(self.name, seed, perfect=perfect) for seed in SEEDS[: 1 if perfect else None]
        ]
        collected = [collect_answers(method, crowd, budget) for crowd in crowds]
        for answers in collected:
            self._induce(trial, method, answers)
        return collected

    def _induce(self, trial: str, method, answers: Sequence[Answer]) -> None:
        self._record(trial, induce(method, answers), answers)

    def _record(self, trial: str, script: Script, answers: Sequence[Answer]) -> None:
        self.results[trial].append(measure(self.corpus, script, answers))

    def _path(self, kind: str) -> Path:
        return self.folder / kind / f"{self.name}.json"

    def _save(self, kind: str, weights: Weights) -> Path:
        path = self._path(kind)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(weights.to_json())
        return path


def _with(method, **changes):
    """The method under other settings, keeping what it has computed about the steps."""
    changed = copy(method)
    changed.settings = replace(method.settings, **changes)
    return changed


@cache
def _examples(corpus: Corpus) -> list[Example]:
    return gather_examples(map(corpus.scenario, corpus.gold), corpus.gold_steps())


@cache
def _paper_samples(corpus: Corpus) -> dict[str, Sample]:
    settings = Settings(method="paper")
    return {
        example.table.name: sample_pairs(example.events, pair_features(example.table, settings))
        for example in _examples(corpus)
    }
