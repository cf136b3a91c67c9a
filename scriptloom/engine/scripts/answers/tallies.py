"""The answers to each question, counted and put in terms of rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scriptloom.engine.scripts.answers.agreement import QUORUM, accepted_choice
from scriptloom.engine.scripts.answers.choices import gaps, named_step
from scriptloom.engine.scripts.steps.table import StepTable
from scriptloom.engine.scripts.values import Answer, Question, StepKey

NO_MATCH = -1


@dataclass(frozen=True, slots=True)
class Vote:
    """`match` is a row or `NO_MATCH`. For a gap, `gap` is the number of the target's steps before it."""

    worker: str
    match: int
    gap: int | None = None


@dataclass(frozen=True, slots=True)
class Tally:
    """One question: a source row, a target ESD, and what was accepted (a row, `NO_MATCH` or nothing)."""

    source: int
    target: int
    votes: tuple[Vote, ...]
    accepted: int | None
    adjudicated: bool = False

    @property
    def link(self) -> tuple[int, int] | None:
        return None if self.accepted is None or self.accepted == NO_MATCH else (self.source, self.accepted)


def tally_answers(
    table: StepTable, answers: Iterable[Answer], verdicts: Iterable[tuple[Question, str]] = ()
) -> tuple[Tally, ...]:
    """Count each worker's last answer. Answers about other scenarios or unknown steps are left out."""
    choices: dict[Question, dict[str, str]] = defaultdict(dict)
    for answer in answers:
        choices[answer.question][answer.worker] = answer.choice
    decided = dict(verdicts)
    tallies = []
    for question in sorted(choices.keys() | decided.keys()):
        if place := table.locate(question):
            tally = _tally(table, *place, choices.get(question, {}), decided.get(question))
            if tally.votes or tally.adjudicated:
                tallies.append(tally)
    return tuple(tallies)


def _tally(table: StepTable, source: int, target: int, choices: dict[str, str], verdict: str | None) -> Tally:
    esd = table.esds[target]
    numbers = [step.number for step in esd.steps]
    gap_places = {gap: place for place, gap in enumerate(gaps(numbers))}

    def is_usable(choice: str) -> bool:
        return named_step(choice) is None or named_step(choice) in numbers

    def match(choice: str) -> int:
        number = named_step(choice)
        return NO_MATCH if number is None else table.row_of[StepKey(esd.id, number)]

    usable = {worker: choice for worker, choice in sorted(choices.items()) if is_usable(choice)}
    votes = tuple(Vote(worker, match(choice), gap_places.get(choice)) for worker, choice in usable.items())
    if verdict is not None and is_usable(verdict):
        return Tally(source, target, votes, match(verdict), adjudicated=True)
    accepted = accepted_choice(list(usable.values()))
    return Tally(source, target, votes, None if accepted is None else match(accepted))


def links(tallies: Sequence[Tally]) -> list[tuple[int, int]]:
    return [tally.link for tally in tallies if tally.link]


def is_unsettled(tally: Tally) -> bool:
    """Whether enough workers have answered, and did not agree."""
    return tally.accepted is None and len(tally.votes) >= QUORUM
