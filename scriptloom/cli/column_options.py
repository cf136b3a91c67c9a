"""The options that say how to read ESDs, for every command that takes some."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from scriptloom.engine.scripts.values import Scenario

PANEL = "Reading ESDs"

StepColumns = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN",
        help="A column of steps, or a series such as 'Q1_*'. 'making tea=Q1_*' also names the scenario. "
        "Can be repeated.",
        rich_help_panel=PANEL,
    ),
]
AuthorColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="Who wrote the ESD; it becomes its id.", rich_help_panel=PANEL)
]
ScenarioColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="The scenario's name.", rich_help_panel=PANEL)
]
OrderColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="The step's number, if each has a row.", rich_help_panel=PANEL)
]
Verbatim = Annotated[
    bool, Option("--verbatim", help="Keep a table's typed numbers and fillers.", rich_help_panel=PANEL)
]


def read_scenarios(esds: list[Path], options: dict[str, Any]) -> list[Scenario]:
    """`options` are the command's arguments by name."""
    from scriptloom.engine.scripts.formats import Columns
    from scriptloom.engine.scripts.inputs import load_scenarios

    columns = Columns(
        steps=options["step_columns"] or (),
        author=options["author_column"],
        scenario=options["scenario_column"],
        order=options["order_column"],
        verbatim=options["verbatim"],
    )
    return load_scenarios(esds, columns, corrections=options.get("corrections"))
