"""Fitting the weights of a method to clauses whose antecedent and end are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scriptloom.engine.clauses.decisions import Case, Outcome, decide
from scriptloom.engine.clauses.paper.attachment import winnow_features
from scriptloom.engine.clauses.paper.winnow import train_winnow
from scriptloom.engine.clauses.phrases import chunk_above, chunk_before
from scriptloom.engine.clauses.ranker.scores import Choice, fit_choices
from scriptloom.engine.clauses.weights import Weights

FOLDS = 5
STIFFNESS = 30.0
"""How firmly the weights hold to their prior."""
CONFIDENCE_STIFFNESS = 3.0


@dataclass(frozen=True, slots=True)
class Example:
    """`heads` and `ends` are the indices of the words that count as right."""

    case: Case
    heads: frozenset[int | None]
    ends: frozenset[int]
    group: str
    """Examples of one group, such as a document, are held out together."""

    def is_right(self, outcome: Outcome) -> bool:
        return outcome.head in self.heads and outcome.last in self.ends


def fit(
    examples: Sequence[Example],
    prior: Weights,
    *,
    mistakes: Sequence[Example] = (),
    confidence_stiffness: float = CONFIDENCE_STIFFNESS,
) -> Weights:
    """The confidence is fitted to decisions on examples that were held out, so that it is not too sure.

    `mistakes` hold a wrong decision and not the right one, so they can teach the confidence alone.
    """
    trials = []
    for kept, held_out in folds(examples):
        weights = fit_decisions(kept, prior)
        for example in held_out:
            outcome = decide(example.case, weights)
            right = example.is_right(outcome)
            trials.append(Choice([outcome.signs, {}], [right, not right]))
    weights = fit_decisions(examples, prior)
    for mistake in mistakes:
        outcome = decide(mistake.case, weights)
        if outcome.head in mistake.heads and outcome.last in mistake.ends:
            trials.append(Choice([outcome.signs, {}], [False, True]))
    return replace(weights, confidence=fit_choices(trials, prior.confidence, confidence_stiffness))


def fit_decisions(examples: Sequence[Example], prior: Weights, stiffness: float = STIFFNESS) -> Weights:
    if prior.method == "paper":
        return replace(prior, antecedent=train_winnow(list(_winnow_cases(examples)), prior.antecedent))
    antecedents = [
        Choice(list(each.case.antecedents.values()), [head in each.heads for head in each.case.antecedents])
        for each in examples
    ]
    ends = [
        Choice(list(each.case.ends.values()), [last in each.ends for last in each.case.ends])
        for each in examples
    ]
    return replace(
        prior,
        antecedent=fit_choices(antecedents, prior.antecedent, stiffness),
        end=fit_choices(ends, prior.end, stiffness),
    )


def folds(examples: Sequence[Example], count: int = FOLDS) -> Iterator[tuple[list[Example], list[Example]]]:
    """Pairs of examples to fit on and examples held out. Each group is held out once."""
    groups = sorted({example.group for example in examples})
    fold_of = {group: number % count for number, group in enumerate(groups)}
    for fold in range(min(count, len(groups))):
        yield (
            [example for example in examples if fold_of[example.group] != fold],
            [example for example in examples if fold_of[example.group] == fold],
        )


def _winnow_cases(examples: Sequence[Example]) -> Iterator[tuple[list[str], bool]]:
    for example in examples:
        words, opening = example.case.words, example.case.opening
        second = chunk_before(words, opening.before + 1)
        first = second and chunk_above(words, second)
        if first and second and (first.head in example.heads) != (second.head in example.heads):
            yield winnow_features(words, opening, first.head, second.head), first.head in example.heads
