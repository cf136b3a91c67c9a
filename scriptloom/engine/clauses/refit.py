"""Refitting a method on reviewers' verdicts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from scriptloom.engine.clauses.decisions import PARSERS, Case, Outcome, decide
from scriptloom.engine.clauses.fit import Example, fit, fit_decisions, folds
from scriptloom.engine.clauses.openings import find_openings, open_at
from scriptloom.engine.clauses.parses import parse_with_each
from scriptloom.engine.clauses.ranker.trees import namesakes
from scriptloom.engine.clauses.trees import tree_of
from scriptloom.engine.clauses.values import DEFAULT_METHOD, Method, Span, index_at, last_word_before
from scriptloom.engine.clauses.weights import Weights, shipped_weights
from scriptloom.engine.errors import InputError

FEWEST_SENTENCES = 10
VERDICTS = ("accepted", "mended", "refused")
# Reasons for a refusal that blame the proposal itself, not its wording or the sentence.
NEGATIVE_REASONS = ("meaning", "no clause")
# The shipped confidence rests on hundreds of clauses, which a few reviews must not outweigh.
CONFIDENCE_STIFFNESS = 60.0


@dataclass(frozen=True, slots=True)
class Review:
    """A clause as its reviewer left it. Offsets count from `text`, which is one sentence."""

    text: str
    pronoun: Span
    antecedent: Span | None
    span: Span
    restrictive: bool
    verdict: Literal["accepted", "mended", "refused"]
    reason: str | None = None
    reworded: bool = False

    @property
    def is_positive(self) -> bool:
        """Whether its antecedent and end are confirmed. A reviewer who retyped may have left them wrong."""
        return self.verdict != "refused" and not self.reworded

    @property
    def is_negative(self) -> bool:
        return self.verdict == "refused" and self.reason in NEGATIVE_REASONS

    @classmethod
    def from_json(cls, value: Any, *, file: str | None = None, line: int | None = None) -> Self:
        def refuse(cause: str) -> InputError:
            return InputError(cause, file=file, line=line)

        def span(name: str) -> Span:
            match value.get(name):
                case [int(start), int(end)] if 0 <= start < end <= len(value["text"]):
                    return start, end
            raise refuse(f'"{name}" must be a start and an end within the text')

        if not isinstance(value, dict) or not isinstance(value.get("text"), str):
            raise refuse('a review must be an object with a "text"')
        if value.get("verdict") not in VERDICTS:
            raise refuse('"verdict" must be accepted, mended or refused')
        antecedent = None if value.get("antecedent") is None else span("antecedent")
        pronoun, clause = span("pronoun"), span("span")
        if not clause[0] <= pronoun[0] < pronoun[1] <= clause[1]:
            raise refuse('"span" must hold the pronoun')
        if antecedent and antecedent[1] > pronoun[0]:
            raise refuse('"antecedent" must come before the pronoun')
        return cls(
            text=value["text"],
            pronoun=pronoun,
            antecedent=antecedent,
            span=clause,
            restrictive=bool(value.get("restrictive")),
            verdict=value["verdict"],
            reason=value.get("reason"),
            reworded=bool(value.get("wording")),
        )


@dataclass(frozen=True, slots=True)
class Figures:
    """Shares of the reviews, from 0 to 1, on which a model agrees with the reviewer."""

    antecedent: float
    boundary: float
    both: float


@dataclass(frozen=True, slots=True)
class Refit:
    """`weights` have seen all `used` reviews; `after` comes from fits that held each review out."""

    weights: Weights
    used: int
    left_out: int
    before: Figures
    after: Figures


def refit(
    reviews: Sequence[Review],
    method: Method = DEFAULT_METHOD,
    *,
    progress: Callable[[int, int], None] | None = None,
) -> Refit:
    """The shipped weights are the prior.

    Refusals lower the confidence: wrong splits are often refused, not corrected, and it must see them fail.
    """
    usable = [review for review in reviews if review.is_positive or review.is_negative]
    examples: list[Example] = []
    mistakes: list[Example] = []
    for done, review in enumerate(usable, start=1):
        (examples if review.is_positive else mistakes).extend(_examples(review, method))
        if progress:
            progress(done, len(usable))
    sentences = len({example.group for example in examples})
    if sentences < FEWEST_SENTENCES:
        raise InputError(
            f"refitting needs accepted or corrected reviews of {FEWEST_SENTENCES} sentences, not {sentences}"
        )
    prior = shipped_weights(method)
    held_out_outcomes = []
    for kept, held_out in folds(examples):
        weights = fit_decisions(kept, prior)
        held_out_outcomes += [(example, decide(example.case, weights)) for example in held_out]
    return Refit(
        weights=fit(examples, prior, mistakes=mistakes, confidence_stiffness=CONFIDENCE_STIFFNESS),
        used=len(examples),
        left_out=len(reviews) - len(examples),
        before=_figures([(example, decide(example.case, prior)) for example in examples]),
        after=_figures(held_out_outcomes),
    )


def _examples(review: Review, method: Method) -> Iterator[Example]:
    (parses,) = parse_with_each([review.text], PARSERS[method])
    words = next(iter(parses.values())).words
    pronoun = index_at(words, review.pronoun[0])
    if not 0 < pronoun < len(words) - 1:
        return
    found = (opening for opening in find_openings(words) if opening.pronoun == pronoun)
    opening = next(found, open_at(words, pronoun))
    heads: frozenset[int | None] = frozenset({None})
    if review.antecedent:
        head = index_at(words, review.antecedent[1] - 1)
        heads = frozenset(namesakes(tree_of(words), head, opening.start))
    last = last_word_before(words, index_at(words, review.span[1] - 1) + 1)
    yield Example(Case(parses, opening), heads, frozenset({last}), group=review.text)


def _figures(outcomes: Sequence[tuple[Example, Outcome]]) -> Figures:
    return Figures(
        antecedent=sum(outcome.head in example.heads for example, outcome in outcomes) / len(outcomes),
        boundary=sum(outcome.last in example.ends for example, outcome in outcomes) / len(outcomes),
        both=sum(example.is_right(outcome) for example, outcome in outcomes) / len(outcomes),
    )
