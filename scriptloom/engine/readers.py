"""The readers of the Python API. Each reads as the commands do, and warns of what it leaves out."""

from collections.abc import Iterable

from scriptloom.engine.files.frames import Frame
from scriptloom.engine.scripts import formats, inputs
from scriptloom.engine.scripts.inputs import FilePath, Source
from scriptloom.engine.scripts.settings import CheckGrade
from scriptloom.engine.scripts.values import Answer, GoldStep, LabelledPair, Scenario, Script

Sources = Source | Iterable[Source]


def read_esds(sources: Sources, *, columns: formats.Columns | None = None) -> list[Scenario]:
    """The scenarios of a path, a data frame or several, in order of first mention."""
    return inputs.load_scenarios(sources, columns)


def read_answers(sources: Sources) -> list[Answer]:
    """Every answer of a path, a data frame or several, in order."""
    return inputs.load(sources, Answer, formats.read_answers)


def read_gold(sources: Sources) -> list[GoldStep]:
    """The gold events of a path, a data frame or several."""
    return inputs.load(sources, GoldStep, formats.read_gold)


def read_pairs(sources: Sources) -> list[LabelledPair]:
    """The labelled pairs of a path, a data frame or several."""
    return inputs.load(sources, LabelledPair, formats.read_pairs)


def read_scripts(paths: FilePath | Iterable[FilePath]) -> list[Script]:
    """The scripts in the JSON that `scriptloom induce` or the site wrote."""
    return inputs.load_scripts(paths)


def read_stories(source: FilePath | Frame) -> list[str]:
    """The stories of a path or a data frame. The first is story 1 to `match` and `tag`."""
    return inputs.load_stories(source)


def read_check_grades(source: FilePath | Frame) -> tuple[CheckGrade, ...]:
    """Each worker's name, right answers and checks, for `Settings(check_grades=...)`."""
    return inputs.load_check_grades(source)
