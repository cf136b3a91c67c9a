"""ESDs and answers from MTurk's batch results, by a mapping of their columns."""

from collections.abc import Mapping

from scriptloom.engine.files.batch_results import BatchResults
from scriptloom.engine.files.limits import MAX_ROW_LENGTH
from scriptloom.engine.files.records import Record, clean_name, quoted
from scriptloom.engine.scripts.formats.answers import read_choice
from scriptloom.engine.scripts.formats.plain_text import without_marker
from scriptloom.engine.scripts.formats.read_result import Reading, counted
from scriptloom.engine.scripts.values import Answer, Esd, Question, Scenario, Step

ESD_ROLES = ("scenario", "steps")
ANSWER_ROLES = ("scenario", "source_esd", "source_step", "target_esd", "answer")


def mturk_esds(
    results: BatchResults, columns: Mapping[str, str], scenario: str = ""
) -> Reading[list[Scenario]]:
    """An ESD for each assignment, named by its id. `scenario` serves where no column is mapped to that.

    The steps are a numbered series of columns, or the lines of one column.
    """
    mapped = _resolve(results, columns, ESD_ROLES, scenario)
    if isinstance(mapped.get("scenario"), dict):
        raise results.file.error("an assignment is one ESD, so its scenario must be a single column")
    scenarios: dict[str, list[Esd]] = {}
    for row in results.rows:
        if texts := _steps(row, mapped["steps"]):
            name = row.name(str(mapped["scenario"])) if "scenario" in mapped else clean_name(scenario)
            steps = tuple(Step(number, text) for number, text in enumerate(texts, 1))
            scenarios.setdefault(name, []).append(Esd(row.name("AssignmentId"), steps))
    warnings = _left_out(results, columns["steps"], used=sum(map(len, scenarios.values())))
    return Reading([Scenario(name, tuple(esds)) for name, esds in scenarios.items()], warnings)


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


def _steps(row: Record, columns: dict[int, str] | str) -> list[str]:
    if isinstance(columns, dict):
        return list(filter(None, map(row.optional, columns.values())))
    text = row.optional(columns, limit=MAX_ROW_LENGTH)
    # MTurk joins the boxes of a form that share one name with a bar.
    lines = text.split("\n" if "\n" in text else "|")
    checked = (Record(row.file, row.line, {"astep": line}).optional("a step") for line in lines)
    return list(filter(None, (without_marker(line).text for line in checked)))


def _left_out(results: BatchResults, column: str, *, used: int) -> tuple[str, ...]:
    if not used:
        raise results.file.error(f"no assignment that was not rejected has anything in {quoted(column)}")
    reasons = {"as rejected": results.rejected, f"with nothing in {quoted(column)}": len(results.rows) - used}
    return tuple(
        f"Left out {counted(count, 'assignment')} {reason}." for reason, count in reasons.items() if count
    )
