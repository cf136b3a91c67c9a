"""A worker's choice, as files spell it."""

import re

from scriptloom.engine.files.records import Record, quoted, whole_number
from scriptloom.engine.scripts.answers.choices import NONE

_GAP = re.compile(r"(before|after)[_ ]([0-9]{1,6})|(between)[_ ]([0-9]{1,6})(?:_| and | )([0-9]{1,6})")


def read_choice(record: Record, column: str) -> str:
    """An answer in its one spelling: `3`, `between_3_4`, `before_1`, `after_9` or `none`."""
    text = record.text(column)
    if (number := whole_number(text)) is not None:
        return str(number)
    if text.lower() in (NONE, "nolinkingpossible"):
        return NONE
    if gap := _GAP.fullmatch(text.lower()):
        kind, *numbers = filter(None, gap.groups())
        return "_".join([kind, *(str(int(number)) for number in numbers)])
    raise record.error(
        f"{column} must be a step number, between_3_4, before_1, after_9 or none, not {quoted(text)}"
    )
