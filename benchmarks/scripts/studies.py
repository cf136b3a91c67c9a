"""One study in one process: rounds of questions, a simulated crowd, and the script at the end."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from scriptloom.engine.scripts.answers.agreement import QUORUM, answers_needed
from scriptloom.engine.scripts.answers.choices import possible_choices
from scriptloom.engine.scripts.answers.tallies import tally_answers
from scriptloom.engine.scripts.events.method import Knowledge, Method
from scriptloom.engine.scripts.induction import script_of
from scriptloom.engine.scripts.steps.table import StepTable
from scriptloom.engine.scripts.values import Answer, Question, Script

ROUNDS = 4
CLICKERS = 5

Crowd = Callable[[Question], list[Answer]]


def collect_answers(method: Method, crowd: Crowd, budget: int) -> list[Answer]:
    table = method.table
    allowed = table.esd_of[:, None] != np.arange(len(table.esds))
    answers: list[Answer] = []
    for _ in range(ROUNDS if budget else 0):
        for source, target, *_ in method.pick(
            Knowledge(tally_answers(table, answers)), allowed, budget // ROUNDS
        ):
            allowed[source, target] = False
            answers += crowd(table.question(source, target))
    return answers


def random_answers(table: StepTable, crowd: Crowd, budget: int, seed: int) -> list[Answer]:
    every = np.argwhere(table.esd_of[:, None] != np.arange(len(table.esds)))
    chosen = np.random.default_rng(seed).permutation(every)[:budget]
    return [answer for source, target in chosen for answer in crowd(table.question(source, target))]


def induce(method: Method, answers: Sequence[Answer]) -> Script:
    return script_of(method.table, method.group(Knowledge(tally_answers(method.table, answers))))


def with_clickers(crowd: Crowd, table: StepTable, share: float, seed: int) -> Crowd:
    """A crowd in which a few workers who click at random give `share` of the answers."""
    rng = random.Random(seed)

    def answer(question: Question) -> list[Answer]:
        target = table.esds[table.esd_index[question.target_esd]]
        options = possible_choices([step.number for step in target.steps])
        honest = crowd(question)
        if len(honest) == QUORUM:
            honest.append(Answer(question, f"fourth {rng.randrange(20)}", rng.choice(honest).choice))
        clickers = rng.sample(range(CLICKERS), len(honest))
        mixed = [
            Answer(question, f"clicker {clicker}", rng.choice(options)) if rng.random() < share else one
            for one, clicker in zip(honest, clickers, strict=True)
        ]
        return mixed[: answers_needed([one.choice for one in mixed])]

    return answer


def anonymous(answers: Sequence[Answer]) -> list[Answer]:
    """The same answers, each from a worker of its own, so that no worker has a record."""
    return [replace(answer, worker=str(number)) for number, answer in enumerate(answers)]
