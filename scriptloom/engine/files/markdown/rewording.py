"""A sentence's new wording in Markdown: its words with the markup that they had."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace

from scriptloom.engine.files.changes import Alignment, BlockedError, Change
from scriptloom.engine.files.markdown.inline import Inline, Piece, Wrapper, read_inline
from scriptloom.engine.files.markdown.parser import markdown_parser

Part = range | str
"""A range of the paragraph's content, or new text."""

_SPECIAL = re.compile(r"[\\*_\[\]<`~$]|&(?=#?\w+;)")
_BREAK = "a line break"
# Emphasis suits any part of its words. These are repeated with all their words, or not at all.
_INDIVISIBLE = ("a link", "code")
_BLOCK_PARSER = markdown_parser().disable("inline")


@dataclass(frozen=True, slots=True)
class _Unit:
    """A character or an atom of the new sentence. `source` is its offset in the old text, if it has one."""

    text: str
    written: Part
    wrappers: tuple[Wrapper, ...]
    source: int | None = None


def reword(inline: Inline, change: Change, references: dict[str, object]) -> tuple[range, list[Part]]:
    """The range of the content to replace, and what to put there."""
    first, last = _piece_at(inline, change.start), _piece_at(inline, change.end - 1)
    for piece in (first, last):
        if piece.atom and (piece.start < change.start or change.end < piece.end):
            raise BlockedError(f"the split would cut {piece.atom}")
    entered = tuple(each for each in first.wrappers if each.start < change.start)
    unfinished = tuple(each for each in last.wrappers if each.end > change.end)
    pieces = inline.pieces[inline.pieces.index(first) : inline.pieces.index(last) + 1]
    around = _shared(first.wrappers, last.wrappers)
    units = _kept_whole(_units(inline, change, around), pieces, around, inline.text, change)
    units = _with_line_breaks(units, pieces)
    parts = _written(units, entered, unfinished)
    enclosed = [*(each.opening for each in entered), *parts, *(each.closing for each in reversed(unfinished))]
    _check_reading(inline, enclosed, units, references)

    start = first.source.start + (0 if first.atom else change.start - first.start)
    end = last.source.stop - (0 if last.atom else last.end - change.end)
    start = min([start, *(each.opening.start for each in first.wrappers[len(entered) :])])
    end = max([end, *(each.closing.stop for each in last.wrappers[len(unfinished) :])])
    return range(start, end), parts


def _piece_at(inline: Inline, offset: int) -> Piece:
    return inline.pieces[bisect_right(inline.pieces, offset, key=lambda piece: piece.start) - 1]


def _shared(first: tuple[Wrapper, ...], second: tuple[Wrapper, ...]) -> tuple[Wrapper, ...]:
    return tuple(each for each in first if each in second)


def _units(inline: Inline, change: Change, around: tuple[Wrapper, ...]) -> list[_Unit]:
    text = inline.text
    alignment = Alignment(text[change.start : change.end], change.text)
    sources = [None if each is None else change.start + each for each in alignment.sources]
    units, at = [], 0
    while at < len(sources):
        letter, source, length = change.text[at], sources[at], 1
        piece = None if source is None else _piece_at(inline, source)
        if source is None or piece is None:
            units.append(_Unit(letter, _escaped(letter), around))
        elif not piece.atom:
            offset = piece.source.start + source - piece.start
            written = range(offset, offset + 1) if text[source] == letter else letter
            units.append(_Unit(letter, written, piece.wrappers, source))
        else:
            while sources[at + length : at + length + 1] == [source + length] and source + length < piece.end:
                length += 1
            copied = change.text[at : at + length]
            # A second mention of code may lack its backticks, and gets them back here.
            if length == len(piece.text) or _letters(copied) == _letters(piece.text) != "":
                units.append(_Unit(piece.text, piece.source, piece.wrappers, piece.start))
            elif _letters(copied) and not _letters(text[source + length : piece.end]):
                raise BlockedError(f"the split would cut {piece.atom}")
            else:
                units.append(_Unit(copied, _escaped(copied), around))
        at += length
    return units


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _escaped(text: str) -> str:
    return " " if text in "\r\n" else _SPECIAL.sub(r"\\\g<0>", text)


def _kept_whole(
    units: list[_Unit], pieces: list[Piece], around: tuple[Wrapper, ...], text: str, change: Change
) -> list[_Unit]:
    """Every atom and wrapper must come through once in one piece. Part of a link's text is plain text."""
    for piece in pieces:
        if piece.atom not in ("", _BREAK, "a character") and all(
            unit.written != piece.source for unit in units
        ):
            raise BlockedError(f"the split would cut or lose {piece.atom}")
    for wrapper in dict.fromkeys(each for piece in pieces for each in piece.wrappers):
        if wrapper in around:
            if wrapper.what == "code":
                raise BlockedError("the sentence is code")
            continue
        words = _letters(text[max(wrapper.start, change.start) : min(wrapper.end, change.end)])
        is_whole = {
            run: _letters("".join(units[at].text for at in run)) == words for run in _runs(units, wrapper)
        }
        if words and not any(is_whole.values()):
            raise BlockedError(f"the split would cut {wrapper.what}")
        for run in is_whole:
            has_words = any(_letters(units[at].text) for at in run)
            if not is_whole[run] and (wrapper.what in _INDIVISIBLE or not has_words):
                for at in run:
                    others = tuple(each for each in units[at].wrappers if each is not wrapper)
                    units[at] = replace(units[at], wrappers=others)
    return units


def _runs(units: list[_Unit], wrapper: Wrapper) -> list[range]:
    """Stretches within the wrapper that were written in this order."""
    runs: list[range] = []
    for at, unit in enumerate(units):
        if wrapper in unit.wrappers:
            if runs and runs[-1].stop == at and (units[at - 1].source or 0) < (unit.source or 0):
                runs[-1] = range(runs[-1].start, at + 1)
            else:
                runs.append(range(at, at + 1))
    return runs


def _with_line_breaks(units: list[_Unit], pieces: list[Piece]) -> list[_Unit]:
    """A line break that left with a comma or a pronoun comes back between the sentences."""
    written = [unit.written for unit in units]
    lost = [piece for piece in pieces if piece.atom == _BREAK and piece.source not in written]
    for at in range(1, len(units) - 1):
        unit = units[at]
        is_between = unit.text == "\n" or (unit.text == " " and units[at - 1].text[-1] in ".!?]")
        if lost and unit.source is None and is_between:
            piece = lost.pop(0)
            units[at] = replace(unit, text=piece.text, written=piece.source)
    return units


def _written(units: list[_Unit], entered: tuple[Wrapper, ...], unfinished: tuple[Wrapper, ...]) -> list[Part]:
    parts: list[Part] = []
    current = entered
    for unit in [*units, _Unit("", "", unfinished)]:
        depth = len(_shared(current, unit.wrappers))
        parts += [each.closing for each in reversed(current[depth:])]
        parts += [each.opening for each in unit.wrappers[depth:]]
        parts.append(unit.written)
        current = unit.wrappers
    return parts


def _check_reading(
    inline: Inline, parts: list[Part], units: list[_Unit], references: dict[str, object]
) -> None:
    """In a new place the same marks can mean something else, as "1." does at the start of a line."""
    content = "".join(
        each if isinstance(each, str) else inline.content[each.start : each.stop] for each in parts
    )
    expected = [(letter, unit.wrappers) for unit in units for letter in unit.text]
    found = [
        (letter, each.wrappers) for each in read_inline(content, references).pieces for letter in each.text
    ]
    is_paragraph = [token.type for token in _BLOCK_PARSER.parse(content)] == [
        "paragraph_open",
        "inline",
        "paragraph_close",
    ]
    if not is_paragraph or _looks(found) != _looks(expected):
        raise BlockedError("the split would change what the Markdown means")


def _looks(letters: list[tuple[str, tuple[Wrapper, ...]]]) -> list[tuple[str, list[str]]]:
    return [(letter, [each.what for each in wrappers]) for letter, wrappers in letters if letter.strip()]
