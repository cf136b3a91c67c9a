"""`scriptloom reproduce`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from scriptloom.cli.streams import plain_warnings, write_result, write_warning
from scriptloom.engine.errors import InputError, ScriptloomError


@plain_warnings()
def reproduce(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="An unpacked release.")],
) -> None:
    """Make a release's scripts again from its files, and say whether they are the same."""
    from scriptloom.engine.files.records import quoted
    from scriptloom.engine.files.source import SourceFile, read_path
    from scriptloom.engine.progress import tracking
    from scriptloom.engine.scripts import formats
    from scriptloom.engine.scripts.releases import files

    def open_file(name: str) -> SourceFile:
        return read_path(folder / name)

    if not folder.is_dir():
        raise InputError("this is no folder; unpack the release, and name its folder", file=str(folder))
    for fault in files.checksum_faults(open_file):
        write_warning(fault)
    released = {script.scenario: script for script in formats.read_scripts(open_file(files.SCRIPTS))}
    with tracking(files.read_recipes(open_file), "Inducing scripts") as recipes:
        made = {recipe.scenario.name: recipe.induce() for recipe in recipes}
    write_result(formats.scripts_to_json(made.values()))

    if others := sorted(name for name in made | released if made.get(name) != released.get(name)):
        raise ScriptloomError(
            f"the scripts differ from {files.SCRIPTS} for {', '.join(map(quoted, others))}. A changed file, "
            f"other versions than those in {files.SETTINGS}, or another kind of processor can cause that."
        )
    print(f"The scripts are the same as those in {files.SCRIPTS}.", file=sys.stderr)
