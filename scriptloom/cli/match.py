"""`scriptloom match`."""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import scriptloom
from scriptloom.cli.column_options import (
    AuthorColumn,
    OrderColumn,
    ScenarioColumn,
    StepColumns,
    Verbatim,
    read_scenarios,
)
from scriptloom.cli.scripts import Esds
from scriptloom.cli.streams import plain_warnings, write_result


@plain_warnings()
def match(
    stories: Annotated[Path, Argument(metavar="STORIES", help="One story a line; - for standard input.")],
    esds: Esds,
    top: Annotated[int, Option(min=1, metavar="N", help="How many scenarios for each story.")] = 10,
    step_columns: StepColumns = None,
    author_column: AuthorColumn = None,
    scenario_column: ScenarioColumn = None,
    order_column: OrderColumn = None,
    verbatim: Verbatim = False,
) -> None:
    """Rank the scenarios closest to each story, as CSV."""
    from scriptloom.engine.files.csv_output import write_csv

    matches = scriptloom.match(stories, read_scenarios(esds, locals()), top=top)
    write_result(write_csv(("story", "rank", "scenario", "score"), map(astuple, matches)))
