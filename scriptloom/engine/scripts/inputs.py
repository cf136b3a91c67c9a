"""The input of the Python API and the commands: files, frames or values. What is left out is warned of."""

import inspect
import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TypeAlias, TypeVar

from scriptloom.engine.errors import InputError, InputWarning
from scriptloom.engine.files.frames import Frame, FrameFile, Frames, reading_frames
from scriptloom.engine.files.limits import MAX_STORY_LENGTH
from scriptloom.engine.files.records import quoted
from scriptloom.engine.files.source import SourceFile, read_path
from scriptloom.engine.files.stories import read_stories
from scriptloom.engine.scripts import formats
from scriptloom.engine.scripts.corrections.constraints import check_corrections
from scriptloom.engine.scripts.formats.check_grades import read_check_grades
from scriptloom.engine.scripts.formats.corrections import is_from_first_release
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.settings import CheckGrade, Settings
from scriptloom.engine.scripts.values import Answer, Corrections, Scenario, Script

Value = TypeVar("Value")
FilePath = str | os.PathLike[str]
Source = FilePath | Frame
# A file, a data frame, a value, or several of them.
Input: TypeAlias = Source | Value | Iterable[Source | Value]

# Any round by three of four may leave this many questions with one answer.
_FEW_LONE_ANSWERS = 10


def warn(message: str) -> None:
    """Python shows a warning once for each line that causes it, so that line must be the user's own."""
    caller, level = inspect.currentframe(), 1
    while caller and caller.f_globals.get("__name__", "").startswith("scriptloom.engine."):
        caller, level = caller.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)


def load(
    given: Input[Value],
    kind: type[Value],
    read: Callable[[Iterable[SourceFile]], formats.Reading[list[Value]]],
) -> list[Value]:
    """The given values and those of the given files and data frames, in order."""
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str | Frame) else [given]
    values: list[Value] = []
    with reading_frames() as frames:
        for are_values, run in groupby(items, key=lambda item: isinstance(item, kind)):
            if are_values:
                values += (item for item in run if isinstance(item, kind))
            else:
                # A frame made of no rows has no columns either, and so no header to look for.
                sources = (item for item in run if not isinstance(item, Frame) or item.shape != (0, 0))
                values += _warned(read(_open(item, kind, frames) for item in sources))
    return values


def load_scenarios(
    esds: Input[Scenario], columns: formats.Columns | None = None, *, corrections: object = None
) -> list[Scenario]:
    """Release 0.1.0 tidied no tables, so a file of `corrections` that it wrote needs the steps as typed."""
    # Only a regular file, since a pipe cannot be read twice.
    is_file = isinstance(corrections, str | os.PathLike) and Path(corrections).is_file()
    if is_file and is_from_first_release(_open(corrections, dict)):
        columns = replace(columns or formats.Columns(), verbatim=True)
    scenarios = load(esds, Scenario, lambda files: formats.read_esds(files, columns))
    if not scenarios:
        raise InputError("no ESDs were given")
    _check_once(scenario.name for scenario in scenarios)
    return scenarios


def load_scripts(given: Input[Script]) -> list[Script]:
    def read(files: Iterable[SourceFile]) -> formats.Reading[list[Script]]:
        scripts = []
        for file in files:
            if isinstance(file, FrameFile):
                raise TypeError(
                    "a data frame holds no order of events; give a Script or the path of its JSON"
                )
            scripts += formats.read_scripts(file)
        return formats.Reading(scripts)

    return load(given, Script, read)


def load_check_grades(given: Source) -> tuple[CheckGrade, ...]:
    with reading_frames() as frames:
        return read_check_grades(_open(given, Frame, frames))


def load_answers(answers: Input[Answer], scenarios: Sequence[Scenario]) -> dict[str, list[Answer]]:
    """The usable answers of each scenario."""
    by_scenario = defaultdict(list)
    for answer in _warned(formats.known_answers(load(answers, Answer, formats.read_answers), scenarios)):
        by_scenario[answer.question.scenario].append(answer)
    return {scenario.name: by_scenario[scenario.name] for scenario in scenarios}


def warn_of_unused_single_answers(settings: Settings, answers: Mapping[str, Sequence[Answer]]) -> None:
    """Where most questions have one answer, single answers were bought and the setting was forgotten."""
    if settings.votes != "agreed" or settings.method != "adaptive":
        return
    counts = Counter(answer.question for given in answers.values() for answer in given)
    lone = sum(count == 1 for count in counts.values())
    if lone > max(len(counts) / 2, _FEW_LONE_ANSWERS):
        warn(
            f"{lone:,} of {len(counts):,} questions have one answer, which is not used until three agree; "
            'to use it, give --votes single, or Settings(votes="single")'
        )


def warn_of_unused_grades(grades: Sequence[CheckGrade] | None, answers: Mapping[str, list[Answer]]) -> None:
    """A name that is spelt in two ways would otherwise lose its grade unnoticed."""
    workers = {answer.worker for given in answers.values() for answer in given}
    if workers and (unused := [worker for worker, _, _ in grades or () if worker not in workers]):
        warn(
            f"left out the check grades of {counted(len(unused), 'worker')} with no answer here, "
            f"such as {quoted(unused[0])}"
        )


def load_corrections(
    given: FilePath | Mapping[str, Corrections] | None, scenarios: Sequence[Scenario]
) -> dict[str, Corrections]:
    """The checked corrections of each scenario."""
    if given is None or isinstance(given, Mapping):
        file, corrections = None, given or {}
    else:
        source = _open(given, dict)
        file, corrections = source.name, formats.read_corrections(source)
    by_scenario = {scenario.name: corrections.get(scenario.name, Corrections()) for scenario in scenarios}
    for name in sorted(corrections.keys() - by_scenario.keys()):
        warn(f"left out the corrections for {quoted(name)}, which has no ESDs here")
    for scenario in scenarios:
        try:
            check_corrections(scenario, by_scenario[scenario.name])
        except InputError as error:
            raise InputError(error.cause, file=file) from None
    return by_scenario


def load_stories(given: Source | Iterable[str]) -> list[str]:
    """Texts are kept as they are, since tags count their characters."""
    if isinstance(given, str | os.PathLike | Frame):
        # A story in place of a path would otherwise be reported as a missing file.
        if isinstance(given, str) and " " in given and given.rstrip().endswith((".", "!", "?")):
            raise InputError("a string is taken as a path; for one story, put its text in a list")
        with reading_frames() as frames:
            return read_stories(_open(given, list, frames))
    stories = list(given)
    for number, story in enumerate(stories, start=1):
        if not isinstance(story, str):
            raise TypeError(f"expected the text of story {number}, not {type(story).__name__}")
        if len(story) > MAX_STORY_LENGTH:
            raise InputError(f"story {number} has more than {MAX_STORY_LENGTH:,} characters")
    return stories


def scripts_by_name(scripts: Sequence[Script]) -> dict[str, Script]:
    if not scripts:
        raise InputError("no scripts were given")
    _check_once(script.scenario for script in scripts)
    return {script.scenario: script for script in scripts}


def _check_once(scenarios: Iterable[str]) -> None:
    for name, count in Counter(scenarios).items():
        if count > 1:
            raise InputError(f"the scenario {quoted(name)} is given {count} times; give it once")


def _open(item: object, kind: type, frames: Frames | None = None) -> SourceFile:
    if frames and isinstance(item, Frame):
        return frames.open(item)
    if not isinstance(item, str | os.PathLike):
        raise TypeError(f"expected a path or {kind.__name__}, not {type(item).__name__}")
    return read_path(Path(item))


def _warned(reading: formats.Reading[Value]) -> Value:
    for message in reading.warnings:
        warn(message)
    return reading.value
