"""What is measured on one script."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from benchmarks.scripts.corpus import Corpus
from scriptloom.engine.scripts.adaptive.fitting import rightly_placed
from scriptloom.engine.scripts.evaluation import event_ids
from scriptloom.engine.scripts.order import Order, derive_order
from scriptloom.engine.scripts.training import Example
from scriptloom.engine.scripts.values import Answer, Script

RELATIONS = ("paraphrase", "precedes", "any order")


def measure(corpus: Corpus, script: Script, answers: Sequence[Answer]) -> dict[str, float]:
    b_cubed, order = corpus.score(script)
    read = {(answer.question.source_esd, answer.question.target_esd) for answer in answers}
    return {"b_cubed": b_cubed, "order": order, "pairs_read": len(read), **_pair_scores(corpus, script)}


def confidence_outcomes(script: Script, example: Example) -> list[tuple[float, bool]]:
    """Each step's confidence, and whether the gold events agree with its place."""
    members = {one.key: (event.id, one.confidence) for event in script.events for one in event.descriptions}
    found, confidences = zip(*(members[key] for key in example.table.keys), strict=True)
    return list(zip(confidences, rightly_placed(np.array(found), example.events).tolist(), strict=True))


def _pair_scores(corpus: Corpus, script: Script) -> dict[str, float]:
    """Over all pairs of steps from two ESDs. The truth is the script that the gold events themselves give."""
    gold = {key: event for key, event in sorted(corpus.gold[script.scenario].items()) if event}
    numbers = {event: number for number, event in enumerate(sorted(set(gold.values())))}
    sequences = defaultdict(list)
    for key, event in gold.items():
        sequences[key.esd].append(numbers[event])
    ids = event_ids(script)
    truth = _relations([numbers[event] for event in gold.values()], derive_order(sequences.values()))
    found = _relations([ids[key] for key in gold], Order(script.precedes, script.any_order))
    esds = np.array([key.esd for key in gold])
    across = esds[:, None] != esds
    counts = {}
    for relation, holds, said in zip(RELATIONS, truth, found, strict=True):
        for name, pairs in (("hits", holds & said), ("said", said), ("true", holds)):
            counts[f"{relation} {name}"] = int((pairs & across).sum())
    return counts


def _relations(events: list[int], order: Order) -> list[np.ndarray]:
    """As in the paper, steps of any-order events precede each other both ways."""
    loose = [pair for group in order.any_order for pair in permutations(group, 2)]
    size = max([*events, *(event for pair in (*order.precedes, *loose) for event in pair)]) + 1
    related = [np.eye(size, dtype=bool)]
    for pairs in ([*order.precedes, *loose], loose):
        related.append(np.zeros((size, size), dtype=bool))
        for pair in pairs:
            related[-1][pair] = True
    return [matrix[np.ix_(events, events)] for matrix in related]
