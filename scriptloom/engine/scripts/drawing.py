"""A script as a graph: DOT text, or SVG and PNG by Graphviz. An event's node has the id `event-<id>`."""

import html
import textwrap
import threading
import unicodedata
from collections.abc import Iterator
from xml.etree import ElementTree

from scriptloom.engine.scripts.order import transitive_reduction
from scriptloom.engine.scripts.values import Event, Script

INK = "#1f2933"
MUTED = "#52606d"
LINE = "#d5dbe1"
ACCENT = "#0f6b6b"
WASH = "#e6f3f2"
FONT = "Helvetica,Arial,sans-serif"
LINE_LENGTH = 26
PNG_DPI = 192
# An event that at least this share of the ESDs mention is drawn as part of the backbone.
CORE_SHARE = 0.5
SVG = "{http://www.w3.org/2000/svg}"

# Graphviz keeps global state.
_lock = threading.Lock()


def to_dot(script: Script) -> str:
    """The main events, an arrow for each order that no others imply, and boxes round any-order groups."""
    return "\n".join(["digraph script {", *(f"  {line}" for line in _statements(script)), "}", ""])


def to_svg(script: Script) -> str:
    """One `<svg>` element with no style or script in it, fit to be a file or part of a page."""
    root = ElementTree.fromstring(_render(to_dot(script), "svg"))
    labels = {f"event-{event.id}": _printable(event.label) for event in script.events}
    for element in root.iter():
        element.tag = element.tag.removeprefix(SVG)
        # Graphviz's own ids would clash in a page, and its titles would show as tooltips.
        if element.get("id") not in labels:
            element.attrib.pop("id", None)
        for title in element.findall(f"{SVG}title"):
            element.remove(title)
    name = f"The script of {_printable(script.scenario)}"
    root.attrib.update({"xmlns": SVG.strip("{}"), "role": "group", "aria-label": name})
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def to_png(script: Script) -> bytes:
    return _render(to_dot(script), "png", dpi=PNG_DPI)


def _render(dot: str, file_format: str, *, dpi: int = 72) -> bytes:
    from pygraphviz import AGraph

    with _lock, AGraph(string=dot) as graph:
        graph.graph_attr["dpi"] = dpi
        drawn: bytes = graph.draw(format=file_format, prog="dot")
    return drawn


def _statements(script: Script) -> Iterator[str]:
    shown = {event.id: event for event in script.events if not event.rare}
    yield f'graph [fontname="{FONT}", fontcolor="{INK}", pad=0.2, nodesep=0.25, ranksep=0.25];'
    yield f'node [shape=box, style="rounded,filled", fontname="{FONT}", fontsize=13, fontcolor="{INK}"];'
    yield f'edge [color="{MUTED}", arrowsize=0.6];'
    for event in shown.values():
        yield _node(event)
    grouped: set[int] = set()
    for group in script.any_order:
        members = [member for member in group if member in shown and member not in grouped]
        if len(members) > 1:
            grouped.update(members)
            look = f'label="any order"; fontsize=10; style="rounded,dashed"; color="{MUTED}"'
            yield f"subgraph cluster_{members[0]} {{ {look}; {'; '.join(map(str, members))} }}"
    for earlier, later in transitive_reduction(pair for pair in script.precedes if shown.keys() >= set(pair)):
        yield f"{earlier} -> {later};"


def _node(event: Event) -> str:
    lines = "<br/>".join(map(_escaped, textwrap.wrap(_printable(event.label), LINE_LENGTH))) or " "
    share = f'<font point-size="10" color="{MUTED}">{event.share:.0%}</font>'
    fill, border = (WASH, ACCENT) if event.share >= CORE_SHARE else ("white", LINE)
    look = f'fillcolor="{fill}", color="{border}"'
    return f'{event.id} [id="event-{event.id}", label=<{lines}<br/>{share}>, {look}];'


def _printable(text: str) -> str:
    """One line, without the characters that XML forbids."""
    kept = (" " if unicodedata.category(letter) in {"Cc", "Cs", "Cn"} else letter for letter in text)
    return " ".join("".join(kept).split())


def _escaped(text: str) -> str:
    # Graphviz expands escapes such as \N even in an HTML-like label.
    return html.escape(text).replace("\\", "\\\\")
