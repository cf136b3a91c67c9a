"""A script's graph, for a page."""

from collections.abc import Mapping
from functools import lru_cache
from xml.etree import ElementTree

from django.utils.safestring import SafeString

from scriptloom.engine.scripts.picture.graph import SVG, to_svg, to_wide_svg
from scriptloom.engine.scripts.values import Script


def picture(script: Script, links: Mapping[int, str]) -> SafeString:
    """Two drawings, of which the style sheet shows the one that fits. Events in `links` become links."""
    nodes = {f"event-{event.id}": event for event in script.events if event.id in links}
    markup = ""
    for shape, drawing in _drawings(script).items():
        root = ElementTree.fromstring(drawing)
        root.set("class", shape)
        for element in root.iter():
            element.tag = element.tag.removeprefix(SVG)
            if event := nodes.get(element.attrib.pop("id", "")):
                element.tag = "a"
                element.attrib |= {"href": links[event.id], "data-event": str(event.id), "data-panel": ""}
                element.set("aria-label", f"{event.label}, in {event.share:.0%} of ESDs")
        markup += ElementTree.tostring(root, encoding="unicode")
    return SafeString(markup)


@lru_cache(maxsize=16)
def _drawings(script: Script) -> dict[str, str]:
    return {"wide": to_wide_svg(script), "tall": to_svg(script)}
