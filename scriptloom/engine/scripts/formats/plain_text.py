"""ESDs as people type them: a step a line, and a blank line between ESDs."""

import re
from typing import NamedTuple

from scriptloom.engine.files.records import Record
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import read_text
from scriptloom.engine.scripts.formats.read_result import Reading, counted
from scriptloom.engine.scripts.values import Esd, Step

# A number needs its punctuation: "2 eggs", "1.5 cups" and "2-3 minutes" are the start of a step.
_MARKER = re.compile(
    r"""
      (?: step\s*(?P<named>[0-9]{1,3}) (?:\s*[.:)\-–—]|\t)
        | [(\[\#]?(?P<number>[0-9]{1,3}) (?:\.?\)|\]|[.:](?![0-9])|\s+[-–—]\s(?![0-9])|[-–—]\s|\t|$)
        | \(?[a-z]\)\s | (?-i:[a-z])\.\s
        | [-*+–—>](?:\s+\[[ x]\])?(?:\s|$) | [-*](?=[^\W\d_][^*]*$) | [•◦▪▫‣⁃·●○■□☐✓→\uf0b7] | o\t
      ) \s*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_RULE = re.compile(r"[-=_*]{3,}|\#+\s.*")


class _Line(NamedTuple):
    text: str
    marked: bool
    number: int | None


def plain_text_esds(file: SourceFile) -> Reading[list[Esd]]:
    """ESDs and steps are counted from 1. List numbers and bullets are not part of a step."""
    blocks = _blocks(file)
    titles = [block.pop(0).text for block in blocks if _has_title(block)]
    esds = [
        Esd(str(index), tuple(Step(number, line.text) for number, line in enumerate(block, 1)))
        for index, block in enumerate(blocks, 1)
    ]
    warnings = []
    if titles:
        warnings.append(
            f"{file.name}: left out {counted(len(titles), 'title')} above a list: {titles[0][:60]!r}"
        )
    if len(esds) > 1 and all(len(esd.steps) == 1 for esd in esds):
        warnings.append(f"{file.name}: every ESD has just one step, because a blank line starts a new ESD")
    return Reading(esds, tuple(warnings))


def _blocks(file: SourceFile) -> list[list[_Line]]:
    blocks: list[list[_Line]] = []
    after_blank = True
    for place, raw in enumerate(read_text(file).split("\n"), 1):
        text = Record(file.name, place, {"thestep": raw.lstrip("\ufeff")}).optional("the step")
        if not text or _RULE.fullmatch(text):
            after_blank = True
            continue
        line = without_marker(text)
        if not line.text:
            continue
        # Where lines are numbered, the numbers say better than blank lines where an ESD starts.
        previous = blocks[-1][-1].number if blocks else None
        restarts = line.number == 1 and previous is not None and previous > 1
        continues = previous is not None and line.number == previous + 1 and len(blocks[-1]) == previous
        if restarts or (after_blank and not continues):
            blocks.append([])
        blocks[-1].append(line)
        after_blank = False
    return blocks


def without_marker(text: str) -> _Line:
    marker = _MARKER.match(text)
    if not marker or text.isdecimal():
        return _Line(text, False, None)
    number = marker["named"] or marker["number"]
    return _Line(text[marker.end() :], True, int(number) if number else None)


def _has_title(block: list[_Line]) -> bool:
    first, *rest = block
    return not first.marked and len(rest) > 1 and all(line.marked for line in rest) and rest[0].number != 2
