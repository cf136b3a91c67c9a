"""Which characters of a paragraph a change deletes and inserts, or why it cannot be made."""

import re
from dataclasses import dataclass

from scriptloom.engine.files.changes import HEADING, Alignment, BlockedError, Change, Edit
from scriptloom.engine.files.word.paragraphs import TRACKED_CHANGE, Paragraph, Range

# A sentence that lies wholly within one of these can change there. A field's text would be overwritten.
_ROOMY = ("a comment's range", "a bookmark", "a content control", TRACKED_CHANGE)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Letter:
    """A character to insert, formatted like the one at the offset `model`, or a copy of that one."""

    text: str
    model: int
    is_copy: bool


@dataclass(frozen=True, slots=True)
class Replacement:
    """Offsets count from the paragraph. `beside` is a range that new text must stay outside of."""

    start: int
    end: int
    letters: list[Letter]
    goes_before: bool
    beside: Range | None


def replacements(paragraph: Paragraph, change: Change) -> list[Replacement]:
    """What is attached to text cannot be moved by a tracked change, so the other words move round it."""
    if paragraph.is_heading:
        raise BlockedError(HEADING)
    old, offset = paragraph.text[change.start : change.end], change.start
    ranges = [
        each
        for each in paragraph.ranges
        if each.start < change.end
        and offset < each.end
        and not (each.what in _ROOMY and each.start <= offset and change.end <= each.end)
    ]
    pinned = {(each.start - offset, each.end - offset): each.what for each in ranges}
    for point, what in paragraph.points:
        words = (word.span() for word in _WORD.finditer(old))
        if span := next((each for each in words if each[0] <= point - offset <= each[1]), None):
            pinned.setdefault(span, what)

    alignment = Alignment(old, change.text)
    found = []
    for edit in alignment.edits(list(pinned)):
        for (start, end), what in pinned.items():
            if edit.start < end and start < edit.end:
                raise BlockedError(f"the split would cut or move {what}")
        letters = _letters(alignment, edit, offset)
        for mark in ranges:
            if mark.is_mark and any(each.is_copy and mark.start <= each.model < mark.end for each in letters):
                raise BlockedError(f"the split would repeat {mark.what}")
        start, end, goes_before = offset + edit.start, offset + edit.end, edit.end == 0
        # Ranges are listed as they close, so the last is the outermost.
        touching = (each for each in reversed(ranges) if (each.start if goes_before else each.end) == end)
        found.append(Replacement(start, end, letters, goes_before, next(touching, None)))
    return found


def _letters(alignment: Alignment, edit: Edit, offset: int) -> list[Letter]:
    letters = []
    for at in range(edit.new_start, edit.new_end):
        source, text = alignment.sources[at], alignment.new[at]
        is_copy = source is not None and alignment.old[source] == text
        letters.append(Letter(text, offset + alignment.model_for(at), is_copy))
    return letters
