"""`scriptloom match`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scriptloom.cli.column_options import (
    AuthorColumn,
    OrderColumn,
    ScenarioColumn,
    StepColumns,
    Verbatim,
    read_scenarios,
)
from scriptloom.cli.scripts import Esds
from scriptloom.cli.streams import plain_warnings, write_result, write_warning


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
    from scriptloom.engine.files.source import read_path
    from scriptloom.engine.files.stories import read_stories
    from scriptloom.engine.language.english import scenario_warnings, story_warnings
    from scriptloom.engine.scripts.stories.match import match_stories

    texts, scenarios = read_stories(read_path(stories)), read_scenarios(esds, locals())
    for warning in story_warnings(enumerate(texts, start=1)) + scenario_warnings(scenarios):
        write_warning(warning)
    matches = match_stories(texts, scenarios, top=top)
    rows = (
        (story, rank, found.scenario, found.score)
        for story, closest in enumerate(matches, start=1)
        for rank, found in enumerate(closest, start=1)
    )
    write_result(write_csv(("story", "rank", "scenario", "score"), rows))
