"""The choice of columns for an upload's tables, as it is stored and shown."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import pairwise
from typing import Any

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.formats import Columns
from scriptloom.engine.scripts.formats.columns import ROLES, step_columns
from scriptloom.engine.scripts.formats.responses import WORKER, Responses

# In place of a table's signature, for a choice that is meant for all tables of an upload.
ANY_TABLE = "*"
STEPS = "steps"

_SAMPLES = 3
_SAMPLE_LENGTH = 120

# The fields of a `Columns`, by the signature of a table's headings.
Choices = Mapping[str, Mapping[str, Any]]


def describe_table(table: Responses, columns: Columns, *, chosen: bool) -> dict[str, Any]:
    """Each column with its first cells and its role. Unless `chosen`, the roles are a guess."""
    grid = table.grid
    try:
        groups = step_columns(grid, columns.steps, table.labels)
    except InputError:
        groups = {}
    scenarios = {heading: name for name, headings in groups.items() for heading in headings}
    roles = {getattr(columns, role): role for role in ROLES} | dict.fromkeys(scenarios, STEPS)
    # A scenario's name is shown beside the first of the columns that follow each other under it.
    ordered = [heading for heading in grid.headings if heading in scenarios]
    repeats = {later for earlier, later in pairwise(ordered) if scenarios[earlier] == scenarios[later]}
    return {
        "signature": table.signature,
        "file": grid.file.name,
        "rows": len(grid.rows),
        "chosen": chosen,
        "choice": asdict(columns),
        "columns": [
            {
                "heading": heading,
                "label": _sample(table.labels.get(heading, "")),
                "samples": [_sample(row.peek(heading)) for row in grid.rows[:_SAMPLES]],
                "role": roles.get(heading, ""),
                "scenario": "" if heading in repeats else scenarios.get(heading, ""),
            }
            for heading in grid.headings
            if not (table.from_mturk and heading == WORKER)
        ],
    }


def _sample(text: str) -> str:
    # PostgreSQL stores no half of a character, and no zero, in JSON.
    shown = "".join(sign for sign in text[:_SAMPLE_LENGTH] if sign.isprintable() or sign == "\n")
    return shown + "…" * (len(text) > _SAMPLE_LENGTH)
