"""The one interface to both methods: induce a script, and choose what to ask next."""

from collections.abc import Iterable

import numpy as np

from scriptloom.engine.scripts.adaptive.first import cluster
from scriptloom.engine.scripts.assembly import NO_CORRECTIONS, assemble_script
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps import tabulate_steps
from scriptloom.engine.scripts.tallies import tally_answers
from scriptloom.engine.scripts.values import Answer, ChosenQuestion, Corrections, Question, Scenario, Script

DEFAULTS = Settings()


def induce_script(
    scenario: Scenario,
    answers: Iterable[Answer],
    *,
    settings: Settings = DEFAULTS,
    corrections: Corrections = NO_CORRECTIONS,
) -> Script:
    """Cluster the steps into events and order them."""
    table = tabulate_steps(scenario)
    events, chances = cluster(table, tally_answers(table, answers, corrections.verdicts))
    groups = [
        {table.keys[row]: float(chances[row, event]) for row in np.flatnonzero(events == event)}
        for event in range(events.max() + 1)
    ]
    return assemble_script(scenario, groups, corrections=corrections)


def choose_questions(
    scenario: Scenario,
    answers: Iterable[Answer],
    *,
    count: int,
    settings: Settings = DEFAULTS,
    corrections: Corrections = NO_CORRECTIONS,
    asked: Iterable[Question] = (),
) -> list[ChosenQuestion]:
    """Up to `count` questions, none of them answered or in `asked`."""
    table = tabulate_steps(scenario)
    tallies = tally_answers(table, answers, corrections.verdicts)
    _, chances = cluster(table, tallies)
    taken = {table.locate(question) for question in asked} | {(t.source, t.target) for t in tallies}
    likely = np.maximum.reduceat(chances @ chances.T, table.starts, axis=1)
    chosen: list[ChosenQuestion] = []
    for targets in np.argsort(-likely, axis=1).T:
        for source in np.argsort(chances.max(axis=1)).tolist():
            target = int(targets[source])
            if len(chosen) < count and target != table.esd_of[source] and (source, target) not in taken:
                chosen.append(ChosenQuestion(table.question(source, target), "Its event is unclear."))
    return chosen


def stable_cases(
    scenario: Scenario, *, count: int, settings: Settings = DEFAULTS
) -> list[tuple[Question, str]]:
    """Up to `count` easy questions with one sure match, each with its expected choice."""
    table = tabulate_steps(scenario)
    events, chances = cluster(table, ())
    sure = chances.max(axis=1)
    cases = []
    for source in np.argsort(-sure)[: 4 * count].tolist():
        for target in range(len(table.esds)):
            matches = [row for row in table.rows(target) if events[row] == events[source]]
            if target != table.esd_of[source] and len(matches) == 1 and sure[matches[0]] > 0.9:
                cases.append((table.question(source, target), str(table.keys[matches[0]].step)))
                break
    return cases[:count]
