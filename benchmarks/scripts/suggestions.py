"""What going through ten suggested corrections gains, beside ten random ones. The gold is the researcher.

Each scenario is scored with weights fitted on the other nine. `--fit` also writes the shipped weights.
"""

import argparse
import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from sklearn.linear_model import LogisticRegression

from benchmarks.scripts.corpus import ROOT, Corpus
from scriptloom.engine.scripts.corrections.corrected_script import apply_edits, scenario_of
from scriptloom.engine.scripts.evaluation.scores import b_cubed
from scriptloom.engine.scripts.induction import induce_script
from scriptloom.engine.scripts.suggestions.candidates import Candidate, find_candidates
from scriptloom.engine.scripts.suggestions.ranking import BIAS, WEIGHTS_FILE, suggest

KINDS = ("merge", "split", "move")
LOOKS = 10
RANDOM_SEEDS = 3


class Researcher:
    """Accepts what the gold bears out, taking each group of steps for its commonest gold event."""

    def __init__(self, gold):
        self.gold = gold
        self._events = {(step.scenario, step.esd, step.step): step.event for step in gold}

    def accepts(self, scenario, candidate):
        def event_of(steps):
            events = Counter(filter(None, (self._events.get((scenario, *step.key)) for step in steps)))
            return events.most_common(1)[0][0] if events else None

        part = event_of(candidate.steps)
        rest = event_of(step for step in candidate.event.descriptions if step not in candidate.steps)
        if candidate.kind == "split":
            return None not in (part, rest) and part != rest
        other = event_of(candidate.other.descriptions)
        return other is not None and (rest == other if candidate.kind == "merge" else part == other != rest)

    def go_through(self, uncorrected, choose):
        """The gain in B-Cubed F and the number accepted. As on the page, the list is made anew each time."""
        script, edits, dismissed = uncorrected, [], []
        esds = tuple(esd.id for esd in scenario_of(script).esds)
        for _ in range(LOOKS):
            if (candidate := choose(script, edits, dismissed)) is None:
                break
            if self.accepts(script.scenario, candidate):
                edits.append(replace(candidate.edit, esds=esds))
                script = apply_edits(uncorrected, edits)
            else:
                dismissed.append(candidate.edit)
        return b_cubed(script, self.gold).f - b_cubed(uncorrected, self.gold).f, len(edits)


def fit(examples):
    weights = {}
    for kind in KINDS:
        signs, right = zip(*((one.signs, right) for one, right in examples if one.kind == kind), strict=True)
        model = LogisticRegression(C=3, max_iter=1000).fit([list(row.values()) for row in signs], right)
        values = [*model.intercept_, *model.coef_[0]]
        weights[kind] = {
            name: round(float(value), 3) for name, value in zip([BIAS, *signs[0]], values, strict=True)
        }
    return weights


def first_suggestion(weights):
    return lambda script, edits, dismissed: next(
        iter(suggest(script, edits, dismissed, weights=weights)), None
    )


def any_correction(chance):
    def choose(script, edits, dismissed):
        kind = chance.choice(KINDS)
        event = chance.choice([one for one in script.events if kind == "merge" or len(one.descriptions) > 1])
        other = chance.choice([one for one in script.events if one != event])
        size = {"merge": 0, "move": 1, "split": len(event.descriptions) // 2}[kind]
        steps = tuple(chance.sample(event.descriptions, size))
        return Candidate(kind, event, None if kind == "split" else other, steps, {}, 0)

    return choose


def any_candidate(chance):
    return lambda script, edits, dismissed: chance.choice(find_candidates(script))


def measure(scripts, gold, *, write_weights):
    """`scripts` holds, by the answers that they had, a script of each scenario."""
    researcher = Researcher(gold)
    examples = [
        (script.scenario, candidate, researcher.accepts(script.scenario, candidate))
        for group in scripts.values()
        for script in group
        for candidate in find_candidates(script)
    ]
    if write_weights:
        WEIGHTS_FILE.write_text(json.dumps(fit([example[1:] for example in examples]), indent=1) + "\n")
    print("| Answers | B-Cubed F before | Ten suggestions | Ten random candidates | Ten random corrections |")
    print("| --- | --- | --- | --- | --- |")
    for answers, group in scripts.items():
        columns = [[], [], []]
        for script in group:
            weights = fit([example[1:] for example in examples if example[0] != script.scenario])
            columns[0].append(researcher.go_through(script, first_suggestion(weights)))
            for column, chooser in zip(columns[1:], (any_candidate, any_correction), strict=True):
                column += (
                    researcher.go_through(script, chooser(random.Random(seed)))
                    for seed in range(RANDOM_SEEDS)
                )
        cells = (
            f"{fmean(gain for gain, _ in column):+.3f} ({fmean(n for _, n in column):.1f})"
            for column in columns
        )
        print(
            f"| {answers} | {fmean(b_cubed(script, gold).f for script in group):.3f} | {' | '.join(cells)} |"
        )


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scripts.suggestions", description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the corpora's folder")
    parser.add_argument("--fit", action="store_true", help="write weights fitted on all ten scenarios")
    arguments = parser.parse_args()
    corpus = Corpus(arguments.shared)
    scripts = {
        "None": [induce_script(corpus.scenario(name), []) for name in corpus.gold],
        "The real ones": [
            induce_script(corpus.scenario(name), corpus.real_answers(name)) for name in corpus.gold
        ],
    }
    measure(scripts, corpus.gold_steps(), write_weights=arguments.fit)


if __name__ == "__main__":
    main()
