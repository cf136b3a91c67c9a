"""What the files of one upload hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.limits import MAX_ROWS
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts import formats, values
from scriptloom.engine.scripts.formats.read_result import counted

MAX_SCENARIOS = 500

_MOST_ERRORS = 10


class BadFilesError(InputError):
    """One line for each file that cannot be used, so that all can be corrected in one go."""

    def __init__(self, errors: Sequence[InputError]) -> None:
        super().__init__(errors[0].cause, file=errors[0].file, line=errors[0].line)
        self.args = ("\n".join(map(str, errors)),)


@dataclass(slots=True)
class Contents:
    # Each scenario of each file, with the prefix for those of its ESD ids that turn out to be taken.
    parts: list[tuple[str, values.Scenario]] = field(default_factory=list)
    answers: list[values.Answer] = field(default_factory=list)
    gold: list[values.GoldStep] = field(default_factory=list)
    # The name, kind and number of ESDs, answers or gold steps of each file.
    files: list[tuple[str, formats.Kind, int]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def scenario_names(self) -> list[str]:
        names = {scenario.name for _, scenario in self.parts}
        names |= {answer.question.scenario for answer in self.answers} | {step.scenario for step in self.gold}
        return sorted(names, key=lambda name: (name.casefold(), name))


def read_contents(files: Sequence[SourceFile]) -> Contents:
    contents = Contents()
    errors: list[InputError] = []
    rows = 0
    for file in files:
        try:
            rows += _add_file(contents, file)
        except InputError as error:
            errors.append(error)
        if rows > MAX_ROWS:
            raise InputError(
                f"The files have more than the limit of {MAX_ROWS:,} rows; upload them in parts."
            )
        if len(errors) == _MOST_ERRORS:
            break
    if errors:
        raise BadFilesError(errors)
    gold_files = [file for file, (_, kind, _) in zip(files, contents.files, strict=True) if kind == "gold"]
    if len(gold_files) > 1:
        # Read together, files that contradict each other are refused with the line.
        contents.gold = formats.read_gold(gold_files).value
    if (count := len(contents.scenario_names)) > MAX_SCENARIOS:
        raise InputError(
            f"The files name {counted(count, 'scenario')}, and the limit for one upload is {MAX_SCENARIOS}. "
            "Check the scenario column, or upload them in parts."
        )
    return contents


def _add_file(contents: Contents, file: SourceFile) -> int:
    """Say how many rows that was."""
    kind = formats.detect_kind(file)
    if kind == "esds":
        reading = formats.read_esds([file])
        contents.parts += [(PurePath(file.name).stem, scenario) for scenario in reading.value]
        contents.warnings += reading.warnings
        esds = [esd for scenario in reading.value for esd in scenario.esds]
        contents.files.append((file.name, kind, len(esds)))
        return sum(len(esd.steps) for esd in esds)
    if kind == "answers":
        answers = formats.read_answers([file]).value
        if not answers:
            raise file.error("the file has no answers", 1)
        contents.answers += answers
        count = len(answers)
    else:
        gold = formats.read_gold([file]).value
        contents.gold += gold
        count = len(gold)
    contents.files.append((file.name, kind, count))
    return count
