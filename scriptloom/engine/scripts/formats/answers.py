"""Questions and answers, in and out."""

import json
from collections.abc import Iterable, Mapping, Sequence

from scriptloom.engine.files.batch_results import MTURK_COLUMNS, read_batch_results
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.files.records import Record, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import read_table
from scriptloom.engine.scripts.formats import descript, mturk
from scriptloom.engine.scripts.formats.choice_cells import read_choice
from scriptloom.engine.scripts.formats.read_result import Reading, counted
from scriptloom.engine.scripts.values import Answer, Question, Scenario

QUESTION_COLUMNS = ("scenario", "source_esd", "source_step", "target_esd")
COLUMNS = (*QUESTION_COLUMNS, "worker", "answer")
LAYOUTS = (COLUMNS, descript.MAIN_COLUMNS, descript.PILOT_COLUMNS)


def read_answers(files: Iterable[SourceFile]) -> Reading[list[Answer]]:
    """Every row of the files, in order, so that a worker's last answer to a question can count."""
    answers, warnings = [], list[str]()
    for file in files:
        table = read_table(file, *LAYOUTS, MTURK_COLUMNS)
        if table.layout == MTURK_COLUMNS:
            results = read_batch_results(file)
            columns = {role: mturk.likely_column(results, role) for role in mturk.ANSWER_ROLES}
            reading = mturk.mturk_answers(results, columns)
            answers += reading.value
            warnings += reading.warnings
        else:
            answers += [_answer(record, table.layout) for record in table.records]
    return Reading(answers, tuple(warnings))


def known_answers(answers: Iterable[Answer], scenarios: Iterable[Scenario]) -> Reading[list[Answer]]:
    """Leave out the answers that name an unknown scenario, ESD or step, with warnings that count them."""
    steps = {s.name: {esd.id: {step.number for step in esd.steps} for esd in s.esds} for s in scenarios}
    known = []
    left_out: dict[str, list[str]] = {}
    for answer in answers:
        if not isinstance(answer.choice, str):
            raise TypeError(f'a choice is text, such as "3" or "none", not {answer.choice!r}')
        if fault := _fault(answer, steps):
            left_out.setdefault(fault[0], []).append(fault[1])
        else:
            known.append(answer)
    warnings = (
        f"left out {counted(len(examples), 'answer')} {reason}, such as {examples[0]}"
        for reason, examples in left_out.items()
    )
    return Reading(known, tuple(warnings))


def questions_to_csv(questions: Iterable[Question]) -> str:
    return write_csv(QUESTION_COLUMNS, map(_question_cells, questions))


def answers_to_csv(answers: Iterable[Answer]) -> str:
    return write_csv(COLUMNS, ((*_question_cells(a.question), a.worker, a.choice) for a in answers))


def answers_to_crowd_kit(answers: Iterable[Answer]) -> str:
    """`task,worker,label`, with each worker's last answer. A task is its question's four cells as JSON."""
    labels = {(answer.question, answer.worker): answer.choice for answer in answers}
    rows = (
        (json.dumps(_question_cells(question), ensure_ascii=False), worker, label)
        for (question, worker), label in labels.items()
    )
    return write_csv(("task", "worker", "label"), rows)


def _question_cells(question: Question) -> tuple[str, str, int, str]:
    return question.scenario, question.source_esd, question.source_step, question.target_esd


def _answer(record: Record, layout: Sequence[str]) -> Answer:
    if layout == COLUMNS:
        question = Question(
            record.name("scenario"),
            record.name("source_esd"),
            record.number("source_step"),
            record.name("target_esd"),
        )
        return Answer(question, record.name("worker"), read_choice(record, "answer"))
    pilot = layout == descript.PILOT_COLUMNS
    choice = descript.pilot_choice(record) if pilot else read_choice(record, "result")
    return Answer(descript.question(record, pilot=pilot), record.name("workerId"), choice)


def _fault(answer: Answer, steps: Mapping[str, Mapping[str, set[int]]]) -> tuple[str, str] | None:
    """Why the answer cannot be used, and what in it is at fault."""
    question = answer.question
    esds = steps.get(question.scenario)
    if esds is None:
        return "for a scenario that has no ESDs here", quoted(question.scenario)
    unknown = "with an unknown ESD or step"
    chosen = [int(part) for part in answer.choice.split("_") if part.isdecimal()]
    for esd, numbers in ((question.source_esd, [question.source_step]), (question.target_esd, chosen)):
        if esd not in esds:
            return unknown, f"ESD {quoted(esd)} of {quoted(question.scenario)}"
        for number in numbers:
            if number not in esds[esd]:
                return unknown, f"step {number} of ESD {quoted(esd)} of {quoted(question.scenario)}"
    if question.source_esd == question.target_esd:
        return (
            "whose source and target are one ESD",
            f"{quoted(question.source_esd)} of {quoted(question.scenario)}",
        )
    return None
