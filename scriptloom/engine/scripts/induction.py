"""The one interface to both methods: induce a script, and choose what to ask next."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.answers.agreement import QUORUM
from scriptloom.engine.scripts.answers.tallies import tally_answers
from scriptloom.engine.scripts.assembly import NO_CORRECTIONS, assemble_script
from scriptloom.engine.scripts.corrections.constraints import check_corrections
from scriptloom.engine.scripts.corrections.corrected_script import apply_edits
from scriptloom.engine.scripts.events.adaptive.evidence import weigh_evidence
from scriptloom.engine.scripts.events.adaptive.method import Adaptive
from scriptloom.engine.scripts.events.adaptive.single_answers import weigh_single_answers
from scriptloom.engine.scripts.events.large_scenarios import choose_core, extend_grouping
from scriptloom.engine.scripts.events.method import Grouping, Knowledge, Method
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps.table import StepTable, tabulate_steps
from scriptloom.engine.scripts.values import (
    Answer,
    ChosenQuestion,
    Corrections,
    Question,
    Scenario,
    Script,
    StepKey,
)

DEFAULTS = Settings()
# Weighing questions against each other takes time, and beyond this many in a round it changes little.
MOST_WEIGHED = 3000
FILLER_REASON = "Fills the round: the more useful questions have all been chosen."


def induce_script(
    scenario: Scenario,
    answers: Iterable[Answer],
    *,
    settings: Settings = DEFAULTS,
    corrections: Corrections = NO_CORRECTIONS,
) -> Script:
    """Cluster the steps into events and order them. Answers that do not fit the scenario are left out."""
    table = tabulate_steps(scenario)
    check_corrections(scenario, corrections)
    answers = [answer for answer in answers if table.locate(answer.question)]
    core = _core(table, answers, corrections, settings)
    method = _method(core, settings)
    if len(table.esds) == 1:
        # One person's steps are different events, and there is no other ESD to say otherwise.
        grouping = Grouping(np.arange(len(table)), np.ones(len(table)))
    else:
        grouping = method.group(_knowledge(core, answers, corrections))
    if len(core) < len(table):
        knowledge = _knowledge(table, answers, corrections)
        if settings.votes == "single":
            evidence = weigh_single_answers(table, knowledge, settings.check_grades)
        else:
            evidence = weigh_evidence(table, knowledge, settings.votes)
        grouping = extend_grouping(table, core, grouping, evidence.pairs)
    return apply_edits(script_of(table, grouping, corrections), corrections.edits, met=corrections)


def choose_questions(
    scenario: Scenario,
    answers: Iterable[Answer],
    *,
    count: int,
    settings: Settings = DEFAULTS,
    corrections: Corrections = NO_CORRECTIONS,
    asked: Iterable[Question] = (),
) -> list[ChosenQuestion]:
    """`count` questions, or all that are left. None is adjudicated or in `asked`.

    None has answers, except that with single answers one with fewer than three may come again.
    No question is about a step that the researcher has moved or put outside the script.
    """
    _check_count(count)
    table = tabulate_steps(scenario)
    check_corrections(scenario, corrections)
    answers = [answer for answer in answers if table.locate(answer.question)]
    core = _core(table, answers, corrections, settings)
    method = _method(core, settings)
    taken = {*asked, *_answered_enough(answers, settings), *dict(corrections.verdicts)}
    decided = {*corrections.outside, *dict(corrections.moves)}
    decided.update(step for edit in corrections.edits for step in edit.steps)

    allowed = core.esd_of[:, None] != np.arange(len(core.esds))
    allowed[[key in decided for key in core.keys]] = False
    for place in filter(None, map(core.locate, taken)):
        allowed[place] = False
    chosen = []
    if count and allowed.any():
        picks = method.pick(_knowledge(core, answers, corrections), allowed, min(count, MOST_WEIGHED))
        chosen = [
            ChosenQuestion(core.question(one.source, one.target), one.reason, one.gain) for one in picks
        ]
    taken |= {choice.question for choice in chosen}
    others = (question for question in _every_question(table, decided) if question not in taken)
    missing = min(count, len(table) * len(table.esds)) - len(chosen)
    return chosen + [ChosenQuestion(question, FILLER_REASON) for question in islice(others, missing)]


def stable_cases(
    scenario: Scenario, *, count: int, settings: Settings = DEFAULTS, fill: bool = False
) -> list[tuple[Question, str]]:
    """Up to `count` easy questions with one sure match, each with the choice that names it.

    They are meant to become check questions, so they come from the surer `adaptive` method in any study.
    With `fill`, matches that are only likely make up for too few sure ones.
    """
    _check_count(count)
    core = choose_core(tabulate_steps(scenario), (), seed=settings.seed)
    if len(core.esds) == 1 or not count:
        return []
    method = Adaptive(core, settings if settings.method == "adaptive" else DEFAULTS)
    cases = method.stable_cases(count, fill=fill)
    return [
        (core.question(source, core.esd_of[match]), str(core.keys[match].step)) for source, match in cases
    ]


def script_of(table: StepTable, grouping: Grouping, corrections: Corrections = NO_CORRECTIONS) -> Script:
    keys = table.keys
    groups: list[dict[StepKey, float]] = [{} for _ in range(grouping.events.max() + 1)]
    for key, event, confidence in zip(keys, grouping.events, grouping.confidences.tolist(), strict=True):
        groups[event][key] = confidence
    return assemble_script(
        Scenario(table.name, table.esds),
        groups,
        order_hints=[(keys[earlier], keys[later], weight) for earlier, later, weight in grouping.order_hints],
        corrections=corrections,
        warnings=grouping.warnings,
    )


def _answered_enough(answers: Sequence[Answer], settings: Settings) -> set[Question]:
    """A fourth single answer is never bought: it says less than the first to any other question."""
    workers = Counter(question for question, _ in {(answer.question, answer.worker) for answer in answers})
    enough = QUORUM if settings.votes == "single" else 1
    return {question for question, count in workers.items() if count >= enough}


def _method(table: StepTable, settings: Settings) -> Method:
    if settings.method == "paper":
        # spaCy and gensim take seconds to import, and the default method needs neither.
        from scriptloom.engine.scripts.events.paper.method import Paper

        return Paper(table, settings)
    return Adaptive(table, settings)


def _core(
    table: StepTable, answers: Sequence[Answer], corrections: Corrections, settings: Settings
) -> StepTable:
    questions = {answer.question for answer in answers} | dict(corrections.verdicts).keys()
    mentioned = [esd for question in questions for esd in (question.source_esd, question.target_esd)]
    return choose_core(table, mentioned, seed=settings.seed)


def _knowledge(table: StepTable, answers: Sequence[Answer], corrections: Corrections) -> Knowledge:
    return Knowledge(
        tallies=tally_answers(table, answers, corrections.verdicts),
        together=table.pairs([*corrections.together, *dict(corrections.moves).items()]),
        apart=table.pairs(corrections.apart),
    )


def _every_question(table: StepTable, skipped: set[StepKey]) -> Iterator[Question]:
    """Every step against the next ESD, then against the one after that, and so on."""
    for offset in range(1, len(table.esds)):
        for source, key in enumerate(table.keys):
            if key not in skipped:
                yield table.question(source, (table.esd_of[source] + offset) % len(table.esds))


def _check_count(count: int) -> None:
    if not isinstance(count, int) or count < 0:
        raise InputError(f"the number of questions must be a whole number, 0 or more, not {count!r}")
