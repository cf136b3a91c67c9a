"""The roles of the columns in MTurk's batch results, and the answers in them."""

from collections.abc import Mapping

from scriptloom.engine.files.batch_results import BatchResults
from scriptloom.engine.files.records import clean_name, column_key, quoted
from scriptloom.engine.scripts.formats.choice_cells import read_choice
from scriptloom.engine.scripts.formats.columns import Columns
from scriptloom.engine.scripts.formats.read_result import Reading, counted
from scriptloom.engine.scripts.values import Answer, Question

ESD_ROLES = ("scenario", "steps")
ANSWER_ROLES = ("scenario", "source_esd", "source_step", "target_esd", "answer")

# The words that suggest a column for a role, the likeliest first.
_WORDS = {
    "scenario": ("scenario", "activity", "task"),
    "steps": ("answerstep", "answerevent", "answer"),
    "source_esd": ("sourceesd", "sourceid"),
    "source_step": ("sourcestep", "sourceslot", "step"),
    "target_esd": ("targetesd", "target"),
    "answer": ("answerchoice", "answerresult", "answer"),
}


def column_choices(results: BatchResults) -> list[str]:
    return [*(name for name, members in results.series().items() if len(members) > 1), *results.columns]


def likely_column(results: BatchResults, role: str) -> str:
    names = column_choices(results)
    return next((name for word in _WORDS[role] for name in names if word in column_key(name)), "")


def holds_answers(results: BatchResults) -> bool:
    return bool(likely_column(results, "source_esd") and likely_column(results, "target_esd"))


def rejections(results: BatchResults) -> list[str]:
    reasons = {"as rejected": results.rejected, "marked under Reject": results.marked}
    return [f"left out {counted(n, 'assignment')} {reason}" for reason, n in reasons.items() if n]


def esd_columns(results: BatchResults, columns: Mapping[str, str], scenario: str = "") -> Columns:
    """`scenario` serves where no column is mapped to that."""
    if isinstance(_resolve(results, columns, ESD_ROLES, scenario).get("scenario"), dict):
        raise results.file.error("an assignment is one ESD, so its scenario must be a single column")
    if columns.get("scenario"):
        return Columns(columns["steps"], scenario=columns["scenario"])
    return Columns(f"{scenario}={columns['steps']}", scenario="")


def mturk_answers(
    results: BatchResults, columns: Mapping[str, str], scenario: str = ""
) -> Reading[list[Answer]]:
    """Where an assignment held several questions, each series of columns gives theirs by number."""
    mapped = _resolve(results, columns, ANSWER_ROLES, scenario)
    numbers = list(mapped["answer"]) if isinstance(mapped["answer"], dict) else [None]
    questions = [
        {role: _member(results, columns[role], found, number) for role, found in mapped.items()}
        for number in numbers
    ]
    answers, used = [], 0
    for row in results.rows:
        answered = [names for names in questions if row.optional(names["answer"])]
        used += bool(answered)
        for names in answered:
            question = Question(
                row.name(names["scenario"]) if "scenario" in names else clean_name(scenario),
                row.name(names["source_esd"]),
                row.number(names["source_step"]),
                row.name(names["target_esd"]),
            )
            answers.append(Answer(question, row.name("WorkerId"), read_choice(row, names["answer"])))
    return Reading(answers, _left_out(results, columns["answer"], used=used))


def _resolve(
    results: BatchResults, columns: Mapping[str, str], roles: tuple[str, ...], scenario: str
) -> dict[str, dict[int, str] | str]:
    for role in roles:
        if not (columns.get(role) or (role == "scenario" and clean_name(scenario))):
            raise results.file.error(f"choose the column that holds the {role.replace('_', ' ')}")
    return {role: results.require(columns[role]) for role in roles if columns.get(role)}


def _member(results: BatchResults, name: str, found: dict[int, str] | str, number: int | None) -> str:
    if isinstance(found, str):
        return found
    if number is None or number not in found:
        raise results.file.error(f"the columns {quoted(name)} are not numbered as the answers are", 1)
    return found[number]


def _left_out(results: BatchResults, column: str, *, used: int) -> tuple[str, ...]:
    if not used:
        raise results.file.error(f"no assignment that was not rejected has anything in {quoted(column)}")
    warnings = rejections(results)
    if empty := len(results.rows) - used:
        warnings.append(f"left out {counted(empty, 'assignment')} with nothing in {quoted(column)}")
    return tuple(f"{results.file.name}: {warning}" for warning in warnings)
