"""A script's picture as DOT text, SVG or PNG. In the SVG, an event's element has the id `event-<id>`."""

import textwrap
from collections.abc import Iterable
from xml.etree import ElementTree

from scriptloom.engine.scripts.picture.caption import caption, flexible_counts
from scriptloom.engine.scripts.picture.detail import Detail
from scriptloom.engine.scripts.picture.dot import script_dot
from scriptloom.engine.scripts.picture.figures import SVG, Figure, text_figure
from scriptloom.engine.scripts.picture.layout import lay_out
from scriptloom.engine.scripts.picture.outline import Outline, outline_script
from scriptloom.engine.scripts.picture.text import INK, NOTE_SIZE, TITLE_SIZE, printable, wrapped
from scriptloom.engine.scripts.values import Script

# It has Helvetica's widths, which are those that Graphviz lays text out by.
PNG_FONT = "Arimo"
PNG_DPI = 192
MARGIN = 12
TITLE_LINE_LENGTH = 60
SHORTEST_CAPTION_LINE = 55


def to_dot(
    script: Script, *, slide: bool = False, detail: Detail = "main", order_counts: bool = False
) -> str:
    """The graph in one column. One for a `slide` has a title and a caption."""
    outline = outline_script(script, detail)
    heading = [script.scenario, *_notes(script, outline, order_counts), " "] if slide else []
    return script_dot(script, outline, heading, order_counts=order_counts)


def to_svg(
    script: Script, *, slide: bool = False, detail: Detail = "main", order_counts: bool = False
) -> str:
    """One `<svg>` element with no style or script in it, fit to be a file or part of a page.

    The plain picture runs down a page. One for a `slide` has a title and a caption, and wraps into columns.
    `detail` is `core`, `main`, `more` or `all`. `order_counts` adds how many ESDs have each order.
    """
    if slide:
        return _svg(_slide(script, detail, order_counts), script)
    return to_bare_svg(script, outline_script(script, detail), columns=False, order_counts=order_counts)


def to_bare_svg(script: Script, outline: Outline, *, columns: bool, order_counts: bool) -> str:
    """With no title or caption, for a page that has its own."""
    return _svg(lay_out(script, outline, columns=columns, order_counts=order_counts), script)


def to_svg_sheet(scripts: Iterable[Script], *, detail: Detail = "main", order_counts: bool = False) -> str:
    """One SVG file with the scripts' slides one below the other."""
    sheet = ElementTree.Element("svg", xmlns=SVG.strip("{}"))
    width = height = 0.0
    for script in scripts:
        picture = _svg_element(_slide(script, detail, order_counts), script)
        for element in picture.iter():
            element.attrib.pop("id", None)  # Ids repeat from one script to the next.
        own_width, own_height = picture.attrib["viewBox"].split()[2:]
        picture.attrib.update(y=str(height), width=own_width, height=own_height)
        sheet.append(picture)
        width, height = max(width, float(own_width)), height + float(own_height)
    sheet.attrib.update(width=f"{width}pt", height=f"{height}pt", viewBox=f"0 0 {width} {height}")
    return ElementTree.tostring(sheet, encoding="unicode") + "\n"


def to_png(script: Script, *, detail: Detail = "main", order_counts: bool = False) -> bytes:
    """The picture for a slide."""
    import fontpkg
    import resvg_py

    # The machine's own fonts, if it has any, supply the letters that this one lacks.
    return resvg_py.svg_to_bytes(
        svg_string=to_svg(script, slide=True, detail=detail, order_counts=order_counts),
        dpi=PNG_DPI,
        background="white",
        font_files=[str(fontpkg.path(PNG_FONT))],
        sans_serif_family=PNG_FONT,
    )


def _slide(script: Script, detail: Detail, order_counts: bool) -> Figure:
    outline = outline_script(script, detail)
    graph = lay_out(script, outline, columns=True, order_counts=order_counts)
    slide = text_figure(wrapped(script.scenario, TITLE_LINE_LENGTH), size=TITLE_SIZE, colour=INK)
    line_length = max(SHORTEST_CAPTION_LINE, int(graph.width / (0.55 * NOTE_SIZE)))
    notes = text_figure(_notes(script, outline, order_counts, line_length))
    slide.put(graph, max(0, (notes.width - graph.width) / 2), slide.height + MARGIN)
    slide.put(notes, 0, slide.height + MARGIN)
    return slide


def _notes(
    script: Script, outline: Outline, order_counts: bool, line_length: int = SHORTEST_CAPTION_LINE
) -> list[str]:
    paragraphs = caption(script, outline, order_counts=order_counts)
    if order_counts and (pairs := flexible_counts(script, outline)):
        paragraphs += ["In either order:", *(f"• {pair}" for pair in pairs)]
    return [line for text in paragraphs for line in textwrap.wrap(printable(text), line_length)]


def _svg(figure: Figure, script: Script) -> str:
    return ElementTree.tostring(_svg_element(figure, script), encoding="unicode") + "\n"


def _svg_element(figure: Figure, script: Script) -> ElementTree.Element:
    page = Figure(ElementTree.Element("svg", xmlns=SVG.strip("{}"), role="group"))
    background = page.add("rect", fill="white")
    page.put(figure, MARGIN, MARGIN)
    width, height = (str(round(length + MARGIN)) for length in (page.width, page.height))
    background.attrib.update(width=width, height=height)
    page.element.attrib.update(width=f"{width}pt", height=f"{height}pt", viewBox=f"0 0 {width} {height}")
    page.element.set("aria-label", f"The script of {printable(script.scenario)}")
    return page.element
