"""The stages of a script in columns, joined by arrows, with the rare events beside them.

Graphviz lays out only the inside of a stage. So the main line is straight, no arrow between stages crosses
another, and rare events never move it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from scriptloom.engine.scripts.picture.dot import stage_dot
from scriptloom.engine.scripts.picture.figures import DOTTED, Figure, boxed, graph_figure, text_figure
from scriptloom.engine.scripts.picture.outline import Outline, Stage
from scriptloom.engine.scripts.picture.text import INK, count_of, percent, wrapped
from scriptloom.engine.scripts.values import Event, Script

# Columns are chosen so that the picture shrinks least to fit this frame: a slide, or half a page.
FRAME_WIDTH, FRAME_HEIGHT = 720, 480
MOST_COLUMNS = 4
# One more column must make the text this much larger.
COLUMN_COST = 1.12
ARROW_LENGTH = 22
COLUMN_GAP = 32
LEADER_LENGTH = 26
RARE_LINE_LENGTH = 28
RARE_INDENT = 30
RARE_GAP = 7


@dataclass(frozen=True, slots=True)
class _Row:
    """A stage, its rare events if it has any, and the arrow that leaves it, with a count if wanted."""

    stage: Figure
    rare: Figure | None
    count: Figure | None
    dashed: bool


def lay_out(script: Script, outline: Outline, *, columns: bool, order_counts: bool) -> Figure:
    rows = [
        _Row(
            _stage(script, outline, stage, order_counts),
            _rare_list(stage.rare),
            text_figure([count_of(link.count, link.both)]) if link and order_counts else None,
            bool(link and link.weak),
        )
        for stage, link in zip(outline.stages, [*outline.links, None], strict=False)
    ]
    if not rows:
        return Figure()
    most = min(MOST_COLUMNS, len(rows)) if columns else 1
    layouts = {count: _joined(_split(rows, count)) for count in range(1, most + 1)}
    return layouts[min(layouts, key=lambda count: _shrinkage(layouts[count]) * COLUMN_COST**count)]


def _shrinkage(figure: Figure) -> float:
    return max(1, figure.width / FRAME_WIDTH, figure.height / FRAME_HEIGHT)


def _stage(script: Script, outline: Outline, stage: Stage, order_counts: bool) -> Figure:
    inside = graph_figure(stage_dot(script, outline, stage, order_counts=order_counts))
    if len(stage.events) == 1:
        return inside
    return boxed(inside, stage.heading)


def _rare_list(events: Sequence[Event]) -> Figure | None:
    entries = Figure()
    for event in events:
        entry = text_figure([percent(event.share)])
        entry.put(text_figure(wrapped(event.label, RARE_LINE_LENGTH), colour=INK), RARE_INDENT, 0)
        entry.element.attrib.update({"id": f"event-{event.id}", "class": "rare"})
        entries.put(entry, 0, entries.height)
    return entries if events else None


def _split(rows: Sequence[_Row], count: int) -> list[Sequence[_Row]]:
    """Up to `count` columns of about equal height."""
    heights = (max(row.stage.height + ARROW_LENGTH, row.rare.height if row.rare else 0) for row in rows)
    tops = [0.0, *accumulate(heights)]
    cuts = {
        min(range(len(tops)), key=lambda cut: abs(tops[cut] - tops[-1] * number / count))
        for number in range(count + 1)
    }
    return [rows[start:end] for start, end in pairwise(sorted(cuts))]


def _joined(columns: Sequence[Sequence[_Row]]) -> Figure:
    """Side by side, with an arrow from the foot of each up to the head of the next."""
    figure = Figure()
    top = ARROW_LENGTH - 4 if len(columns) > 1 else 0
    left = 0.0
    way_out: list[tuple[float, float]] = []
    dashed = False
    for rows in columns:
        column, middle, foot = _column(rows)
        figure.put(column, left, top)
        if way_out:
            figure.arrow_down(*way_out, (left + middle, 1), (left + middle, top), dashed=dashed)
        channel = left + column.width + COLUMN_GAP / 2
        below = top + max(foot + ARROW_LENGTH, column.height + 6)
        way_out = [(left + middle, top + foot), (left + middle, below), (channel, below), (channel, 1)]
        dashed = rows[-1].dashed
        if rows is not columns[-1]:
            figure.height = max(figure.height, below + 1)
        left += column.width + COLUMN_GAP
    return figure


def _column(rows: Sequence[_Row]) -> tuple[Figure, float, float]:
    """The column, the x of its main line, and the y at which that ends."""
    column = Figure()
    middle = max(row.stage.width for row in rows) / 2
    y = 0.0
    hanging = []
    for number, row in enumerate(rows):
        if number:
            column.arrow_down((middle, y - ARROW_LENGTH - 1), (middle, y), dashed=rows[number - 1].dashed)
        column.put(row.stage, middle - row.stage.width / 2, y)
        if row.rare:
            hanging.append((row.rare, middle + row.stage.width / 2, y + row.stage.height / 2))
        y += row.stage.height
        if row.count:
            column.put(row.count, middle + 7, y + 3)
        y += ARROW_LENGTH
    _hang(column, hanging, 2 * middle)
    return column, middle, y - ARROW_LENGTH


def _hang(column: Figure, lists: Sequence[tuple[Figure, float, float]], edge: float) -> None:
    """Put each list right of `edge`, as level with its stage as the others allow, and tie it there."""
    # Each list is pushed down by those above it, and up by those below it; halfway is fair to both.
    lowest, free = [], 0.0
    for entries, _, y in lists:
        lowest.append(max(free, y - entries.height / 2))
        free = lowest[-1] + entries.height + RARE_GAP
    highest, limit = [], column.height
    for entries, _, y in reversed(lists):
        highest.append(min(limit - entries.height, y - entries.height / 2))
        limit = highest[-1] - RARE_GAP
    free, left = 0.0, edge + LEADER_LENGTH
    for (entries, x, y), low, high in zip(lists, lowest, reversed(highest), strict=True):
        top = max(free, (low + high) / 2)
        bottom = top + entries.height
        column.put(entries, left + 5, top)
        column.line((left, top + 2), (left, bottom))
        column.line((x, y), (edge + 3, y), (left, min(max(y, top + 7), bottom - 7)), dashes=DOTTED)
        free = bottom + RARE_GAP
