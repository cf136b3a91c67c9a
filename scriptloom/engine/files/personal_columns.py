"""What identifies a person in a table, such as the columns that survey tools add. It is never stored.

Names and e-mail addresses become pseudonyms, since they may be all that says who wrote a row. The rest goes.
"""

import hmac
import json
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.files.grids import Grid, Row, read_grid
from scriptloom.engine.files.records import Cell, clean_name, column_key
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import is_json
from scriptloom.engine.files.text import read_text

COMMENTS = re.compile(r"comment|feedback|remark|suggestion|anything else|\bnotes?\b|kommentar", re.IGNORECASE)


def _heading(subjects: str) -> re.Pattern[str]:
    """For a heading's whole key: "List the steps of sending an e-mail" is a column of steps."""
    whose = "(answer|input)?(respondent|participant|contact|user|client|student|geo)?"
    asked = "(q?[0-9]+)?(please)?(whatis|whats|enter|type|give|provide|leave|write)?your"
    return re.compile(f"{whose}({subjects})|{asked}({subjects})(?!.*step).*")


_DROPPED = _heading(
    r"ip(add?r(esse?)?)?|location(latitude|longitude|accuracy)?|latitude|longitude|lat|lng|lon"
    r"|(tele|mobile)?phone(number)?|(first|last|sur|vor|nach)name|(home|street|postal)?address"
    r"|(zip|post|postal)code|zip|city|country|useragent|external(data)?reference|dateofbirth"
    r"|recipient(email|(first|last)name)|wheredoyou(currently)?live"
)
_MASKED = _heading(r"e?mail(add?resse?)?|(full|firstandlast)?name|nom|nombre|naam")
_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w.-]{1,200}\.\w{2,20}")
_IP = re.compile(r"\d{1,3}(\.\d{1,3}){3}")
_PSEUDONYM = re.compile("person-[0-9a-f]{10}")
# Under the heading "name", such a cell names an activity and no person.
_ACTIVITY = re.compile(r"(?i:\w{2,}ing) [a-z].*|.*\b(a|an|the|to|your|up) [a-z].*")
# Our own formats need these as they are. An address as an ESD's id is left to the importer.
_OWN = {"esd", "sourceesd", "targetesd", "worker", "workerid", "text"}
_ROWS_SEEN = 50


def pseudonym(identity: str, key: str) -> str:
    if not identity or is_pseudonym(identity):
        return identity
    return (
        "person-"
        + hmac.new(key.encode(), clean_name(identity).casefold().encode(), "sha256").hexdigest()[:10]
    )


def is_pseudonym(text: str) -> bool:
    return bool(_PSEUDONYM.fullmatch(text))


def is_email_address(text: str) -> bool:
    return "@" in text and bool(_EMAIL.fullmatch(text))


def without_personal_data(grid: Grid, key: str = "") -> tuple[Grid, list[str]]:
    """The table without it, and where it was. Doing this again changes nothing. `key` is for pseudonyms."""
    # Qualtrics says in a second row what a column such as Q5 or V3 holds.
    labels = {heading: row.peek(heading) for row in grid.rows[:1] for heading in grid.headings}
    labels = labels if "responseid" in map(column_key, labels.values()) else {}
    rows = grid.rows[bool(labels) :]
    own = _own_columns(grid)
    changes: dict[str, str] = {}
    copies = [row._replace(cells=dict(row.cells)) for row in rows]
    for heading in (heading for heading in grid.headings if heading not in own):
        names = heading, labels.get(heading, "")
        texts = list(islice(filter(None, (row.peek(heading) for row in rows)), _ROWS_SEEN))
        if any(_DROPPED.fullmatch(column_key(name)) for name in names) or _mostly(_IP, texts):
            changes[heading] = ""
            continue
        is_masked = any(_MASKED.fullmatch(column_key(name)) for name in names)
        is_masked &= not (column_key(heading) == "inputname" or _mostly(_ACTIVITY, texts))
        if _clean_column(copies, heading, key, " ".join(names), is_masked=is_masked):
            changes[heading] = heading if is_masked or _mostly(_EMAIL, texts) else f"addresses in {heading}"
    headings = tuple(heading for heading in grid.headings if changes.get(heading) != "")
    cleaned = replace(grid, headings=headings, rows=[*grid.rows[: bool(labels)], *copies])
    return cleaned, [words or heading for heading, words in changes.items()]


def without_personal_columns(file: SourceFile, key: str = "") -> tuple[SourceFile, list[str]]:
    """As `without_personal_data`, for a file to be stored. Rows stay on their lines, which messages name."""
    top = read_grid(file, top_only=True)
    may_have_more = top.headings and not _own_columns(top) and not is_archive(file) and b"@" in file.content
    if not (without_personal_data(top, key)[1] or may_have_more):
        return file, []
    grid, found = without_personal_data(read_grid(file), key)
    if not found:
        return file, []
    if not is_archive(file) and is_json(file, read_text(file)):
        objects = ((row.line, {h: row.peek(h) for h in grid.headings if h in row.cells}) for row in grid.rows)
        records = [(line, json.dumps(value)) for line, value in objects]
    else:
        if len(grid.headings) < 2:
            # Text with one column would be read as a list, heading and all.
            file = replace(file, name=file.name.removesuffix(".csv") + ".csv")
        records = [(grid.line, write_csv(grid.headings, []))]
        records += ((row.line, write_csv([row.peek(h) for h in grid.headings], [])) for row in grid.rows)
    pieces, next_line = [], 1
    for line, text in records:
        piece = "\n" * ((line or 0) - next_line) + text.removesuffix("\n") + "\n"
        pieces.append(piece)
        next_line += piece.count("\n")
    return replace(file, content="".join(pieces).encode()), found


def _own_columns(grid: Grid) -> set[str]:
    keys = set(map(column_key, grid.headings))
    is_own = keys >= {"scenario", "esd", "step"} or not keys.isdisjoint({"sourceesd", "lhsscript"})
    return {heading for heading in grid.headings if is_own and column_key(heading) in _OWN}


def _mostly(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(text[:300])) for text in texts) > len(texts)


def _clean_column(rows: list[Row], heading: str, key: str, name: str, *, is_masked: bool) -> bool:
    """Say whether any cell changed."""
    changed = False
    for row in rows:
        if text := row.peek(heading):
            # Qualtrics's third row is JSON in every column.
            clean: Cell = pseudonym(text, key) if is_masked and text[0] != "{" else _cleaned(text, name, key)
            if clean != text:
                row.cells[heading], changed = clean, True
    return changed


def _cleaned(text: str, name: str, key: str) -> str:
    """An address within a step stays, since "Write to help@example.org" is a fine step."""
    if text.startswith(("[", "{")) and "{" in text:
        with suppress(ValueError, RecursionError):
            value = json.loads(text)
            clean = _cleaned_json(value, name, key, is_form=True)
            return text if clean == value else json.dumps(clean)
    if "@" in text and (_EMAIL.fullmatch(text) or COMMENTS.search(name)):
        return _EMAIL.sub(lambda address: pseudonym(address[0], key), text)
    return text


def _cleaned_json(value: object, name: str, key: str, *, is_form: bool) -> object:
    """In a form, "name" is the person's. In one of several objects, it may be a step's."""
    if isinstance(value, list):
        return [_cleaned_json(item, name, key, is_form=is_form and len(value) == 1) for item in value]
    if isinstance(value, dict):
        return {
            field: _cleaned_json(item, field, key, is_form=is_form and isinstance(item, dict))
            for field, item in value.items()
            if not (_DROPPED.fullmatch(column_key(field)) or _IP.fullmatch(str(item)))
            and not (_MASKED.fullmatch(column_key(field)) and (is_form or column_key(field) != "name"))
        }
    return _cleaned(value, name, key) if isinstance(value, str) else value
