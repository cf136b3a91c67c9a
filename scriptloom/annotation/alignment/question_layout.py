"""A question as its page shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scriptloom.engine.scripts.answers.choices import gaps

# G, N and P have other jobs: gap, none and previous page.
_STEP_KEYS = "123456789ABCDEFHIJKLMOQRSTUVWXYZ"

Steps = Sequence[tuple[int, str]]


class Row(NamedTuple):
    """A step of the target ESD, and the gap that follows it."""

    choice: str
    text: str
    key: str
    gap: str


@dataclass(frozen=True, slots=True)
class QuestionLayout:
    field: str
    scenario: str
    earlier: list[str]
    step: str
    later: list[str]
    first_gap: str
    rows: list[Row]


def lay_out(field: str, scenario: str, source: Steps, source_step: int, target: Steps) -> QuestionLayout:
    texts = [text for _, text in source]
    place = [number for number, _ in source].index(source_step)
    first_gap, *later_gaps = gaps([number for number, _ in target])
    rows = [
        Row(str(number), text, _STEP_KEYS[index : index + 1], later_gaps[index])
        for index, (number, text) in enumerate(target)
    ]
    return QuestionLayout(field, scenario, texts[:place], texts[place], texts[place + 1 :], first_gap, rows)
