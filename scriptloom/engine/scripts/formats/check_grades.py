"""How each worker did on check questions, in and out."""

from collections.abc import Iterable

from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.files.records import quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import read_table
from scriptloom.engine.scripts.settings import CheckGrade

COLUMNS = ("worker", "right", "checks")


def read_check_grades(file: SourceFile) -> tuple[CheckGrade, ...]:
    grades: dict[str, CheckGrade] = {}
    for record in read_table(file, COLUMNS).records:
        worker, right, checks = record.name("worker"), record.number("right"), record.number("checks")
        if right > checks:
            raise record.error(f"right is {right}, which is more than the {checks} of checks")
        if worker in grades:
            raise record.error(f"the worker {quoted(worker)} has a row already; give each worker one")
        grades[worker] = worker, right, checks
    return tuple(grades.values())


def check_grades_to_csv(grades: Iterable[CheckGrade]) -> str:
    return write_csv(COLUMNS, grades)
