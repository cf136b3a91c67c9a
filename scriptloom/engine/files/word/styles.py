"""Properties that a run or a paragraph has itself, or takes from its style."""

import re
from collections.abc import Iterator

from scriptloom.engine.files.word.package import Element, attribute, child

_HEADING = re.compile(r"heading \d|title|subtitle", re.IGNORECASE)
_OFF = ("0", "false", "off")
_BODY_TEXT_LEVEL = "9"


class Styles:
    def __init__(self, part: Element | None) -> None:
        found = [] if part is None else part.iterchildren("{*}style")
        self._by_id = {attribute(style, "styleId"): style for style in found}
        self._inherited: dict[tuple[str, str, str], Element | None] = {}

    def of_run(self, run: Element, paragraph_style: str, name: str) -> Element | None:
        """Such as `vertAlign`. `run` may be a paragraph's `pPr`, which holds those of its mark."""
        properties = child(run, "rPr")
        found = child(properties, name)
        if found is None:
            found = self._of_style(attribute(child(properties, "rStyle")), "rPr", name)
        return self._of_style(paragraph_style, "rPr", name) if found is None else found

    def of_paragraph(self, paragraph: Element, name: str) -> Element | None:
        found = child(paragraph, "pPr", name)
        return self._of_style(style_of(paragraph), "pPr", name) if found is None else found

    def is_hidden(self, run: Element, paragraph_style: str) -> bool:
        vanish = self.of_run(run, paragraph_style, "vanish")
        return vanish is not None and attribute(vanish) not in _OFF

    def is_heading(self, paragraph: Element) -> bool:
        if attribute(self.of_paragraph(paragraph, "outlineLvl")) not in ("", _BODY_TEXT_LEVEL):
            return True
        names = (attribute(child(style, "name")) for style in self._lineage(style_of(paragraph)))
        return any(map(_HEADING.fullmatch, names))

    def _of_style(self, style_id: str, group: str, name: str) -> Element | None:
        key = style_id, group, name
        if key not in self._inherited:
            found = (child(style, group, name) for style in self._lineage(style_id))
            self._inherited[key] = next((each for each in found if each is not None), None)
        return self._inherited[key]

    def _lineage(self, style_id: str) -> Iterator[Element]:
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = attribute(child(self._by_id[style_id], "basedOn"))


def style_of(paragraph: Element) -> str:
    return attribute(child(paragraph, "pPr", "pStyle"))
