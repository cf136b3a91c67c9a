"""A script's picture, for a page."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from django.http import HttpRequest, QueryDict
from django.utils.safestring import SafeString

from scriptloom.engine.scripts.picture.caption import caption, flexible_counts
from scriptloom.engine.scripts.picture.detail import DETAILS, Detail
from scriptloom.engine.scripts.picture.figures import SVG
from scriptloom.engine.scripts.picture.graph import to_bare_svg
from scriptloom.engine.scripts.picture.outline import Outline, outline_script
from scriptloom.engine.scripts.picture.text import percent
from scriptloom.engine.scripts.values import Event, Script

SESSION_KEY = "picture"
LEVELS: dict[Detail, str] = {
    "core": "Events that at least half of the ESDs mention",
    "main": "All but the rare events",
    "more": "Also rare events that at least 5% of the ESDs mention",
    "all": "Every event",
}
# In points. A drawing that is wider would shrink until it could not be read, so it scrolls instead.
WIDEST = {"wide": 860, "tall": 420}
SCROLLED_PIXELS_PER_POINT = 0.85


@dataclass(frozen=True, slots=True)
class Look:
    """What the reader wants to see in a picture."""

    detail: Detail = "main"
    order_counts: bool = False

    @property
    def query(self) -> str:
        return f"detail={self.detail}&order_counts={int(self.order_counts)}"


@dataclass(frozen=True, slots=True)
class Picture:
    """`markup` has two drawings, of which the style sheet shows the one that fits."""

    markup: SafeString
    look: Look
    caption: list[str]
    flexible_counts: list[str]
    left_out: list[Event]

    @property
    def levels(self) -> list[tuple[Look, str]]:
        return [(Look(detail, self.look.order_counts), meaning) for detail, meaning in LEVELS.items()]

    @property
    def counts_switched(self) -> Look:
        return Look(self.look.detail, not self.look.order_counts)


def look_in(query: QueryDict) -> Look:
    levels: dict[str, Detail] = {level: level for level in DETAILS}
    return Look(levels.get(query.get("detail", ""), "main"), query.get("order_counts") == "1")


def chosen_look(request: HttpRequest) -> Look:
    """The look in the address, or else the last one chosen, so that it outlasts corrections and links."""
    if "detail" in request.GET:
        look = look_in(request.GET)
        if request.session.get(SESSION_KEY) != look.query:
            request.session[SESSION_KEY] = look.query
    return look_in(QueryDict(request.session.get(SESSION_KEY, "")))


def picture(
    script: Script, links: Mapping[int, str], look: Look, marks: Mapping[int, str] | None = None
) -> Picture:
    """Events in `links` become links. `marks` gives some of them a `data-mark` for the style sheet."""
    outline, drawings = _drawings(script, look)
    nodes = {f"event-{event.id}": event for event in outline.events if event.id in links}
    shown = {event.id for event in outline.events}
    return Picture(
        SafeString(
            "".join(
                _for_page(drawing, shape, nodes, links, marks or {}) for shape, drawing in drawings.items()
            )
        ),
        look,
        caption(script, outline, order_counts=look.order_counts),
        flexible_counts(script, outline) if look.order_counts else [],
        [event for event in script.events if event.id not in shown],
    )


def _for_page(
    drawing: str, shape: str, nodes: Mapping[str, Event], links: Mapping[int, str], marks: Mapping[int, str]
) -> str:
    root = ElementTree.fromstring(drawing)
    root.set("class", shape)
    width, height = map(float, root.attrib["viewBox"].split()[2:])
    if width > WIDEST[shape]:
        root.set("class", f"{shape} scrolls")
        root.set("width", f"{width * SCROLLED_PIXELS_PER_POINT:.0f}")
        root.set("height", f"{height * SCROLLED_PIXELS_PER_POINT:.0f}")
    for element in root.iter():
        element.tag = element.tag.removeprefix(SVG)
        if event := nodes.get(element.attrib.pop("id", "")):
            element.tag = "a"
            element.attrib |= {"href": links[event.id], "data-event": str(event.id), "data-panel": ""}
            element.set("aria-label", f"{event.label}, in {percent(event.share)} of ESDs")
            if event.id in marks:
                element.set("data-mark", marks[event.id])
    return ElementTree.tostring(root, encoding="unicode")


@lru_cache(maxsize=16)
def _drawings(script: Script, look: Look) -> tuple[Outline, dict[str, str]]:
    outline = outline_script(script, look.detail)
    # Rare events take the room of a second column.
    wraps = not any(stage.rare for stage in outline.stages)
    return outline, {
        shape: to_bare_svg(script, outline, columns=columns, order_counts=look.order_counts)
        for shape, columns in (("wide", wraps), ("tall", False))
    }
