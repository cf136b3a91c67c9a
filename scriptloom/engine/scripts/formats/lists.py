"""ESDs as people type them: a step a line, and a blank line between ESDs."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.records import quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import read_text
from scriptloom.engine.scripts.formats.list_lines import (
    GAP,
    ListLine,
    markdown_lines,
    plain_lines,
    typed_line,
    word_lines,
)
from scriptloom.engine.scripts.formats.list_shapes import NO_STEPS, plain_shape
from scriptloom.engine.scripts.formats.read_result import Reading, counted
from scriptloom.engine.scripts.formats.step_text import Tidier
from scriptloom.engine.scripts.values import Esd

MARKDOWN_SUFFIXES = (".md", ".markdown")

# Some site generators fence their front matter with this. A paragraph with a longer line is prose.
_FRONT_MATTER = "+++"
_WRAPPED = 60
_TITLE, _NESTED, _SUPPLIES = "title", "nested", "supplies"
_LEFT_OUT = {
    _TITLE: ("line", "around a list, as a title or remark"),
    _NESTED: ("item", "nested within a step"),
    _SUPPLIES: ("line", "under a heading for ingredients, equipment or notes"),
}

Block = list[ListLine]


def list_esds(file: SourceFile, tidier: Tidier) -> Reading[list[Esd]]:
    """ESDs and steps are counted from 1. List numbers and bullets are not part of a step."""
    has_markup = is_archive(file) or file.suffix in MARKDOWN_SUFFIXES
    read = word_lines if is_archive(file) else markdown_lines if has_markup else plain_lines
    left_out: dict[str, list[str]] = defaultdict(list)
    blocks = _blocks(_without_outer_list(plain_shape(list(read(file))), left_out[_TITLE]), left_out)
    if any(sum(line.marked for line in block) > 1 for block in blocks):
        blocks = [kept for block in blocks if (kept := _without_prose(block, has_markup, left_out[_TITLE]))]
        # A remark may have stood between two steps.
        blocks = _blocks((line for block in blocks for line in (GAP, *block)), left_out)
    elif has_markup and all(len(block) == 1 for block in blocks):
        # A list with blank lines between its items is still one list.
        blocks = [items] if (items := [block[0] for block in blocks if block[0].marked])[1:] else blocks
    lists = filter(None, (tidier.steps(line.text for line in block) for block in blocks))
    esds = [Esd(str(index), steps) for index, steps in enumerate(lists, 1)]
    warnings = [
        f"{file.name}: left out {counted(len(texts), noun)} {where}: {quoted(texts[0])}"
        for kind, (noun, where) in _LEFT_OUT.items()
        if (texts := left_out[kind])
    ]
    if len(esds) > 1 and all(len(esd.steps) == 1 for esd in esds):
        warnings.append(f"{file.name}: every ESD has just one step, because a blank line starts a new ESD")
    return Reading(esds, tuple(warnings))


def _without_outer_list(lines: list[ListLine], titles: list[str]) -> list[ListLine]:
    """Where every bullet has a numbered list within it, the bullets name people and the lists are ESDs."""
    filled = [line for line in lines if line.text and line.kind in ("text", "nested")]
    outer = [(line, below) for line, below in pairwise([*filled, GAP]) if line.kind == "text"]
    if not all(line.number is None and (below.kind, below.number) == ("nested", 1) for line, below in outer):
        return lines
    titles += (line.text for line, _ in outer)
    return [line._replace(kind="text") if line.kind == "nested" else GAP for line in lines]


def _blocks(lines: Iterable[ListLine], left_out: dict[str, list[str]]) -> list[Block]:
    blocks: list[Block] = []
    after_gap = True
    # The heading or title of the supplies that are being listed, and the latest of them.
    supplies: list[ListLine] = []
    for line in lines:
        if supplies[1:] and _ends_supplies(supplies, line):
            supplies = []
        if line.kind in ("gap", "heading", "title"):
            after_gap = True
            if line.kind != "gap":
                supplies = [line] if NO_STEPS.fullmatch(line.text) else []
            if line.kind == "title":
                left_out[_TITLE].append(line.text)
        elif line.text and supplies:
            supplies[1:] = [line]
            left_out[_SUPPLIES].append(line.text)
        elif line.text and line.kind == "nested":
            left_out[_NESTED].append(line.text)
        elif line.text:
            # Where lines are numbered, the numbers say better than blank lines where an ESD starts.
            previous = blocks[-1][-1].number if blocks else None
            restarts = line.number == 1 and previous is not None and previous > 1
            continues = previous is not None and line.number is not None and line.number > previous
            if restarts or (after_gap and not continues):
                blocks.append([])
            blocks[-1].append(line)
            after_gap = False
    return blocks


def _ends_supplies(supplies: list[ListLine], line: ListLine) -> bool:
    """A heading holds until the next one, and a mere title until a gap. Numbers after bullets end both."""
    start, latest = supplies
    return (start.kind == "title" and line == GAP) or (
        line.number == 1 and latest.marked and not latest.number
    )


def _without_prose(block: Block, has_markup: bool, left_out: list[str]) -> Block:
    """In a file that has lists, what stands above one, or on its own, is no step."""
    if any(line.marked for line in block):
        count = next(index for index, line in enumerate(block) if line.marked)
        count = count if _is_list(block[count:]) and (has_markup or count == 1 or block[count].number) else 0
    else:
        is_prose = block[0].text == _FRONT_MATTER or any(len(line.text) > _WRAPPED for line in block)
        count = len(block) if (has_markup and is_prose) or len(block) == 1 else 0
    left_out += (line.text for line in block[:count])
    return block[count:]


def _is_list(lines: Block) -> bool:
    return len(lines) > 1 and all(line.marked for line in lines) and lines[0].number != 2


def read_line_by_line(file: SourceFile) -> list[list[str]]:
    """The ESDs that release 0.1.0 made of a text file, by which a project knows that it has the file."""
    blocks: list[Block] = []
    after_gap = True
    with suppress(InputError):
        for line in (typed_line(file, None, raw) for raw in read_text(file).split("\n")):
            if line.kind != "text":
                after_gap = True
            elif line.text:
                previous = blocks[-1][-1].number if blocks else None
                restarts = line.number == 1 and previous is not None and previous > 1
                continues = previous is not None and line.number == previous + 1 == len(blocks[-1]) + 1
                if restarts or (after_gap and not continues):
                    blocks.append([])
                blocks[-1].append(line)
                after_gap = False
    untitled = (block[1:] if not block[0].marked and _is_list(block[1:]) else block for block in blocks)
    return [[line.text for line in block] for block in untitled]
