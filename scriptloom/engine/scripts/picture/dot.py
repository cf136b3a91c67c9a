"""A script, or one stage of it, in Graphviz's DOT language. An event's node has the id `event-<id>`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise, product

from scriptloom.engine.scripts.order.precedence import Pair
from scriptloom.engine.scripts.picture.arrows import order_counter
from scriptloom.engine.scripts.picture.detail import CORE_SHARE
from scriptloom.engine.scripts.picture.outline import Outline, Stage
from scriptloom.engine.scripts.picture.text import (
    ACCENT,
    FONT,
    FONT_SIZE,
    INK,
    LINE,
    MUTED,
    NOTE_SIZE,
    WASH,
    count_of,
    percent,
    printable,
    text_width,
    wrapped,
)
from scriptloom.engine.scripts.values import Event, Script

# A node's least width in inches, and the length of its lines. Events that stand side by side are narrower.
ALONE = (2.0, 23)
SIDE_BY_SIDE = (1.2, 14)
# The margin leaves room for a reader whose stand-in for Helvetica is wider.
MARGIN_INCHES = 0.08
MOST_ABREAST = 4
# Two events that lead to two others make one crossing, which is easier to read than a junction.
FEWEST_BUNDLED = 6

DEFAULTS = (
    f'graph [fontname="{FONT}", fontcolor="{INK}", nodesep=0.14, ranksep=0.16];',
    f'node [fontname="{FONT}", fontcolor="{INK}", fontsize={FONT_SIZE}];',
    f'node [shape=box, style="rounded,filled", margin="{MARGIN_INCHES},0.05"];',
    f'edge [fontname="{FONT}", fontcolor="{MUTED}", fontsize={NOTE_SIZE}, color="{MUTED}", arrowsize=0.6];',
    # Two ranks an arrow leave one between for a junction.
    "edge [minlen=2];",
)


def stage_dot(script: Script, outline: Outline, stage: Stage, *, order_counts: bool) -> str:
    """The inside of one stage."""
    return _digraph(
        ['graph [pad=0.02, bgcolor="transparent"];', *_stage(script, outline, stage, order_counts)]
    )


def script_dot(script: Script, outline: Outline, heading: Sequence[str], *, order_counts: bool) -> str:
    """The whole script in one column, for a reader's own Graphviz."""
    statements = ["graph [pad=0.25, ranksep=0.2, compound=true, newrank=true];"]
    if heading:
        label = "".join(rf"{_escaped(printable(line))}\l" for line in heading)
        statements.append(f'graph [labelloc=t, labeljust=l, fontsize={FONT_SIZE}, label="{label}"];')
    for stage in outline.stages:
        inside = " ".join(_stage(script, outline, stage, order_counts))
        if len(stage.events) > 1:
            look = f'label="{stage.heading}"; fontsize={NOTE_SIZE}; style="rounded,dashed"; color="{MUTED}"'
            inside = f"subgraph cluster_{stage.events[0].id} {{ {look}; {inside} }}"
        statements.append(inside)
        for event in stage.rare:
            statements.append(_node(event, SIDE_BY_SIDE))
            statements.append(f"{stage.events[-1].id} -> {event.id} [style=dotted, dir=none];")
    for (tail, head), link in zip(pairwise(outline.stages), outline.links, strict=True):
        options = [f"ltail=cluster_{tail.events[0].id}"] if len(tail.events) > 1 else []
        options += [f"lhead=cluster_{head.events[0].id}"] if len(head.events) > 1 else []
        options += [f'label=" {count_of(link.count, link.both)}"'] if order_counts else []
        options += ["style=dashed"] if link.weak else []
        lasts = [event.id for event in tail.events if all(event.id != a for a, _ in tail.arrows)]
        firsts = [event.id for event in head.events if all(event.id != b for _, b in head.arrows)]
        drawn = lasts[len(lasts) // 2], firsts[len(firsts) // 2]
        # One arrow stands for all. The unseen ones keep each box wholly below the one before.
        for a, b in product(lasts, firsts):
            statements.append(f"{a} -> {b} [{', '.join(options if (a, b) == drawn else ['style=invis'])}];")
    return _digraph(statements)


def _digraph(statements: Iterable[str]) -> str:
    return "\n".join(["digraph script {", *(f"  {line}" for line in (*DEFAULTS, *statements)), "}", ""])


def _stage(script: Script, outline: Outline, stage: Stage, order_counts: bool) -> Iterator[str]:
    for event in stage.events:
        yield _node(event, SIDE_BY_SIDE if len(stage.events) > 1 else ALONE, outline.notes_on(event))
    if not order_counts:
        yield from _bundled(set(stage.arrows) - stage.weak_arrows)
        yield from (f"{a} -> {b} [style=dashed];" for a, b in sorted(stage.weak_arrows))
    elif stage.arrows:
        counts = order_counter(script)
        for a, b in stage.arrows:
            style = ", style=dashed" if (a, b) in stage.weak_arrows else ""
            yield f'{a} -> {b} [label="  {count_of(counts[a, b], counts[a, b] + counts[b, a])}  "{style}];'
    if len(stage.events) > 1:
        yield from _places_of_free_events(script, stage)


def _places_of_free_events(script: Script, stage: Stage) -> Iterator[str]:
    """Graphviz would put all events with no arrow in the top row, however late they usually come."""
    ends = {event for arrow in stage.arrows for event in arrow}
    linked = [event.id for event in stage.events if event.id in ends]
    firsts = ends - {later for _, later in stage.arrows}
    usual = set(script.precedes)
    on_top: list[int] = []
    beside: Counter[int] = Counter()
    for free in (event.id for event in stage.events if event.id not in ends):
        earlier = [event for event in linked if event not in firsts and (event, free) in usual]
        if earlier and beside[earlier[-1]] < MOST_ABREAST // 2:
            beside[earlier[-1]] += 1
            yield f"{{ rank=same; {earlier[-1]}; {free}; }}"
        else:
            on_top.append(free)
    # Invisible edges fold a long row.
    step = max(2, MOST_ABREAST - len(firsts))
    for above, below in zip(on_top, on_top[step:], strict=False):
        yield f"{above} -> {below} [style=invis];"


def _bundled(arrows: Iterable[Pair]) -> Iterator[str]:
    """Arrows from each of several events to each of several others would cross, so they meet in a dot."""
    left = set(arrows)
    while bundle := _largest_bundle(left):
        tails, heads = bundle
        left -= set(product(tails, heads))
        junction = f"junction_{tails[0]}_{heads[0]}"
        yield f'{junction} [shape=point, width=0.06, color="{MUTED}", fillcolor="{MUTED}"];'
        yield from (f"{tail} -> {junction} [minlen=1, arrowhead=none];" for tail in tails)
        yield from (f"{junction} -> {head} [minlen=1];" for head in heads)
    yield from (f"{tail} -> {head};" for tail, head in sorted(left))


def _largest_bundle(arrows: set[Pair]) -> tuple[list[int], list[int]] | None:
    heads_of: dict[int, set[int]] = defaultdict(set)
    for tail, head in sorted(arrows):
        heads_of[tail].add(head)
    bundles = (
        ([tail for tail in heads_of if shared <= heads_of[tail]], sorted(shared))
        for some, others in combinations(heads_of.values(), 2)
        if len(shared := some & others) > 1
    )
    sized = [(len(tails) * len(heads), tails, heads) for tails, heads in bundles]
    size, tails, heads = max(sized, default=(0, [], []))
    return (tails, heads) if size >= FEWEST_BUNDLED else None


def _node(event: Event, size: tuple[float, int], notes: Sequence[int] = ()) -> str:
    least_inches, line_length = size
    lines = wrapped(event.label, line_length)
    label = r"\n".join(
        [*map(_escaped, lines), " ".join([percent(event.share), *(f"[{note}]" for note in notes)])]
    )
    fill, border = (WASH, ACCENT) if event.share >= CORE_SHARE else ("white", LINE)
    # Graphviz has no fonts here, and guesses widths low.
    widths = (text_width(line, FONT_SIZE) / 72 + 2 * MARGIN_INCHES for line in lines)
    look = f'fillcolor="{fill}", color="{border}", penwidth=1.3, width={max([least_inches, *widths]):.2f}'
    return f'{event.id} [id="event-{event.id}", label="{label}", {look}];'


def _escaped(text: str) -> str:
    # Graphviz expands entities, and escapes such as \N.
    return text.replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"')
