"""What is measured on one script."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from benchmarks.scripts.corpus import Corpus
from scriptloom.engine.scripts.evaluation.scores import event_ids, grouping_score
from scriptloom.engine.scripts.events.adaptive.fit import rightly_placed
from scriptloom.engine.scripts.events.training_data import Example
from scriptloom.engine.scripts.order.precedence import Order, derive_order, order_counts
from scriptloom.engine.scripts.values import Answer, Script

RELATIONS = ("paraphrase", "precedes", "any order")
MIN_ORDER_SUPPORT = 3
MIN_FLEXIBLE_SUPPORT = 6
# The share of ESDs that have two gold events the rarer way round.
FLEXIBLE_FROM, FIXED_UP_TO = 0.25, 0.1


def measure(corpus: Corpus, script: Script, answers: Sequence[Answer]) -> dict[str, float]:
    b_cubed, order = _quick_scores(corpus, script)
    flexible = _flexible_counts(corpus, script)
    if not answers:
        *scores, counts = corpus.score(script)
        hits = counts[True, True]
        expected = (*scores, hits, hits + counts[False, True], hits + counts[True, False])
        if not np.allclose((b_cubed, order, *flexible.values()), expected):
            raise SystemExit(f"the quick scores of {script.scenario} are not those of score_scripts.py")
    read = {(answer.question.source_esd, answer.question.target_esd) for answer in answers}
    return {
        "b_cubed": b_cubed,
        "order": order,
        "pairs_read": len(read),
        **flexible,
        **_pair_scores(corpus, script),
    }


def confidence_outcomes(script: Script, example: Example) -> list[tuple[float, bool]]:
    """Each step's confidence, and whether the gold events agree with its place."""
    members = {one.key: (event.id, one.confidence) for event in script.events for one in event.descriptions}
    found, confidences = zip(*(members[key] for key in example.table.keys), strict=True)
    return list(zip(confidences, rightly_placed(np.array(found), example.events).tolist(), strict=True))


def _gold(corpus: Corpus, name: str) -> tuple[dict, list[list[int]], np.ndarray]:
    """The event of each step within the script, each ESD's events, and which pairs span two ESDs."""
    labels = {key: event for key, event in sorted(corpus.gold[name].items()) if event}
    numbers = {label: number for number, label in enumerate(sorted(set(labels.values())))}
    events = {key: numbers[label] for key, label in labels.items()}
    sequences = defaultdict(list)
    for key, event in events.items():
        sequences[key.esd].append(event)
    esds = np.array([key.esd for key in events])
    return events, list(sequences.values()), esds[:, None] != esds


def _quick_scores(corpus: Corpus, script: Script) -> tuple[float, float]:
    """The two scores of `score_scripts.py`, whose loops would take a quarter of the whole run."""
    gold, sequences, across = _gold(corpus, script.scenario)
    ids, events = event_ids(script), list(gold.values())
    forward = order_counts(sequences, max(events) + 1)[np.ix_(events, events)]
    decided = (forward != forward.T) & (forward + forward.T >= MIN_ORDER_SUPPORT)
    judged = across & (decided | np.equal.outer(events, events))
    holds = (forward > forward.T)[judged]
    said = _relations([ids[key] for key in gold], Order(script.precedes, ()))[1][judged]
    return grouping_score(ids, gold).f, float(2 * (holds & said).sum() / (holds.sum() + said.sum()))


def _flexible_counts(corpus: Corpus, script: Script) -> dict[str, int]:
    """Pairs of steps whose gold events are clearly flexible or clearly fixed, as in `score_scripts.py`."""
    gold, sequences, across = _gold(corpus, script.scenario)
    ids, events = event_ids(script), list(gold.values())
    firsts = [list(dict.fromkeys(sequence)) for sequence in sequences]
    forward = order_counts(firsts, max(events) + 1)[np.ix_(events, events)]
    support = forward + forward.T
    rarer = np.minimum(forward, forward.T) / np.maximum(support, 1)
    holds = rarer >= FLEXIBLE_FROM
    judged = np.triu(across) & (support >= MIN_FLEXIBLE_SUPPORT) & (holds | (rarer <= FIXED_UP_TO))
    said = _relations([ids[key] for key in gold], Order((), script.flexible))[2]
    pairs = {"hits": holds & said, "said": said, "true": holds}
    return {f"flexible {name}": int((some & judged).sum()) for name, some in pairs.items()}


def _pair_scores(corpus: Corpus, script: Script) -> dict[str, float]:
    """Over all pairs of steps from two ESDs. The truth is the script that the gold events themselves give."""
    gold, sequences, across = _gold(corpus, script.scenario)
    ids = event_ids(script)
    truth = _relations(list(gold.values()), derive_order(sequences))
    found = _relations([ids[key] for key in gold], Order(script.precedes, script.any_order))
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
