"""What single answers buy, beside three of four at the same cost.

Run: python -m benchmarks.scripts.single_answers [PART ...]. It rewrites its tables in docs/benchmarks.md and
the figures that the site quotes, and exits 1 if a floor is missed.
"""

import argparse
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.scripts.corpus import ROOT, Corpus
from benchmarks.scripts.report import interval, table, write_tables
from scriptloom.engine.scripts.answers.tallies import tally_answers
from scriptloom.engine.scripts.evaluation.scores import grouping_score
from scriptloom.engine.scripts.events.adaptive.fit import fit_adaptive
from scriptloom.engine.scripts.events.adaptive.method import Adaptive
from scriptloom.engine.scripts.events.method import Knowledge
from scriptloom.engine.scripts.events.training_data import gather_examples
from scriptloom.engine.scripts.induction import choose_questions
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import Answer

PAGE = ROOT / "docs" / "benchmarks.md"
PLOT = ROOT / "docs" / "images" / "quality-for-money.png"
QUOTED = ROOT / "scriptloom" / "annotation" / "views" / "study_benchmark.json"
KEPT = ROOT / ".cache" / "script-benchmark" / "adaptive"
SEEDS = (0, 1, 2)
ROUNDS = 4
FLOORS = {160: 0.865, 280: 0.89, 540: 0.925}
# What the simulated crowd gives for a question under three of four.
ANSWERS_FOR_A_QUESTION = 3.4
# A study on the site: rounds of the default size, and levels of expected gain for 100 answers to stop at.
ROUND_SIZE, LONG_STUDY = 40, 14
LEVELS = (0.005, 0.01, 0.02)
REAL_COSTS = (540,)
AGREED_LEFT_OUT, AGREED_SHIPPED = "Three of four", "Three of four, shipped weights"
SINGLE_LEFT_OUT, SINGLE_SHIPPED = "Single answers", "Single answers, shipped weights"


class Round(NamedTuple):
    """The state before a round, and what the round is expected to add."""

    paid: int
    score: float
    expected: float


def run_studies(
    corpus: Corpus, settings: dict[str, Settings], count: int, rounds: int, seed: int
) -> list[list[Round]]:
    """For each scenario. One crowd answers them all, in the order in which `score_scripts.py` asks."""
    crowd = corpus.shared_crowd(seed)
    answers: dict[str, list[Answer]] = {name: [] for name in sorted(settings)}
    history = defaultdict(list)
    for number in range(rounds + 1):
        for name, given in answers.items():
            score = _score(corpus, Adaptive(corpus.table(name), settings[name]), given)
            wanted = count if number < rounds else 0
            chosen = choose_questions(corpus.scenario(name), given, count=wanted, settings=settings[name])
            history[name].append(Round(len(given), score, sum(one.gain or 0 for one in chosen)))
            for one in chosen:
                given += crowd(one.question, single=settings[name].votes == "single")
    return list(history.values())


def quality(corpus: Corpus, seeds: Sequence[int]) -> dict[str, str]:
    ways = {
        AGREED_LEFT_OUT: (_left_out(corpus, "agreed"), ANSWERS_FOR_A_QUESTION),
        SINGLE_LEFT_OUT: (_left_out(corpus, "single"), 1),
        AGREED_SHIPPED: (dict.fromkeys(corpus.gold, Settings()), ANSWERS_FOR_A_QUESTION),
        SINGLE_SHIPPED: (dict.fromkeys(corpus.gold, Settings(votes="single")), 1),
    }
    curves, scores = defaultdict(dict), {}
    for way, (settings, price) in ways.items():
        for paid in FLOORS:
            count = round(paid / price / ROUNDS)
            studies = np.array([run_studies(corpus, settings, count, ROUNDS, seed) for seed in seeds])
            (_, unaided, _), (spent, score, _) = studies.mean(axis=(0, 1))[[0, -1]]
            curves[way] |= {0: unaided, spent: score}
            scores[way, paid] = studies[:, :, -1, 1].mean(axis=0)
            by_seed = studies[:, :, -1, 1].mean(axis=1).round(3)
            print(f"{way}, {spent:.0f} answers: {score:.3f}, by seed {by_seed}", file=sys.stderr, flush=True)
    rows = [
        [str(paid), *(_with_interval(scores[way, paid]) for way in ways), str(floor)]
        for paid, floor in FLOORS.items()
    ]
    if any(scores[SINGLE_SHIPPED, paid].mean() < floor for paid, floor in FLOORS.items()):
        sys.exit(f"a floor is missed: {rows}")
    _plot(curves)
    _quote(
        "simulated", {paid: (scores[AGREED_LEFT_OUT, paid], scores[SINGLE_LEFT_OUT, paid]) for paid in FLOORS}
    )
    picture = f"![B-Cubed F against paid answers, for each way of buying them](images/{PLOT.name})"
    return {"single answers": table(["Paid answers a scenario", *ways, "Floor"], rows) + f"\n\n{picture}"}


def real(corpus: Corpus, seeds: Sequence[int]) -> dict[str, str]:
    """The corpus's own questions in a random order, with all their answers or with one of them."""
    scores = defaultdict(list)
    for name, settings in _left_out(corpus, "single").items():
        steps, by_question = corpus.table(name, None), defaultdict(list)
        for answer in corpus.real_answers(name):
            by_question[answer.question] += [answer] if steps.locate(answer.question) else []
        single, agreed = Adaptive(steps, settings), Adaptive(steps, Settings(weights=settings.weights))
        # Each scenario has one draw, since a clustering of 100 ESDs takes seconds.
        rng = random.Random(f"{seeds[0]} {name}")
        questions = [answers for answers in by_question.values() if answers]
        rng.shuffle(questions)
        thinned = [rng.choice(answers) for answers in questions]
        scores[0].append([_score(corpus, single, [])] * 2)
        for cost in REAL_COSTS:
            paid = min(cost, len(thinned))
            whole = list(_whole_questions(questions, paid))
            scores[cost].append([_score(corpus, agreed, whole), _score(corpus, single, thinned[:paid])])
    _quote("real", {cost: np.transpose(scores[cost]) for cost in REAL_COSTS})
    rows = []
    for cost, pairs in scores.items():
        three, one = np.array(pairs).T
        low, high = interval(one - three)
        change = f"{(one - three).mean():+.3f} ({low:+.3f} to {high:+.3f})" if cost else ""
        rows.append(
            [f"Up to {cost:,}" if cost else "None", f"{three.mean():.3f}", f"{one.mean():.3f}", change]
        )
    return {"thinned": table(["Real answers a scenario", "Three of four", "Single answers", "Change"], rows)}


def stopping(corpus: Corpus, seeds: Sequence[int]) -> dict[str, str]:
    gains, stops = [], []
    for way, votes, rounds in (("Single answers", "single", LONG_STUDY), ("Three of four", "agreed", 6)):
        run = partial(run_studies, corpus, _left_out(corpus, votes), ROUND_SIZE, rounds)
        paid, score, expected = np.concatenate([run(seed) for seed in seeds]).transpose(2, 0, 1)
        expected, gained = expected[:, :-1], np.diff(score)
        rate = 100 * expected / np.diff(paid)
        for low, high in zip((0, *LEVELS), (*LEVELS, 1), strict=True):
            inside = (low <= rate) & (rate < high)
            if inside.any():
                means = (f"{values[inside].mean():+.4f}" for values in (expected, gained))
                band = f"{low} to {high}" if high < 1 else f"Over {low}"
                gains.append([way, band, str(inside.sum()), *means, f"{gained[inside].std():.4f}"])
        for level in (0, *LEVELS):
            # The first round is always asked, and the last column ends every study.
            below = np.column_stack([rate[:, 1:] < level, np.ones(len(rate), dtype=bool)])
            end = np.arange(len(rate)), below.argmax(axis=1) + 1
            saved, lost = 1 - paid[end].sum() / paid[:, -1].sum(), (score[:, -1] - score[end]).mean()
            cells = f"{paid[end].mean():.0f}", f"{saved:.0%}", f"{score[end].mean():.3f}", f"{lost:.3f}"
            stops.append([way, str(level or "Never"), *cells])
    header = ["", "Expected for 100 answers", "Rounds", "Expected of a round", "Gained", "Its deviation"]
    return {
        "expected gain": table(header, gains),
        "stopping": table(["", "Stop below", "Paid answers", "Saved", "B-Cubed F", "Lost"], stops),
    }


def _whole_questions(questions: Sequence[list[Answer]], paid: int) -> Iterator[Answer]:
    for answers in questions:
        if paid > 0:
            yield from answers
            paid -= len(answers)


def _score(corpus: Corpus, method: Adaptive, answers: Sequence[Answer]) -> float:
    steps = method.table
    events = method.group(Knowledge(tally_answers(steps, answers))).events
    gold = {key: event for key, event in corpus.gold[steps.name].items() if event}
    return grouping_score(dict(zip(steps.keys, events.tolist(), strict=True)), gold).f


def _left_out(corpus: Corpus, votes: str) -> dict[str, Settings]:
    """For each scenario, with weights fitted on the other nine. Those of an earlier run are used again."""
    KEPT.mkdir(parents=True, exist_ok=True)
    for name in corpus.gold:
        if not (path := KEPT / f"{name}.json").exists():
            others = [corpus.scenario(other) for other in corpus.gold if other != name]
            path.write_text(fit_adaptive(gather_examples(others, corpus.gold_steps())).to_json())
    return {name: Settings(votes=votes, weights=KEPT / f"{name}.json") for name in corpus.gold}


def _quote(crowd: str, scores: dict[int, Sequence[np.ndarray]]) -> None:
    """Store the means of both ways at each cost, for the page that sets up a study."""
    quoted = json.loads(QUOTED.read_text())
    quoted[crowd] = [
        {"paid": paid, "agreed": round(agreed.mean(), 3), "single": round(single.mean(), 3)}
        for paid, (agreed, single) in scores.items()
    ]
    QUOTED.write_text(json.dumps(quoted, indent=1) + "\n")


def _with_interval(scores: np.ndarray) -> str:
    low, high = interval(scores)
    return f"{scores.mean():.3f} ({low:.3f}–{high:.3f})"


def _plot(curves: dict[str, dict[float, float]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for (way, curve), style in zip(curves.items(), ("C7s-", "C0o-", "C7s:", "C0o:"), strict=True):
        axes.plot(list(curve), list(curve.values()), style, label=way)
    axes.set(xlabel="Paid answers a scenario", ylabel="B-Cubed F", xticks=[0, *FLOORS])
    axes.secondary_xaxis("top", functions=(lambda paid: paid / 15, lambda dollars: dollars * 15)).set_xlabel(
        "Dollars, at 20 seconds an answer and $12 an hour, before checks and fees"
    )
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(PLOT, dpi=120, metadata={"Software": None})


def main() -> None:
    parts = {part.__name__: part for part in (quality, real, stopping)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=f"of {', '.join(parts)}")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the corpora's folder")
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS)
    arguments = parser.parse_args()
    corpus = Corpus(arguments.shared)
    for part in arguments.parts:
        tables = parts[part](corpus, arguments.seeds)
        print(*tables.values(), sep="\n\n", flush=True)
        write_tables(PAGE, tables)


if __name__ == "__main__":
    main()
