"""What a notebook shows for a simplification and for a tagged story."""

import re
from collections.abc import Iterator
from html import escape
from itertools import islice

from scriptloom.engine.clauses.values import Simplification
from scriptloom.engine.files.changes import Alignment
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.stories.display import heading, notes, pieces
from scriptloom.engine.scripts.stories.values import Tag, TaggedStory

MOST_PASSAGES = 50
# Aligning words takes time in proportion to the square of their number.
LONGEST_ALIGNED = 3_000
LONGEST_UNCHANGED = 400

_SENTENCE_START = re.compile(r"(?<=[.!?]\s)|(?<=\n)")
# The colours let the page show through, so that they suit dark themes too.
_REMOVED = "background-color: rgba(220, 50, 50, 0.2)"
_ADDED = "background-color: rgba(30, 160, 80, 0.25); text-decoration: underline"
_TAGGED = "background-color: rgba(20, 150, 150, 0.2); color: inherit"
_MUTED = "opacity: 0.75"


def simplification_html(result: Simplification) -> str:
    """The text with tracked changes, and why the rest of what was found is not split."""
    reasons = [each.reason for each in result.clauses if not each.split]
    reasons += (each.reason for each in result.constructions if not each.split)
    note = counted(len(result.clauses) + len(result.constructions) - len(reasons), "split")
    if reasons:
        note += f"; {len(reasons):,} held back: {'; '.join(list(dict.fromkeys(filter(None, reasons)))[:3])}"
    return _box("".join(_tracked_changes(result.text, result.simplified)), [note])


def story_html(story: TaggedStory) -> str:
    """The text with each tag's phrase marked and followed by its event."""
    html = (_marked(text, tag) if tag else escape(text) for text, tag in pieces(story.text, story.tags))
    return _box("".join(html), [heading(story), *notes(story)])


def _marked(phrase: str, tag: Tag) -> str:
    label = f'<small style="font-weight: bold"> →&nbsp;{escape(tag.label)}</small>'
    title = f"Event {tag.event}, confidence {tag.confidence:.0%}"
    return f'<mark style="{_TAGGED}" title="{title}">{escape(phrase)}{label}</mark>'


def _box(html: str, lines: list[str]) -> str:
    # Without these classes, MathJax would set what stands between two dollar signs as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="max-width: 50em; line-height: 1.7">'
        f'<div style="white-space: pre-wrap">{html}</div>'
        + "".join(f'<div style="{_MUTED}"><small>{escape(line)}</small></div>' for line in lines)
        + "</div>"
    )


def _tracked_changes(text: str, simplified: str) -> Iterator[str]:
    shown = 0
    for old, new in islice(_passages(text, simplified), MOST_PASSAGES):
        shown += len(old)
        if old == new:
            yield _abridged(old, LONGEST_UNCHANGED)
        elif len(old) + len(new) > 2 * LONGEST_ALIGNED:
            yield _change(old, new)
        else:
            position = 0
            for edit in Alignment(old, new).edits():
                yield escape(old[position : edit.start])
                yield _change(old[edit.start : edit.end], new[edit.new_start : edit.new_end])
                position = edit.end
            yield escape(old[position:])
    if shown < len(text):
        yield _gap(len(text) - shown)


def _passages(text: str, simplified: str) -> Iterator[tuple[str, str]]:
    """Both texts cut at the same places: sentences that are alike, then those that are not, and so on.

    difflib would take minutes over a long text in which sentences repeat.
    """
    # Both end in an empty string, at which they meet at the latest.
    before, after = ([*filter(None, _SENTENCE_START.split(each)), ""] for each in (text, simplified))
    last_place = {sentence: place for place, sentence in enumerate(after)}
    start = new_start = 0
    while before[start] or after[new_start]:
        end, new_end = start, new_start
        if before[start] == after[new_start]:
            while before[end] and before[end] == after[new_end]:
                end, new_end = end + 1, new_end + 1
        else:
            end = next(at for at in range(start, len(before)) if last_place.get(before[at], -1) >= new_start)
            new_end = after.index(before[end], new_start)
        yield "".join(before[start:end]), "".join(after[new_start:new_end])
        start, new_start = end, new_end


def _change(old: str, new: str) -> str:
    sides = ("del", _REMOVED, old), ("ins", _ADDED, new)
    return "".join(
        f'<{name} style="{style}">{_abridged(text, LONGEST_ALIGNED)}</{name}>'
        for name, style, text in sides
        if text
    )


def _abridged(text: str, longest: int) -> str:
    if len(text) <= longest:
        return escape(text)
    head, tail = text[: longest // 4].rpartition(" ")[0], text[-longest // 4 :].partition(" ")[2]
    return escape(head) + _gap(len(text) - len(head) - len(tail)) + escape(tail)


def _gap(length: int) -> str:
    return f'<em style="{_MUTED}"> [{counted(length, "character")} not shown] </em>'
