"""Whether stability goes with agreement with the gold, and the advice with what more ESDs bring.

Run: python -m benchmarks.scripts.stability [--shared FOLDER]. It rewrites its tables in docs/benchmarks.md,
and exits 1 unless stable events and orders agree with the gold more than unstable ones.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

import scriptloom
from benchmarks.scripts.corpus import GOLD_ESDS, ROOT, Corpus
from benchmarks.scripts.report import table, write_tables
from scriptloom.engine.scripts.order.flexibility import FLEXIBLE_SHARE
from scriptloom.engine.scripts.stability.summary import main_events
from scriptloom.engine.scripts.stability.values import grade

GRADES = ("stable", "doubtful", "unstable")
QUESTIONS = 80
SMALL_SIZES = (6, 12)
MIN_ORDER_SUPPORT = 3
BOOTSTRAPS = 1000


def gold_matches(script: scriptloom.Script, gold: dict) -> dict[int, tuple[float, str]]:
    """Each main event's Jaccard index with the most similar gold event, and that event's name."""
    members = defaultdict(set)
    for step in (step for event in script.events for step in event.descriptions):
        if gold.get(step.key):
            members[gold[step.key]].add(step.key)
    matches = {}
    for event in (event for event in script.events if not event.rare):
        keys = {step.key for step in event.descriptions if step.key in gold}
        matches[event.id] = max((len(keys & own) / len(keys | own), name) for name, own in members.items())
    return matches


def judge_events(script: scriptloom.Script, gold: dict) -> Iterator[dict]:
    matches, events = gold_matches(script, gold), {event.id: event for event in script.events}
    for one in main_events(script, script.stability):
        event = events[one.event]
        yield {
            "gold": matches[event.id][0],
            "stability": one.stability,
            "confidence": event.confidence,
            "support": event.share,
        }


def judge_orders(script: scriptloom.Script, gold: dict) -> Iterator[dict]:
    """An order is right if the gold events have it too: fixed the same way round, or flexible."""
    matches, events = gold_matches(script, gold), {event.id: event for event in script.events}
    firsts = defaultdict(dict)
    for step, name in sorted(gold.items()):
        firsts[name].setdefault(step.esd, step.slot)
    counts = Counter({(a, b): count for a, b, count in script.order_counts})
    for one in script.stability.orders:
        (first_overlap, first), (second_overlap, second) = matches[one.first], matches[one.second]
        both = firsts[first].keys() & firsts[second].keys()
        if not (first_overlap and second_overlap) or len(both) < MIN_ORDER_SUPPORT or one.stability is None:
            continue
        forward = fmean(firsts[first][esd] < firsts[second][esd] for esd in both)
        ahead, behind = counts[one.first, one.second], counts[one.second, one.first]
        own = (ahead + 1) / (ahead + behind + 2)
        yield {
            "gold": min(forward, 1 - forward) >= FLEXIBLE_SHARE
            if one.flexible
            else forward > 1 - FLEXIBLE_SHARE,
            "stability": one.stability,
            "confidence": min(events[one.first].confidence, events[one.second].confidence),
            "support": 2 * min(own, 1 - own) if one.flexible else own,
        }


def by_grade(scenarios: list[list[dict]]) -> list[tuple[int, float]]:
    rows = [row for rows in scenarios for row in rows]
    graded = ([row["gold"] for row in rows if grade(row["stability"]) == name] for name in GRADES)
    return [(len(values), fmean(values) if values else np.nan) for values in graded]


def predictors(scenarios: list[list[dict]], measure) -> list[str]:
    """The measure for each predictor, with a 95% bootstrap interval over the scenarios."""
    draws = np.random.default_rng(0).integers(len(scenarios), size=(BOOTSTRAPS, len(scenarios)))
    cells = []
    for name in ("stability", "confidence", "support"):
        arrays = [np.array([(row["gold"], row[name]) for row in rows]) for rows in scenarios]
        drawn = [measure(*np.concatenate([arrays[index] for index in draw]).T) for draw in draws]
        low, high = np.nanpercentile(drawn, (2.5, 97.5))
        cells.append(f"{measure(*np.concatenate(arrays).T):.2f} ({low:.2f}–{high:.2f})")
    return cells


def share_of_gold_found(script: scriptloom.Script, gold: dict) -> float:
    """Of the gold's main events, those that have most of the steps of an event that several ESDs mention."""
    mentions = Counter(name for name, _ in {(name, step.esd) for step, name in gold.items() if name})
    main = {name for name, count in mentions.items() if count >= GOLD_ESDS / 5}
    found = {
        names.most_common(1)[0][0]
        for event in script.events
        if len({step.esd for step in event.descriptions}) > 1
        and (names := Counter(gold[step.key] for step in event.descriptions if step.key in gold))
    }
    return len(found & main) / len(main)


def advice_rows(corpus: Corpus, whole: list[scriptloom.Script]) -> Iterator[list[str]]:
    """Samples of the gold ESDs, and all of them: what they are told, and what twice as many then find."""
    outcomes, random = defaultdict(list), np.random.default_rng(0)
    for all_gold in whole:
        name = all_gold.scenario
        scenario = corpus.scenario(name)
        pairs = [(GOLD_ESDS, all_gold, *scriptloom.induce(corpus.scenario(name, 2 * GOLD_ESDS)))]
        for size in SMALL_SIZES * 2:
            esds = tuple(scenario.esds[index] for index in random.permutation(GOLD_ESDS))
            [script] = scriptloom.induce(replace(scenario, esds=esds[:size]), stability=True)
            [doubled] = scriptloom.induce(replace(scenario, esds=esds[: 2 * size]))
            pairs.append((size, script, doubled))
        for size, script, doubled in pairs:
            told = "Collect more" if script.stability.advice == "collect more" else "Enough"
            outcomes[size, told].append(
                [share_of_gold_found(one, corpus.gold[name]) for one in (script, doubled)]
            )
    for (size, told), shares in sorted(outcomes.items()):
        yield [str(size), told, str(len(shares)), *(f"{share:.0%}" for share in np.mean(shares, axis=0))]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scripts.stability", description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the corpora's folder")
    corpus = Corpus(parser.parse_args().shared)
    cases = defaultdict(list)
    for name in corpus.gold:
        scenario, crowd = corpus.scenario(name), corpus.crowd(name, seed=0)
        answers = [
            one for chosen in scriptloom.ask(scenario, count=QUESTIONS) for one in crowd(chosen.question)
        ]
        # Another seed than the one with which the measures were chosen.
        options = {"stability": True, "settings": scriptloom.Settings(seed=1)}
        cases["no answers"] += scriptloom.induce(scenario, **options)
        cases[f"{QUESTIONS} questions"] += scriptloom.induce(scenario, answers=answers, **options)

    grades, ranks, met = [], [], True
    kinds = (
        ("Events", judge_events, "rank correlation", lambda gold, said: spearmanr(gold, said).statistic),
        ("Orders", judge_orders, "area under the ROC curve", roc_auc_score),
    )
    for kind, judge, measure_name, measure in kinds:
        for case, scripts in cases.items():
            judged = [list(judge(script, corpus.gold[script.scenario])) for script in scripts]
            graded = by_grade(judged)
            met &= graded[0][1] > graded[-1][1]
            grades.append([f"{kind}, {case}", *(f"{mean:.2f} ({count})" for count, mean in graded)])
            ranks.append([f"{kind}, {case}: {measure_name}", *predictors(judged, measure)])
    tables = {
        "stability": table(["Agreement with the gold (how many)", *map(str.capitalize, GRADES)], grades),
        "predictors": table(["", "Stability", "Confidence", "Support"], ranks),
        "advice": table(
            ["ESDs", "Advice", "Samples", "Gold events found", "With twice the ESDs"],
            advice_rows(corpus, cases["no answers"]),
        ),
    }
    print(*tables.values(), sep="\n\n")
    write_tables(ROOT / "docs" / "benchmarks.md", tables)
    sys.exit(0 if met else "stability does not go with agreement with the gold")


if __name__ == "__main__":
    main()
