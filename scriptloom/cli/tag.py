"""`scriptloom tag`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import scriptloom
from scriptloom.cli.streams import plain_warnings, write_result


@plain_warnings()
def tag(
    stories: Annotated[Path, Argument(metavar="STORIES", help="One story a line; - for standard input.")],
    scripts: Annotated[
        Path, Argument(metavar="SCRIPTS", help="The JSON that `induce --format json` writes.")
    ],
    scenario: Annotated[
        str | None, Option(metavar="NAME", help="Use this script, not the one that fits each story best.")
    ] = None,
    output_format: Annotated[Literal["text", "jsonl", "csv"], Option("--format")] = "text",
) -> None:
    """Mark where stories mention a script's events."""
    from scriptloom.engine.language.embeddings import vectors_on_disk
    from scriptloom.engine.scripts.formats import tagged_stories

    write = {
        "text": tagged_stories.stories_to_text,
        "jsonl": tagged_stories.stories_to_jsonl,
        "csv": tagged_stories.stories_to_csv,
    }[output_format]
    with vectors_on_disk():
        tagged = scriptloom.tag(stories, scripts, scenario=scenario, progress=True)
    write_result(write(tagged))
