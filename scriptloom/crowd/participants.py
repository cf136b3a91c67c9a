"""Who the workers are, from the questionnaire and their providers: a table, and its summary."""

from collections import Counter
from statistics import median
from typing import Any

from django.db.models import QuerySet

from scriptloom.crowd.demographics import answers_by_pseudonym
from scriptloom.crowd.models import Worker
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.platform.models import Project


def questionnaire_table(project: Project) -> str:
    answers = answers_by_pseudonym(project.workers.all())
    questions = list(_options_by_question(project, answers))
    rows = (
        [worker, *(given.get(question, "") for question in questions)] for worker, given in answers.items()
    )
    return write_csv(["worker", *questions], rows)


def questionnaire_summary(project: Project, workers: QuerySet[Worker]) -> list[dict[str, Any]]:
    """Free text is only counted, since it can give its writer away."""
    answers = answers_by_pseudonym(workers)
    summary = []
    for question, options in _options_by_question(project, answers).items():
        given = [theirs[question] for theirs in answers.values() if question in theirs]
        row: dict[str, Any] = {"question": question, "answered": len(given)}
        if not options and given and all(answer.isdecimal() and len(answer) < 10 for answer in given):
            numbers = list(map(int, given))
            row["numbers"] = {"median": median(numbers), "lowest": min(numbers), "highest": max(numbers)}
        elif options is None or options:
            # An earlier version may have taken free text for the same question.
            counts = Counter(answer for answer in given if options is None or answer in options)
            row["counts"] = [[answer, counts[answer]] for answer in options or sorted(counts)]
        summary.append(row)
    return summary


def _options_by_question(project: Project, answers: dict[str, dict[str, str]]) -> dict[str, list[str] | None]:
    """Over all versions. A provider's column has `None`, and comes last."""
    asked: dict[str, list[str]] = {}
    for questions in project.questionnaires.order_by("version").values_list("questions", flat=True):
        for question, options in questions:
            asked[question] = list(dict.fromkeys([*asked.get(question, ()), *options]))
    others = sorted({name for given in answers.values() for name in given} - asked.keys())
    return {**asked, **dict.fromkeys(others)}
