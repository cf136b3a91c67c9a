"""Columns that identify a person, such as those that survey tools add. They are neither read nor stored."""

import json
import re
from dataclasses import replace

from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.files.grids import Grid, read_grid
from scriptloom.engine.files.json_files import json_objects
from scriptloom.engine.files.records import clean_name, column_key
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import is_json
from scriptloom.engine.files.text import read_text

# The whole heading must match: "List the steps of sending an e-mail" is a column of steps.
_HEADING = re.compile(
    r"(answer|input)?(whatis|enter)?(recipient|respondent|participant|contact|user|your|client|geo)?"
    r"(e?mail(add?resse?)?|ip(add?r(esse?)?)?|location(latitude|longitude|accuracy)?|latitude|longitude"
    r"|lat|lng|lon|(tele)?phone(number)?|(first|last|full|sur)name|(home|street|postal)?address"
    r"|(zip|post|postal)code|zip|city|country|useragent|external(data)?reference|dateofbirth)"
)
_VALUE = re.compile(r"[^@\s]{1,64}@[^@\s]{1,200}\.\w{2,20}|\d{1,3}(\.\d{1,3}){3}")
# Our own formats need these, whatever they hold.
_IDS = {"esd", "sourceesd", "targetesd", "worker", "workerid"}
_ROWS_SEEN = 50


def personal_columns(grid: Grid) -> list[str]:
    """By their headings, or because most of their cells are e-mail or IP addresses."""
    found = []
    # Qualtrics says in a second row what a column such as Q5 or V3 holds.
    labels = {heading: column_key(row.peek(heading)) for row in grid.rows[:1] for heading in grid.headings}
    labels = labels if "responseid" in labels.values() else {}
    for heading in grid.headings:
        texts = [text for row in grid.rows[:_ROWS_SEEN] if (text := row.peek(heading))]
        addresses = 2 * sum(bool(_VALUE.fullmatch(text)) for text in texts) > len(texts)
        key = column_key(heading)
        if any(map(_HEADING.fullmatch, (key, labels.get(heading, "")))) or (addresses and key not in _IDS):
            found.append(heading)
    return found


def without_personal_columns(file: SourceFile) -> tuple[SourceFile, list[str]]:
    """The file less those columns, and their headings. Rows stay on their lines, which messages name."""
    dropped = personal_columns(read_grid(file, top_only=True))
    if not dropped:
        return file, []
    if not is_archive(file) and is_json(file, read_text(file)):
        unwanted = {heading.casefold() for heading in dropped}
        records = [
            (line, json.dumps({k: v for k, v in value.items() if clean_name(k).casefold() not in unwanted}))
            for _, line, value in json_objects(file)
        ]
    else:
        grid = read_grid(file)
        kept = [heading for heading in grid.headings if heading not in dropped]
        if len(kept) < 2:
            # Text with one column would be read as a list, heading and all.
            file = replace(file, name=file.name.removesuffix(".csv") + ".csv")
        records = [(grid.line, write_csv(kept, []))]
        records += ((row.line, write_csv([row.peek(heading) for heading in kept], [])) for row in grid.rows)
    pieces, next_line = [], 1
    for line, text in records:
        piece = "\n" * ((line or 0) - next_line) + text.removesuffix("\n") + "\n"
        pieces.append(piece)
        next_line += piece.count("\n")
    return replace(file, content="".join(pieces).encode()), dropped
