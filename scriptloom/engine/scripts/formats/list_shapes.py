"""Bringing the ways in which people lay out a list into one: a step a line, with gaps between ESDs."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from scriptloom.engine.scripts.formats.list_lines import GAP, ListLine
from scriptloom.engine.scripts.formats.step_lists import split_steps
from scriptloom.engine.scripts.formats.step_text import without_marker

NO_STEPS = re.compile(
    r"(ingredients|materials|equipment|supplies|tools|notes|tips|(table of )?contents"
    r"|(what |things )?you(['’]ll| will)? need)( (needed|required|used|and \w+|\(.*\)))?:?",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\S+( \S+){0,2}:")


def plain_shape(lines: list[ListLine]) -> list[ListLine]:
    for change in (_with_step_headings, _with_numbers_joined, _with_lines_split, _with_titles, _tightened):
        lines = list(change(lines))
    return lines


def _with_step_headings(lines: list[ListLine]) -> Iterator[ListLine]:
    """A heading such as "Step 2: Pour" is a step, and what stands under it says more about that."""
    under_step = needs_text = False
    for line in lines:
        if line.kind == "heading":
            item = without_marker(line.text)
            under_step = item.marked and line.text.lower().startswith("step")
            needs_text = under_step and not item.text
            yield ListLine("text", *item) if under_step else line
        elif not under_step:
            yield line
        elif line.text:
            yield ListLine("text" if needs_text else "nested", line.text)
            needs_text = False


def _with_numbers_joined(lines: list[ListLine]) -> list[ListLine]:
    """ "Step 2" on a line of its own belongs to the text below it."""
    joined: list[ListLine] = []
    bare: int | None = None
    for line in lines:
        if bare is not None and line.kind == "text" and line.text and not line.marked:
            joined[bare:] = [joined[bare]._replace(text=line.text)]
        else:
            joined.append(line)
        if line != GAP:
            bare = len(joined) - 1 if line.kind == "text" and line.number and not line.text else None
    return joined


def _with_lines_split(lines: list[ListLine]) -> Iterator[ListLine]:
    """A whole list on one line: "1. Boil 2. Pour"."""
    for line, below in pairwise([*lines, GAP]):
        is_alone = line.kind == "text" and line.number == 1 and below.number != 2
        parts = split_steps(f"1. {line.text}") if is_alone else []
        yield from (ListLine("text", *without_marker(part)) for part in parts) if parts[1:] else [line]


def _with_titles(lines: list[ListLine]) -> Iterator[ListLine]:
    """Such as "Participant 2:" or "Ingredients" at the start of a block."""
    for above, line in pairwise([GAP, *lines]):
        starts_block = line.kind == "text" and not line.marked and above.kind in ("gap", "heading")
        is_title = starts_block and (_LABEL.fullmatch(line.text) or NO_STEPS.fullmatch(line.text))
        yield line._replace(kind="title") if is_title else line


def _tightened(lines: list[ListLine]) -> Iterator[ListLine]:
    """Bullets under one heading that all have blank lines between them are one list."""
    for _, group in groupby(lines, key=lambda line: line.kind in ("heading", "title")):
        section = list(group)
        texts = [line for line in section if line.kind == "text"]
        is_loose = not any(above.kind == line.kind == "text" for above, line in pairwise(section))
        has_bullets = all(line.marked and line.number is None for line in texts)
        yield from (line for line in section if line != GAP or not (texts and is_loose and has_bullets))
