"""Which columns of a table hold the steps, the author and the scenario."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.grids import Grid, series_of
from scriptloom.engine.files.records import clean_name, column_key, quoted, whole_number

STEP_NUMBER = re.compile(r"(?<![a-z])(?:step|event|schritt|étape|paso)[\s_#.-]*([0-9]{1,6})", re.IGNORECASE)

_HEADINGS_SHOWN = 40


@dataclass(frozen=True, slots=True)
class Columns:
    """How to read ESDs from a table with headings of its own. What is `None` is guessed; "" is no column.

    Each of `steps` is a heading, or a numbered series such as `Q1_*`. With a name before it, as in
    `making tea=Q1_*`, its steps belong to that scenario; `{Topic 1}=Q1_*` takes the name from a column.
    `order` holds the steps' numbers where each has a row. `verbatim` keeps typed numbers, entities and
    fillers.
    """

    steps: str | Sequence[str] = ()
    author: str | None = None
    scenario: str | None = None
    order: str | None = None
    verbatim: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "steps", (self.steps,) if isinstance(self.steps, str) else tuple(self.steps))

    def as_options(self) -> str:
        options = [("--step-columns", steps) for steps in self.steps]
        options += ((f"--{role}-column", name) for role in ROLES if (name := getattr(self, role)))
        return " ".join(f"{option} {shlex.quote(value)}" for option, value in options)


ROLES = ("author", "scenario", "order")


class ColumnsNeededError(InputError):
    """The headings do not settle which columns hold the steps."""


def columns_needed(grid: Grid, guess: Columns, problem: str = "") -> ColumnsNeededError:
    advice = f"perhaps {guess.as_options()}" if guess.steps else "by --step-columns"
    cause = (
        f"{problem or 'the headings do not say which columns hold the steps'}. {_found(grid)}. "
        f"Name those that hold the steps: {advice} (in Python and the API, `columns`)"
    )
    return ColumnsNeededError(cause, file=grid.file.name, line=grid.line)


def step_number(text: str) -> int | None:
    """Of a cell such as "3" or "Step 3"."""
    return int(found[1]) if (found := STEP_NUMBER.fullmatch(text)) else whole_number(text)


def step_columns(grid: Grid, entries: Sequence[str], labels: Mapping[str, str]) -> dict[str, list[str]]:
    """The headings of each scenario's steps, in order. Those with no scenario of their own are under ""."""
    series = series_of(grid.headings)
    groups: dict[str, dict[str, None]] = {}
    for entry in entries:
        # A scenario's name and a heading may both hold the sign.
        cuts = [
            ("", entry),
            *((entry[: sign.start()], entry[sign.end() :]) for sign in re.finditer("=", entry)),
        ]
        for scenario, name in cuts:
            if headings := _matching(grid, series, name):
                groups.setdefault(clean_name(scenario), {}).update(dict.fromkeys(headings))
                break
        else:
            raise _no_column(grid, cuts[-1][1])
    return {scenario: _by_number(list(headings), labels) for scenario, headings in groups.items()}


def has_steps(grid: Grid, columns: Columns) -> bool:
    try:
        return bool(step_columns(grid, columns.steps, {}))
    except ColumnsNeededError:
        return False


def find_column(grid: Grid, name: str) -> str:
    if found := _spelt_like(name, grid.headings):
        return found
    raise _no_column(grid, name)


def _matching(grid: Grid, series: dict[str, dict[int, str]], name: str) -> list[str]:
    if "*" not in name or name in grid.headings:
        return [found] if (found := _spelt_like(name, grid.headings)) else []
    if found := _spelt_like(name, list(series)):
        return [heading for heading in grid.headings if heading in series[found].values()]
    start, _, end = name.casefold().partition("*")
    return [h for h in grid.headings if h.casefold().startswith(start) and h.casefold().endswith(end)]


def _spelt_like(name: str, headings: Sequence[str]) -> str:
    for spelling in (clean_name, lambda text: clean_name(text).casefold(), column_key):
        alike = [heading for heading in headings if spelling(heading) == spelling(name)]
        if len(alike) == 1 and spelling(name):
            return alike[0]
    return ""


def _by_number(headings: list[str], labels: Mapping[str, str]) -> list[str]:
    """Programs that sort columns by name put Step 10 before Step 2."""
    for names in ([labels.get(heading, "") for heading in headings], headings):
        numbers = [int(found[1]) for name in names if (found := STEP_NUMBER.search(name))]
        if len(set(numbers)) == len(headings):
            return [heading for _, heading in sorted(zip(numbers, headings, strict=True))]
    # Qualtrics numbers its boxes as they were made, and exports them as they were shown.
    if any(map(labels.get, headings)) and headings != sorted(headings):
        return headings
    series = [list(members.values()) for members in series_of(headings).values()]
    return series[0] if series and len(series[0]) == len(headings) else headings


def _no_column(grid: Grid, name: str) -> ColumnsNeededError:
    cause = f"there is no column {quoted(name)}. {_found(grid)}"
    return ColumnsNeededError(cause, file=grid.file.name, line=grid.line)


def _found(grid: Grid) -> str:
    more = len(grid.headings) - _HEADINGS_SHOWN
    shown = ", ".join(map(quoted, grid.headings[:_HEADINGS_SHOWN]))
    return f"The columns are {shown}" + (f" and {more:,} more" if more > 0 else "")
