"""One HTML file in which a reader browses the scripts, with no network."""

from collections import Counter
from typing import Any
from xml.etree import ElementTree

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from scriptloom.dashboard.releases.card import licence_name
from scriptloom.dashboard.releases.details import lines_of
from scriptloom.dashboard.releases.edition import Chapter, Edition
from scriptloom.engine.scripts.picture.caption import caption
from scriptloom.engine.scripts.picture.figures import SVG
from scriptloom.engine.scripts.picture.graph import to_svg
from scriptloom.engine.scripts.picture.outline import outline_script
from scriptloom.engine.scripts.values import StepKey


def offline_page(edition: Edition, card: str) -> str:
    context = {
        "details": edition.details,
        "creators": lines_of(edition.details.creators),
        "licence": licence_name(edition),
        "figures": edition.figures,
        "chapters": list(map(_chapter, edition.chapters)),
        "card": card_as_html(card),
    }
    return render_to_string("dashboard/release/offline.html", context)


def card_as_html(card: str) -> SafeString:
    """Without its title, which the page has. A table scrolls by itself on a narrow screen."""
    html: str = MarkdownIt("commonmark", {"html": False}).enable("table").render(card.partition("\n")[2])
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace(
        "</table>", "</table></div>"
    )
    # The site's pages allow no inline style.
    return mark_safe(html.replace(' style="text-align:right"', ' class="number"'))


def _chapter(chapter: Chapter) -> dict[str, Any]:
    script = chapter.script
    events = [
        {"event": event, "wordings": Counter(step.text for step in event.descriptions).most_common()}
        for event in script.events
    ]
    event_of = {step.key: event for event in script.events for step in event.descriptions}
    return {
        "id": f"s{chapter.stem}",
        "stem": chapter.stem,
        "name": script.scenario,
        "figures": chapter.figures,
        "picture": _picture(chapter),
        "caption": " ".join(caption(script, outline_script(script, "main"), order_counts=False)),
        "main": [one for one, event in zip(events, script.events, strict=True) if not event.rare],
        "rare": [one for one, event in zip(events, script.events, strict=True) if event.rare],
        "esds": [
            (esd.id, [(step, event_of[StepKey(esd.id, step.number)]) for step in esd.steps])
            for esd in chapter.part.contents.scenario.esds
        ],
    }


def _picture(chapter: Chapter) -> SafeString:
    """Each event becomes a link to its wordings. Its id goes, since every script has the same ones."""
    root = ElementTree.fromstring(to_svg(chapter.script))
    for element in root.iter():
        element.tag = element.tag.removeprefix(SVG)
        if (name := element.attrib.pop("id", "")).startswith("event-"):
            element.tag = "a"
            element.set("href", f"#s{chapter.stem}-{name}")
    return mark_safe(ElementTree.tostring(root, encoding="unicode"))
